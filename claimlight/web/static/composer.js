// The text box, its length counter and the send button.

import { MAX_CODE_POINTS } from "./api.js";
import { el, icon } from "./dom.js";

const COUNT_FROM = MAX_CODE_POINTS * 0.9;

export class Composer {
  #labels;
  #input = el("textarea", { rows: 1, dir: "auto", enterkeyhint: "send", "aria-describedby": "counter" });
  #counter = el("p", { class: "counter", id: "counter", hidden: "" });
  #warning = null;

  constructor(labels, onSubmit) {
    this.#labels = labels;
    labels.set(this.#input, "input", "aria-label");
    labels.set(this.#input, "placeholder", "placeholder");
    const send = labels.set(el("button", { type: "submit", "data-sends": "" }, icon("send")), "send", "aria-label");
    this.node = el("form", { class: "composer" }, el("div", { class: "field" }, this.#input, send), this.#counter);

    this.#input.addEventListener("input", () => this.refresh());
    // An input method's Enter never gets here: see keepKeys in mount.js.
    this.#input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      this.node.requestSubmit();
    });
    this.node.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.text.trim() && !this.#warning) onSubmit(this.text);
      else this.focus();
    });
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.#input.value = text;
    this.refresh();
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }

  refresh() {
    const length = [...this.text].length;
    const over = length > MAX_CODE_POINTS;
    this.#counter.hidden = length < COUNT_FROM;
    this.#counter.textContent = this.#counter.hidden
      ? ""
      : `${length.toLocaleString("en")} / ${MAX_CODE_POINTS.toLocaleString("en")}`;
    this.#counter.classList.toggle("over", over);
    this.#input.setAttribute("aria-invalid", over);
    if (over && !this.#warning) {
      this.#warning = this.#labels.set(el("p", { class: "error", role: "alert" }), "tooLong");
      this.node.prepend(this.#warning);
    } else if (!over) {
      this.#warning?.remove();
      this.#warning = null;
    }

    this.#input.style.height = "auto";
    // An empty or hidden box keeps the height of one row.
    if (length && this.#input.scrollHeight) this.#input.style.height = `${this.#input.scrollHeight}px`;
  }
}
