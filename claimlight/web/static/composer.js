// The text box, its length counter, its picture and the send button.

import { MAX_CODE_POINTS } from "./api.js";
import { Attachment } from "./attachment.js";
import { el, icon, isTouchScreen } from "./dom.js";

const COUNT_FROM = MAX_CODE_POINTS * 0.9;

export class Composer {
  #labels;
  #input = el("textarea", { rows: 1, dir: "auto", enterkeyhint: "send", "aria-describedby": "counter" });
  #counter = el("p", { class: "counter", id: "counter", hidden: "" });
  #warning = null;
  #attachment;

  constructor(labels, onSubmit) {
    this.#labels = labels;
    labels.set(this.#input, "input", "aria-label");
    this.#attachment = new Attachment(labels, () => {
      this.refresh();
      // On a touch screen, the text box would raise a keyboard for a caption that few will write.
      (isTouchScreen() ? send : this.#input).focus({ preventScroll: true });
    });
    const send = labels.set(el("button", { type: "submit", "data-sends": "" }, icon("send")), "send", "aria-label");
    const field = el("div", { class: "field" }, this.#attachment.button, this.#input, send);
    this.node = el("form", { class: "composer" }, this.#attachment.node, field, this.#counter);

    this.#input.addEventListener("input", () => this.refresh());
    // An input method's Enter never gets here: see keepKeys in mount.js.
    this.#input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      this.node.requestSubmit();
    });
    this.node.addEventListener("submit", (event) => {
      event.preventDefault();
      if ((this.text.trim() || this.picture) && !this.#warning) onSubmit({ text: this.text, picture: this.picture });
      else this.focus();
    });
  }

  get text() {
    return this.#input.value;
  }

  get picture() {
    return this.#attachment.file;
  }

  /** Replace all that it holds. */
  fill({ text = "", picture } = {}) {
    this.#input.value = text;
    this.#attachment.file = picture;
    this.refresh();
  }

  takePicturesFrom(area) {
    this.#attachment.watch(area);
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }

  refresh() {
    this.#labels.set(this.#input, this.picture ? "caption" : "placeholder", "placeholder");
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
