// What is shown while a reply is awaited.

import { el } from "./dom.js";

const SLOW_FROM_SECONDS = 3;

export class Progress {
  node = el("div", { role: "status" });
  #labels;
  #onShow;
  #timer;

  /** `onShow` is called whenever the indicator appears or changes size. */
  constructor(labels, onShow) {
    this.#labels = labels;
    this.#onShow = onShow;
  }

  /** A probe is known to be slow, so it is timed from the start; anything else once it proves slow. */
  start({ probing }) {
    const started = performance.now();
    const count = el("span", {}, 0);
    let timed = probing;
    this.#show(probing ? this.#bar("probing", count) : this.#dots());
    this.#timer = setInterval(() => {
      // Read from the clock, since a background tab skips ticks.
      const seconds = Math.round((performance.now() - started) / 1000);
      count.textContent = seconds;
      if (timed || seconds < SLOW_FROM_SECONDS) return;
      timed = true;
      this.#show(this.#bar("stillWorking", count));
    }, 1000);
  }

  stop() {
    clearInterval(this.#timer);
    this.node.replaceChildren();
  }

  #show(indicator) {
    this.node.replaceChildren(indicator);
    this.#onShow();
  }

  #dots() {
    return el("div", { class: "typing" }, el("i"), el("i"), el("i"), this.#labels.set(el("span"), "typing"));
  }

  #bar(key, count) {
    const label = (name) => this.#labels.set(el("span"), name);
    // A screen reader should announce the label once, not every second.
    const elapsed = el("span", { role: "timer", "aria-live": "off" }, count, label("seconds"));
    const bar = this.#labels.set(el("div", { role: "progressbar" }), key, "aria-label");
    return el("div", { class: "progress" }, label(key), elapsed, bar);
  }
}
