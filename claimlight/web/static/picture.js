// A reader's picture: its preview, and in a card its marked copy and the form to correct its text.

import { el, icon } from "./dom.js";
import { buildLink, webAddress } from "./source.js";

const PREVIEW = { width: 960, height: 224 };
// A picture up to a phone screen's shape is shown whole, at most this high. A longer one scrolls.
const WHOLE_RATIO = 2.4;
const WHOLE_EMS = 30;

/** Unlike an image of a blob, a canvas needs nothing from the page's policy. */
async function drawTop(file) {
  const bitmap = await createImageBitmap(file);
  const shown = Math.min(bitmap.height, bitmap.width * WHOLE_RATIO);
  const scale = Math.min(1, PREVIEW.width / bitmap.width, PREVIEW.height / shown);
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const canvas = el("canvas", { width, height: Math.ceil(shown * scale) });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return canvas;
}

/** The picture in small. It stays an icon and a name if the browser cannot draw it, as with HEIC. */
export function buildPreview(file, labels) {
  const node = el("div", { class: "preview", role: "img" }, icon("picture"), el("span", { class: "name" }, file.name));
  drawTop(file).then((canvas) => node.replaceChildren(canvas), () => {});
  return labels.set(node, "picture", "aria-label");
}

export function buildMarked({ url, width, height }, strings) {
  const gone = el("p", { class: "note gone" }, strings.pictureGone);
  const address = webAddress(url);
  if (!address) return gone;
  const image = el("img", { loading: "lazy", draggable: "false", width, height, alt: strings.marked, src: address });
  const long = height > width * WHOLE_RATIO;
  const scrolling = long && { tabindex: 0, role: "group", "aria-label": strings.picture };
  const frame = el("div", { class: "frame", ...scrolling }, image);
  image.style.width = `min(100%, ${width}px, ${long ? 22 : (WHOLE_EMS * width) / height}em)`;
  const link = el("p", { class: "source" }, buildLink(address, strings.fullSize));
  const node = el("div", { class: "marked" }, frame, link);
  image.addEventListener("error", () => node.replaceWith(gone));
  return node;
}

export function buildCorrector(text, strings, onCorrect) {
  const input = el("textarea", { rows: 5, dir: "auto", "aria-label": strings.correct }, text);
  const again = el("button", { class: "pill", "data-sends": "" }, strings.checkAgain);
  const form = el("form", {}, el("div", { class: "field" }, input), again);
  const node = el("details", { class: "corrector" }, el("summary", {}, strings.correct), form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!input.value.trim() || again.getAttribute("aria-disabled") === "true") return input.focus();
    node.open = false;
    onCorrect(input.value);
  });
  return node;
}
