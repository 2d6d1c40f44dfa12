// Assembles the widget and runs one exchange at a time.

import { pressButton, sendText } from "./api.js";
import { Composer } from "./composer.js";
import { button, el, icon } from "./dom.js";
import { EXAMPLES, LANGUAGES, Labels } from "./strings.js";
import { Transcript } from "./transcript.js";

const STYLESHEETS = ["theme.css", "widget.css", "card.css", "claims.css", "answer.css", "probe.css"];

class Chat {
  #labels = new Labels();
  #transcript = new Transcript(this.#labels);
  #composer = new Composer(this.#labels, (text) => this.#send({ text, typed: true }));
  #examples;
  #examplesToggle;
  #conversation;
  #busy = false;
  // The last turn that failed, and the error on show for it.
  #failed = null;

  constructor(root) {
    this.#transcript.node.append(this.#buildExamples());
    const dock = el("div", { class: "dock" }, this.#composer.node, this.#buildToolbar());
    this.node = el("div", { class: "chat" }, this.#transcript.node, dock);
    root.append(this.node);
    this.#setLanguage(this.#labels.language);
  }

  #buildExamples() {
    const examples = EXAMPLES.map(({ lang, text }) =>
      button({ class: "example", lang, "data-sends": "" }, () => this.#send({ text }), text),
    );
    const heading = this.#labels.set(el("h3"), "tryExample");
    this.#examples = el("section", { class: "examples", id: "examples" }, heading, ...examples);
    return this.#examples;
  }

  #buildToolbar() {
    const toggleExamples = () => {
      const show = this.#examples.hidden;
      this.#showExamples(show);
      if (!show) return;
      this.#examples.querySelector("button").focus({ preventScroll: true });
      this.#transcript.reveal(this.#examples);
    };
    this.#examplesToggle = button(
      { class: "examples-toggle", "aria-controls": "examples", "aria-expanded": "true" },
      toggleExamples,
      icon("examples"),
      this.#labels.set(el("span"), "examples"),
    );
    const choices = Object.entries(LANGUAGES).map(([lang, name]) =>
      button({ lang }, () => this.#setLanguage(lang), name),
    );
    const languages = el("div", { class: "languages", role: "group" }, ...choices);
    this.#labels.set(languages, "language", "aria-label");
    return el("div", { class: "toolbar" }, this.#examplesToggle, languages);
  }

  #showExamples(show) {
    this.#examples.hidden = !show;
    this.#examplesToggle.setAttribute("aria-expanded", show);
  }

  #setLanguage(language) {
    this.#labels.switchTo(language);
    this.node.lang = language;
    for (const choice of this.node.querySelectorAll(".languages button")) {
      choice.setAttribute("aria-pressed", choice.lang === language);
    }
    this.node.dispatchEvent(
      new CustomEvent("claimlight:language", { detail: language, bubbles: true, composed: true }),
    );
  }

  #setBusy(busy, { probing = false } = {}) {
    this.#busy = busy;
    if (busy) this.#transcript.progress.start({ probing });
    else this.#transcript.progress.stop();
    // Not `disabled`, which would drop the focus of the button just pressed.
    for (const node of this.node.querySelectorAll("[data-sends]")) node.setAttribute("aria-disabled", busy);
  }

  #restoreFocus() {
    // On a touch screen, focusing the text box would raise a keyboard over the answer.
    const touch = matchMedia("(pointer: coarse)").matches;
    if (touch) this.#transcript.node.focus({ preventScroll: true, focusVisible: false });
    else this.#composer.focus();
  }

  /** The turn's row: sending a failed turn again reuses its bubble. */
  #rowFor(turn) {
    const failed = this.#failed;
    this.#failed = null;
    if (failed) {
      failed.notice.remove();
      if (failed.turn.text === turn.text && failed.turn.payload === turn.payload) return failed.row;
      this.#transcript.markUnanswered(failed.row);
    }
    return this.#transcript.addUser(turn.text);
  }

  async #request({ text, payload, conversation }) {
    // A button goes to the conversation that offered it, so it cannot act on a later one.
    if (payload !== undefined) return pressButton(conversation, payload);
    const answer = await sendText(this.#conversation, text);
    this.#conversation = answer.conversation;
    return answer;
  }

  /** Send a turn: `{text, typed?}`, or `{text, payload, conversation}` for a button. */
  async #send(turn) {
    if (this.#busy) return;
    if (turn.typed && this.#composer.text === turn.text) this.#composer.text = "";
    this.#showExamples(false);
    const row = this.#rowFor(turn);
    this.#restoreFocus();
    this.#setBusy(true, { probing: turn.payload?.startsWith("probe:") });
    try {
      const { conversation, replies } = await this.#request(turn).finally(() => this.#setBusy(false));
      this.#transcript.addReplies(replies, ({ title, payload }) =>
        this.#send({ text: title, payload, conversation }),
      );
    } catch (error) {
      if (turn.typed && !this.#composer.text) this.#composer.text = turn.text;
      // A reply that cannot be drawn must not leave the user waiting in silence.
      const shown = error.kind ? error : { kind: "silent", retryable: true };
      this.#failed = { turn, row, notice: this.#transcript.addError(shown, () => this.#send(turn)) };
      if (!error.kind) throw error;
    }
  }
}

function loadStylesheet(root, name) {
  return new Promise((resolve, reject) => {
    const link = el("link", { rel: "stylesheet", href: new URL(name, import.meta.url) });
    link.addEventListener("load", resolve);
    link.addEventListener("error", () => reject(new Error(`Could not load ${link.href}`)));
    root.append(link);
  });
}

export async function mount(host) {
  const root = host.attachShadow({ mode: "open" });
  await Promise.all(STYLESHEETS.map((name) => loadStylesheet(root, name)));
  new Chat(root);
}
