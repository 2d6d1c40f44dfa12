// The scrolling conversation: bubbles, cards, progress and errors.

import { buildAnswer } from "./answer.js";
import { buildCard, buildChosen, settleCard } from "./card.js";
import { button, el, icon, watchOverflow } from "./dom.js";
import { OPTION } from "./evidence.js";
import { buildPreview } from "./picture.js";
import { buildProbe } from "./probe.js";
import { Progress } from "./progress.js";
import { buildShare } from "./share.js";
import { buildLink, webAddress } from "./source.js";
import { guessLanguage } from "./strings.js";

const TOP_MARGIN = 12;
const QUIET = /^(share|wrong|ask|unfollow):/;
const ALWAYS_QUIET = /^unfollow:/;

function buildReply(reply, onButton) {
  if (reply.type === "check" && reply.check) return buildCard(reply, onButton);
  if (reply.chosen) return buildChosen(reply);
  if (reply.type === "answer") return buildAnswer(reply);
  if (reply.type === "probe") return buildProbe(reply);
  return reply.share ? buildShare(reply) : el("div", { class: "bubble bot" }, ...withLinks(reply));
}

function withLinks({ text, links = [] }) {
  return text.split(/(\s+)/).map((word) => {
    const address = links.includes(word) && webAddress(word);
    return address ? buildLink(address, word) : word;
  });
}

function buildChoices({ type, buttons: choices = [] }, onButton, quiet) {
  const buttons = choices
    .filter(({ payload }) => type !== "check" || !OPTION.test(payload))
    .filter(({ payload }) => (choices.length > 1 ? QUIET : ALWAYS_QUIET).test(payload) === quiet)
    .map((choice) => button({ class: quiet ? "quiet" : "pill", "data-sends": "" }, () => onButton(choice), choice.title));
  return buttons.length > 0 && el("div", { class: "choices" }, ...buttons);
}

export class Transcript {
  #labels;
  #log;
  #latest = null;

  constructor(labels) {
    this.#labels = labels;
    this.progress = new Progress(labels, () => this.reveal(this.progress.node));
    const welcome = el(
      "div",
      { class: "welcome" },
      labels.set(el("h2"), "welcomeTitle"),
      labels.set(el("p"), "welcome"),
    );
    this.#log = labels.set(el("div", { class: "log", role: "log" }, welcome), "conversation", "aria-label");
    this.node = el("div", { class: "transcript", role: "region", tabindex: 0 }, this.#log, this.progress.node);
    labels.set(this.node, "conversation", "aria-label");
  }

  /** Show what the user sent, and return its row. */
  addUser({ text, picture, hadPicture }) {
    const body = el("div", { class: "text collapsed", lang: guessLanguage(text), dir: "auto" }, text);
    const bubble = el(
      "div",
      { class: "bubble user" },
      picture && buildPreview(picture, this.#labels),
      hadPicture && el("div", { class: "preview" }, icon("picture"), this.#labels.set(el("span"), "picture")),
      body,
    );
    // Screen readers need not read people's own words back to them.
    const row = el("div", { class: "row mine", "aria-live": "off" }, bubble);
    this.#log.append(row);

    const toggle = button({ class: "more", "aria-expanded": "false" }, () => {
      const collapsed = body.classList.toggle("collapsed");
      toggle.setAttribute("aria-expanded", !collapsed);
      this.#labels.set(toggle, collapsed ? "showAll" : "showLess");
      if (collapsed) this.reveal(row);
    });
    this.#labels.set(toggle, "showAll");
    watchOverflow(body, (overflows) => {
      if (overflows && !toggle.isConnected) bubble.append(toggle);
    });
    return row;
  }

  markUnanswered(row) {
    row.append(this.#labels.set(el("p", { class: "note" }), "unanswered"));
  }

  /** Screen readers are not told again of `restored` replies. */
  addReplies(replies, onButton, { restored = false } = {}) {
    const rows = replies.map((reply) =>
      el(
        "div",
        { class: "row", lang: reply.language, "aria-live": restored && "off" },
        buildReply(reply, onButton),
        ...[false, true].map((quiet) => buildChoices(reply, onButton, quiet)),
      ),
    );
    this.#log.append(...rows);
    for (const row of rows) if (row.querySelector(".message")) settleCard(row);
    this.reveal(rows[0], restored ? "instant" : "auto");
  }

  /** Remove all but the welcome. */
  clear() {
    while (this.#log.children.length > 1) this.#log.lastChild.remove();
    this.reveal(this.#log, "instant");
  }

  /** Show a ChatError, with a Retry button if trying again could help. Returns its node. */
  addError({ kind, detail, minutes, retryable }, onRetry) {
    const node = el(
      "div",
      { class: "error" },
      el(
        "p",
        {},
        this.#labels.set(el("span", { "data-minutes": minutes }), kind),
        detail ? el("small", { lang: "en" }, detail) : null,
        kind === "notAllowed" && this.#labels.set(el("small", { "data-origin": location.origin }), "allowOrigin"),
      ),
      retryable && this.#labels.set(button({ class: "pill" }, onRetry), "retry"),
    );
    this.#log.append(node);
    this.reveal(node);
    return node;
  }

  /** Scroll as far down as leaves the node's top in view. The host page never moves. */
  reveal(node, behavior = "auto") {
    this.#latest = node;
    this.node.scrollTo({ top: node === this.#log ? 0 : node.offsetTop - TOP_MARGIN, behavior });
  }

  /** Nothing can scroll while the panel is closed, so this catches up. */
  revealLatest() {
    this.reveal(this.#latest, "instant");
  }
}
