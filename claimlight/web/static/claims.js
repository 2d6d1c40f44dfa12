// The claims in a message, each with its verdict and fact-checks.

import { el, icon } from "./dom.js";
import { buildEvidence } from "./evidence.js";
import { fill, guessLanguage, stringsFor } from "./strings.js";

const FOLD_FROM = 4;

/** Lowest first: settled by fact-checks, then with some to read, then with none. */
function rank({ basis, evidence }) {
  if (basis === "fact_check") return 0;
  return evidence.length ? 1 : 2;
}

function summary({ verdict, tone, basis, headline, text }, strings) {
  const grounds = el("span", {}, basis === "fact_check" ? strings.byFactCheck : strings.byWording);
  return [
    el("p", { class: "ruling" }, icon(tone ?? verdict), el("b", {}, headline), grounds),
    el("p", { class: "claim-text", lang: guessLanguage(text), dir: "auto" }, text),
  ];
}

function claimItem(claim, language, { alone = false } = {}) {
  return el(
    alone ? "div" : "li",
    { class: "claim", "data-verdict": claim.verdict, "data-tone": claim.tone },
    ...(alone ? [] : summary(claim, stringsFor(language))),
    ...claim.evidence.map((evidence) => buildEvidence(evidence, language)),
  );
}

/** Null if there is nothing to add to the card's own verdict. */
export function buildClaims({ check, claims: wordings, language }) {
  const claims = check.claims.map((claim, index) => ({ ...claim, ...wordings[index] }));
  if (claims.length < 2) return claims[0]?.evidence.length ? claimItem(claims[0], language, { alone: true }) : null;

  const strings = stringsFor(language);
  const list = (some) => el("ul", {}, ...some.map((claim) => claimItem(claim, language)));
  claims.sort((a, b) => rank(a) - rank(b));
  const bare = claims.filter(({ evidence }) => !evidence.length);
  const fold = bare.length >= FOLD_FROM;
  const shown = fold ? claims.filter(({ evidence }) => evidence.length) : claims;
  return el(
    "section",
    // A screen reader should announce the verdict, not every claim.
    { class: "claims", "aria-live": "off" },
    el("h3", {}, fill(strings.claims, { count: claims.length })),
    shown.length > 0 && list(shown),
    fold && el("details", {}, el("summary", {}, fill(strings.folded, { count: bare.length })), list(bare)),
  );
}
