// Assembles the chat and runs one exchange at a time.

import { pressButton, sendText } from "./api.js";
import { Composer } from "./composer.js";
import { button, el, icon } from "./dom.js";
import { EXAMPLES, LANGUAGES, stringsFor } from "./strings.js";
import { Transcript } from "./transcript.js";

// A huge paste must not crowd the transcript out of the storage.
const MAX_DRAFT = 100_000;

export class Chat {
  #labels;
  #memory;
  #transcript;
  #composer;
  #examples;
  #examplesToggle;
  // The request being awaited, if any.
  #awaited = null;
  // The last turn that failed, and the error on show for it.
  #failed = null;

  constructor(labels, memory) {
    this.#labels = labels;
    this.#memory = memory;
    this.#transcript = new Transcript(labels);
    this.#composer = new Composer(labels, (text) => this.#send({ text, typed: true }));
    this.#transcript.node.append(this.#buildExamples());
    const privacy = labels.set(el("p", { class: "privacy" }), "privacy");
    const dock = el("div", { class: "dock" }, this.#composer.node, this.#buildToolbar(), privacy);
    this.node = el("div", { class: "chat" }, this.#transcript.node, dock);
  }

  /** Call once the node is in the page. The chat runs until `signal` aborts. */
  start(signal) {
    this.#setLanguage(this.#labels.language);
    this.#redraw();
    const keepDraft = () => {
      if (this.#composer.text !== (this.#memory.state.draft ?? "")) this.#save();
    };
    addEventListener("pagehide", keepDraft, { signal });
    // The Back button can revive this page after the chat has gone on in another.
    addEventListener("pageshow", ({ persisted }) => persisted && this.#memory.load() && this.#redraw(), { signal });
    signal.addEventListener("abort", () => {
      keepDraft();
      this.#waitFor(null);
    });
  }

  /** Call when the chat comes back into view. */
  resume({ focus }) {
    this.#composer.refresh();
    this.#transcript.revealLatest();
    if (focus) this.#restoreFocus();
  }

  #save(changes) {
    this.#memory.save({ draft: this.#composer.text.slice(0, MAX_DRAFT), ...changes });
  }

  #remember(turn) {
    this.#save({ turns: [...this.#memory.state.turns, turn], pending: "" });
  }

  #redraw() {
    const { turns, pending, draft } = this.#memory.state;
    this.#failed = null;
    this.#waitFor(null);
    this.#transcript.clear();
    this.#showExamples(!turns.length);
    this.#composer.text = [...new Set([pending, draft])].filter(Boolean).join("\n\n");
    if (pending) this.#save({ pending: "" });
    for (const turn of turns) {
      const row = this.#transcript.addUser(turn.text);
      try {
        this.#showAnswer(turn, { restored: true });
      } catch {
        // It had no replies, or they were damaged in storage.
        this.#transcript.markUnanswered(row);
      }
    }
  }

  #newChat() {
    this.#save({ conversation: undefined, turns: [], pending: "", draft: "" });
    this.#redraw();
    this.#restoreFocus();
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
    const newChat = button({}, () => this.#newChat(), icon("plus"), this.#labels.set(el("span"), "newChat"));
    const choose = (language) => {
      this.#setLanguage(language);
      this.#save({ language });
    };
    const choices = LANGUAGES.map((lang) => button({ lang }, () => choose(lang), stringsFor(lang).name));
    const languages = el("div", { class: "languages", role: "group" }, ...choices);
    this.#labels.set(languages, "language", "aria-label");
    return el("div", { class: "toolbar" }, this.#examplesToggle, newChat, languages);
  }

  #showExamples(show) {
    this.#examples.hidden = !show;
    this.#examplesToggle.setAttribute("aria-expanded", show);
  }

  #setLanguage(language) {
    this.#labels.switchTo(language);
    this.node.lang = this.#labels.locale;
    for (const choice of this.node.querySelectorAll(".languages button")) {
      choice.setAttribute("aria-pressed", choice.lang === language);
    }
    this.node.dispatchEvent(
      new CustomEvent("claimlight:language", { detail: language, bubbles: true, composed: true }),
    );
  }

  #waitFor(request, { probing = false } = {}) {
    this.#awaited = request;
    const busy = request !== null;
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
      this.#remember({ text: failed.turn.text });
    }
    return this.#transcript.addUser(turn.text);
  }

  #showAnswer({ conversation, replies }, options) {
    const press = ({ title, payload }) => this.#send({ text: title, payload, conversation });
    const localised = replies.map((reply) => ({ ...reply, language: reply.locale ?? reply.language }));
    this.#transcript.addReplies(localised, press, options);
  }

  /** Send a turn: `{text, typed?}`, or `{text, payload, conversation}` for a button. */
  async #send(turn) {
    if (this.#awaited) return;
    const { text, typed, payload } = turn;
    if (typed && this.#composer.text === text) this.#composer.text = "";
    this.#showExamples(false);
    const row = this.#rowFor(turn);
    this.#restoreFocus();
    this.#save({ pending: payload ? "" : text });
    // A button goes to the conversation that offered it, so it cannot act on a later one.
    const request = payload
      ? pressButton(turn.conversation, payload)
      : sendText(this.#memory.state.conversation, text, this.#labels.locale);
    this.#waitFor(request, { probing: payload?.startsWith("probe:") });
    await Promise.allSettled([request]);
    // A new chat was started meanwhile.
    if (this.#awaited !== request) return;
    this.#waitFor(null);
    try {
      const answer = await request;
      if (!payload) this.#memory.state.conversation = answer.conversation;
      this.#showAnswer(answer);
      this.#remember({ text, ...answer });
    } catch (error) {
      if (typed && !this.#composer.text) {
        this.#composer.text = text;
        this.#save({ pending: "" });
      }
      // A reply that cannot be drawn must not leave the user waiting in silence.
      const shown = error.kind ? error : { kind: "silent", retryable: true };
      this.#failed = { turn, row, notice: this.#transcript.addError(shown, () => this.#send(turn)) };
      if (!error.kind) throw error;
    }
  }
}
