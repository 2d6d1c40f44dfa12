// One fact-check, and how the message stands to it; or several to choose from.

import { button, el, icon } from "./dom.js";
import { buildSource } from "./source.js";
import { guessLanguage, stringsFor } from "./strings.js";

export const OPTION = /^(choose|none):/;
const PLAIN_RATINGS = new Set(["true", "false"]);

function ratingLine({ rating, category, original_rating: original }, strings) {
  const showOriginal = Boolean(original) && original !== rating && (Boolean(category) || !PLAIN_RATINGS.has(rating));
  return el(
    "span",
    { class: "rating" },
    el("span", {}, strings.rated),
    el("b", { class: "badge", "data-rating": rating }, strings.ratings[rating]),
    showOriginal && el("span", {}, strings.originalRating, el("q", { dir: "auto" }, original)),
  );
}

function quoted({ claim }) {
  return el("span", { class: "quoted", dir: "auto" }, el("q", { lang: guessLanguage(claim) }, claim));
}

function relation({ stance, match }) {
  return match === "sure" && stance === "related" ? "unclear" : stance;
}

/** A button for each possible match, and one for none of them. False if there are none. */
export function buildOptions({ check, buttons = [], language }, onButton) {
  const evidence = check.claims.flatMap((claim) => claim.evidence);
  const options = buttons
    .filter(({ payload }) => OPTION.test(payload))
    .map((choice) => {
      const one = evidence.find(({ id }) => `${id}` === choice.payload.split(":")[2]);
      const label = one ? [quoted(one), ratingLine(one, stringsFor(language))] : [choice.title];
      return button({ class: one ? "option" : "pill", "data-sends": "" }, () => onButton(choice), ...label);
    });
  return options.length > 0 && el("div", { class: "options" }, ...options);
}

export function buildEvidence(evidence, language, stance = relation(evidence)) {
  const { explanation } = evidence;
  const strings = stringsFor(language);
  return el(
    "div",
    { class: "evidence", "data-stance": stance },
    stance !== "chosen" && el("p", { class: "stance" }, icon(stance), strings.stances[stance]),
    el(
      "div",
      { class: "checked" },
      quoted(evidence),
      ratingLine(evidence, strings),
      !["agrees", "chosen"].includes(stance) && el("p", { class: "whose" }, strings.notYours),
    ),
    explanation ? el("p", { class: "explanation", lang: guessLanguage(explanation), dir: "auto" }, explanation) : null,
    buildSource(evidence, language),
  );
}
