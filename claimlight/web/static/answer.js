// The card for a reply of type "answer".

import { el, icon } from "./dom.js";
import { buildSource } from "./source.js";
import { stringsFor } from "./strings.js";

export function buildAnswer(reply) {
  const { answer, caveat, source_note: note, topic, language } = reply;
  return el(
    "article",
    { class: "answer", "data-topic": topic },
    topic === "emergency" && el("header", {}, icon("emergency"), el("h2", {}, stringsFor(language).emergency)),
    el("div", { class: "findings" }, el("p", { class: "answer-text" }, answer), buildSource(reply, language)),
    el("p", { class: "caveat" }, [note, caveat].filter(Boolean).join(" ")),
  );
}
