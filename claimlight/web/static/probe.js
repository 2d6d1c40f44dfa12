// The card for a reply of type "probe": other wordings of a message, and how each was judged.

import { el, icon } from "./dom.js";
import { guessLanguage, nearestLanguage, stringsFor } from "./strings.js";

/** Words for screen readers only, most of which announce neither del nor ins. */
function spoken(text) {
  return el("span", { class: "spoken" }, text);
}

// Built from ready-cut parts: the server's offsets count code points, not UTF-16 units.
function edited(parts, lang, strings) {
  const nodes = parts.flatMap((part) => {
    if (part.text != null) return [part.text];
    return [
      ...(part.old ? [spoken(strings.removed), el("del", {}, part.old)] : []),
      ...(part.new ? [spoken(strings.added), el("ins", {}, part.new)] : []),
      spoken(strings.editEnd),
    ];
  });
  return el("p", { class: "edited", lang, dir: "auto" }, ...nodes);
}

function scores({ before, after }, strings) {
  const arrow = el("span", { "aria-hidden": "true" }, " → ");
  const change = [spoken(strings.before), el("b", {}, before), arrow, spoken(strings.after), el("b", {}, after)];
  return el("p", { class: "score" }, strings.score, el("span", {}, ...change, " / 100"));
}

function paraphraseItem(wording, { text, verdict }, strings, scored) {
  const { parts, headline, meaning } = wording;
  return el(
    "li",
    { class: "paraphrase", "data-verdict": verdict },
    edited(parts, guessLanguage(text), strings),
    scored && scores(wording, strings),
    headline ? el("p", { class: "ruling" }, el("span", {}, strings.verdict), el("b", {}, icon(verdict === "real" ? "agrees" : verdict), headline)) : null,
    el("p", { class: "meaning" }, meaning),
  );
}

export function buildProbe({ probe, paraphrases, language, headline, advice, caveat }) {
  const strings = stringsFor(language);
  // The wording score says nothing about a verdict that something else decided.
  const scored = (probe.aimed_at ?? "wording") === "wording";
  const items = paraphrases.map((wording, index) => paraphraseItem(wording, probe.paraphrases[index], strings, scored));
  return el(
    "article",
    { class: "card probe", "data-outcome": probe.outcome, lang: nearestLanguage(language) },
    el("header", {}, icon("probe"), el("h2", {}, headline), el("p", { class: "advice" }, advice)),
    items.length > 0 &&
      el("div", { class: "findings" }, el("ul", {}, ...items), scored && el("p", { class: "legend" }, strings.scoreScale)),
    caveat ? el("p", { class: "caveat" }, caveat) : null,
  );
}
