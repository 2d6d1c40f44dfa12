// The card for a shared check: its link, and a correction to paste into a group chat.

import { button, el, icon } from "./dom.js";
import { buildLink, webAddress } from "./source.js";
import { guessLanguage, stringsFor } from "./strings.js";

export function buildShare({ share, advice, language }) {
  const strings = stringsFor(language);
  const status = el("p", { class: "note", role: "status" });
  const copier = (node, label) => {
    const copy = async () => {
      status.textContent = "";
      try {
        await navigator.clipboard.writeText(node.textContent);
        status.textContent = strings.copied;
      } catch {
        getSelection().setBaseAndExtent(node, 0, node, node.childNodes.length);
        status.textContent = strings.selected;
      }
    };
    return button({ class: "pill" }, copy, label);
  };
  const address = webAddress(share.url);
  const link = address && buildLink(address, address.href);
  const correction = el("p", { class: "correction", lang: guessLanguage(share.correction), dir: "auto" }, share.correction);
  return el(
    "article",
    { class: "card share" },
    el("header", {}, icon("link"), el("h2", {}, strings.shared), el("p", { class: "advice" }, advice)),
    el(
      "div",
      { class: "findings" },
      link && el("p", { class: "source" }, link),
      correction,
      el("div", { class: "choices" }, copier(correction, strings.copyCorrection), link && copier(link, strings.copyLink)),
      status,
    ),
  );
}
