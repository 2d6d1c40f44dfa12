// The verdict card for a reply of type "check", and the card for a fact-check that was chosen.

import { buildClaims } from "./claims.js";
import { el, icon, watchOverflow } from "./dom.js";
import { buildEvidence, buildOptions } from "./evidence.js";
import { buildCorrector, buildMarked } from "./picture.js";
import { nearestLanguage, stringsFor } from "./strings.js";

const GRADES = ["slight", "moderate", "strong"];

function gradeOf(weight) {
  if (weight < 0.35) return "slight";
  return weight < 0.65 ? "moderate" : "strong";
}

// Built from ready-cut segments: the server's offsets count code points, not UTF-16 units.
function message(check, strings) {
  // An empty lang means "unknown", rather than the language of the card.
  const lang = check.language === "other" ? "" : check.language;
  const node = el("div", { class: "message", lang, dir: "auto", role: "group", "aria-label": strings.message });
  for (const { text, weight } of check.segments) {
    if (weight > 0) {
      const grade = gradeOf(weight);
      node.append(el("mark", { "data-grade": grade, "data-weight": weight, title: strings[grade] }, text));
    } else {
      node.append(text);
    }
  }
  return node;
}

function legend(strings) {
  const keys = GRADES.map((grade) => el("span", { "data-grade": grade }, strings[grade]));
  return el("p", { class: "legend" }, el("span", {}, strings.legend), ...keys);
}

/** Written out under the message, as a tooltip is out of reach of touch and keyboard. */
function buildSigns({ signs = [], check }, strings) {
  const items = signs.map(({ kind, name, why, quotes }) =>
    el(
      "li",
      { "data-kind": kind },
      el("b", {}, name),
      el("p", { class: "quotes", lang: check.language }, ...quotes.map((quote) => el("q", { dir: "auto" }, quote))),
      el("p", { class: "why" }, why),
    ),
  );
  return items.length > 0 && el("section", { class: "signs" }, el("h3", {}, strings.signs), el("ul", {}, ...items));
}

function meter(probability, strings) {
  const score = Math.round(probability * 100);
  const track = el("div", { class: "track", role: "meter", "aria-label": strings.score, "aria-valuenow": score });
  // The CSP forbids style attributes but allows the object model.
  track.style.setProperty("--score", `${score}%`);
  return el(
    "div",
    { class: "meter" },
    el("p", { class: "score" }, strings.score, el("span", {}, el("b", {}, score), " / 100")),
    track,
    el("p", { class: "ends" }, el("span", {}, strings.scoreLow), el("span", {}, strings.scoreHigh)),
  );
}

function card({ language, headline, advice, caveat, tone }, verdict, ...findings) {
  return el(
    "article",
    { class: "card", "data-verdict": verdict, "data-tone": tone, lang: nearestLanguage(language) },
    el("header", {}, icon(tone ?? verdict), el("h2", {}, headline), el("p", { class: "advice" }, advice)),
    el("div", { class: "findings" }, ...findings),
    caveat ? el("p", { class: "caveat" }, caveat) : null,
  );
}

/** `onButton` gets a button of the reply, or just a `title` to send as a typed message. */
export function buildCard(reply, onButton) {
  const { check, picture, language } = reply;
  const strings = stringsFor(language);
  const options = buildOptions(reply, onButton);
  return card(
    reply,
    check.verdict,
    picture && buildMarked(picture, strings),
    picture && el("h3", { class: "read" }, picture.text.includes(check.text) ? strings.read : strings.captionAndRead),
    message(check, strings),
    check.segments.some(({ weight }) => weight > 0) && legend(strings),
    picture && buildCorrector(check.text, strings, (title) => onButton({ title })),
    buildSigns(reply, strings),
    options || buildClaims(reply),
    // A scam is found by another score than this.
    !options && !check.scam && check.basis === "classifier" && meter(check.fake_probability, strings),
  );
}

export function buildChosen({ chosen, advice, language }) {
  return card({ ...chosen, advice, language }, null, buildEvidence(chosen.evidence, language, "chosen"));
}

function centreStrongest(area) {
  const marks = [...area.querySelectorAll("mark")];
  if (!marks.length) return;
  const strongest = marks.reduce((a, b) => (Number(b.dataset.weight) > Number(a.dataset.weight) ? b : a));
  area.scrollTop = strongest.offsetTop - Math.max(0, area.clientHeight - strongest.offsetHeight) / 2;
}

/** Once a card is laid out, make a long message focusable and centre its strongest mark. */
export function settleCard(card) {
  const area = card.querySelector(".message");
  let centred = false;
  watchOverflow(area, (overflows) => {
    area.toggleAttribute("tabindex", overflows);
    area.toggleAttribute("aria-live", overflows);
    if (!overflows) return;
    area.tabIndex = 0;
    // A screen reader should announce the verdict, not pages of pasted text.
    area.setAttribute("aria-live", "off");
    if (!centred) centreStrongest(area);
    centred = true;
  });
}
