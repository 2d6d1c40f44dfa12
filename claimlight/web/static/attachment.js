// The picture that waits in the composer: picked, pasted or dropped.

import { MAX_PICTURE_BYTES } from "./api.js";
import { button, el, icon } from "./dom.js";
import { buildPreview } from "./picture.js";
import { webAddress } from "./source.js";

// Some systems give HEIC no type, so the server judges a file that has none.
const MAY_BE_A_PICTURE = /^(image\/(png|jpe?g|webp|hei[cf]).*|application\/octet-stream|)$/;

/** The key in widget.json of what is wrong with a file, if anything is. */
function refusalOf({ type, size }) {
  if (!size || !MAY_BE_A_PICTURE.test(type)) return "notAPicture";
  return size > MAX_PICTURE_BYTES ? "largePicture" : null;
}

/** Office programs copy a picture of their text along with it, while a copied picture may come
 * with its name or address. */
function isText(clipboard) {
  const text = clipboard.getData("text/plain").trim();
  return text && !webAddress(text) && !text.includes(clipboard.files[0].name);
}

export class Attachment {
  node = el("div");
  #labels;
  #onChange;
  #file;
  #notice = el("div");
  #chip = el("div", { role: "status" });

  /** `onChange` is called when the reader adds or removes a picture. */
  constructor(labels, onChange) {
    this.#labels = labels;
    this.#onChange = onChange;
    const picker = el("input", { type: "file", accept: "image/*,.heic,.heif", hidden: "" });
    picker.addEventListener("change", () => {
      this.#offer(picker.files);
      // Otherwise the same file could not be picked again.
      picker.value = "";
    });
    this.button = button({ class: "tool" }, () => picker.click(), icon("picture"));
    for (const attribute of ["aria-label", "title"]) labels.set(this.button, "attach", attribute);
    this.node.append(this.#notice, this.#chip, picker);
  }

  get file() {
    return this.#file;
  }

  set file(file) {
    this.#file = file;
    this.#notice.replaceChildren();
    this.#chip.replaceChildren(...(file ? [this.#buildChip(file)] : []));
  }

  /** Take the files that are pasted or dropped in `area`, and keep those events from the page. */
  watch(area) {
    area.addEventListener("paste", (event) => {
      if (!event.clipboardData.files.length || isText(event.clipboardData)) return;
      event.preventDefault();
      event.stopPropagation();
      this.#offer(event.clipboardData.files);
    });
    area.append(this.#labels.set(el("p", { class: "drop-hint" }), "dropHere"));
    // All four, so that a page which counts entries and exits still comes out even.
    for (const type of ["dragenter", "dragover", "dragleave", "drop"]) {
      area.addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        area.classList.toggle("dropping", ["dragenter", "dragover"].includes(type));
        if (type === "drop") this.#offer(event.dataTransfer.files);
      });
    }
  }

  /** Keep the first usable file, and say so if any is left out. */
  #offer([...files]) {
    if (!files.length) return;
    const usable = files.find((file) => !refusalOf(file));
    if (usable) this.file = usable;
    if (!usable || files.length > 1) {
      const why = this.#labels.set(el("span"), usable ? "onePicture" : refusalOf(files[0]));
      const name = !usable && el("small", { dir: "auto" }, files[0].name);
      this.#notice.replaceChildren(el("div", { class: "error", role: "alert" }, el("p", {}, why, name)));
    }
    this.#onChange();
  }

  #buildChip(file) {
    const remove = () => {
      this.file = undefined;
      this.#onChange();
    };
    return el(
      "div",
      { class: "attached" },
      buildPreview(file, this.#labels),
      el("span", { class: "name", dir: "auto" }, file.name),
      this.#labels.set(button({ class: "tool" }, remove, icon("close")), "removePicture", "aria-label"),
    );
  }
}
