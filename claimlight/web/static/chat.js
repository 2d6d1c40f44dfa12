// Assembles the chat and runs one exchange at a time.

import { pressButton, sendMessage } from "./api.js";
import { Composer } from "./composer.js";
import { el, isTouchScreen } from "./dom.js";
import { Toolbar } from "./toolbar.js";
import { Transcript } from "./transcript.js";

// A huge paste must not crowd the transcript out of the storage.
const MAX_DRAFT = 100_000;

/** What is remembered of what the reader sent, which is never the picture itself. */
function traceOf({ text, picture }) {
  return { text, hadPicture: picture && true };
}

export class Chat {
  #labels;
  #memory;
  #inbox;
  #transcript;
  #composer;
  #toolbar;
  #inView = false;
  // The request being awaited, if any.
  #awaited = null;
  // The last turn that failed, and the error on show for it.
  #failed = null;

  constructor(labels, memory, inbox) {
    this.#labels = labels;
    this.#memory = memory;
    this.#inbox = inbox;
    this.#transcript = new Transcript(labels);
    this.#composer = new Composer(labels, (message) => this.#send({ ...message, typed: true }));
    this.#toolbar = new Toolbar(labels, {
      onExample: (text) => this.#send({ text }),
      onReveal: (node) => this.#transcript.reveal(node),
      onNewChat: () => this.#newChat(),
      onLanguage: (language) => {
        this.#setLanguage(language);
        this.#save({ language });
      },
    });
    this.#transcript.node.append(this.#toolbar.examples);
    const privacy = labels.set(el("p", { class: "privacy" }), "privacy");
    const dock = el("div", { class: "dock" }, this.#composer.node, this.#toolbar.node, privacy);
    this.node = el("div", { class: "chat" }, this.#transcript.node, dock);
    this.#composer.takePicturesFrom(this.node);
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
    const observer = new IntersectionObserver((changes) => {
      this.#inView = changes.at(-1).isIntersecting;
      this.#showUnread();
    });
    observer.observe(this.#composer.node);
    this.#inbox.addEventListener("change", () => this.#showUnread(), { signal });
    signal.addEventListener("abort", () => {
      observer.disconnect();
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
    this.#toolbar.showExamples(!turns.length);
    this.#composer.fill({ text: [...new Set([pending, draft])].filter(Boolean).join("\n\n") });
    if (pending) this.#save({ pending: "" });
    for (const turn of turns) {
      // The editors' answers follow no message.
      const row = (turn.text || turn.hadPicture) && this.#transcript.addUser(turn);
      try {
        this.#showAnswer(turn, { restored: true });
      } catch {
        // It had no replies, or they were damaged in storage.
        if (row) this.#transcript.markUnanswered(row);
      }
    }
  }

  #newChat() {
    this.#save({ conversation: undefined, turns: [], pending: "", draft: "" });
    this.#redraw();
    this.#restoreFocus();
  }

  /** Move the editors' answers into the transcript, once the reader can see them arrive. */
  #showUnread() {
    if (!this.#inView || document.hidden || this.#awaited || !this.#inbox.hasUnread) return;
    const turn = { text: "", replies: this.#inbox.takeUnread() };
    this.#toolbar.showExamples(false);
    this.#remember(turn);
    this.#showAnswer(turn);
  }

  #setLanguage(language) {
    this.#labels.switchTo(language);
    this.node.lang = this.#labels.locale;
    this.#toolbar.showLanguage(language);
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
    if (isTouchScreen()) this.#transcript.node.focus({ preventScroll: true, focusVisible: false });
    else this.#composer.focus();
  }

  /** The turn's row: sending a failed turn again reuses its bubble. */
  #rowFor(turn) {
    const failed = this.#failed;
    this.#failed = null;
    if (failed) {
      failed.notice.remove();
      if (["text", "payload", "picture"].every((part) => failed.turn[part] === turn[part])) return failed.row;
      this.#transcript.markUnanswered(failed.row);
      this.#remember(traceOf(failed.turn));
    }
    return this.#transcript.addUser(turn);
  }

  #showAnswer({ conversation, replies }, options) {
    const press = ({ title, payload }) => this.#send({ text: title, payload, conversation, typed: !payload });
    const localised = replies.map((reply) => ({ ...reply, language: reply.locale ?? reply.language }));
    this.#transcript.addReplies(localised, press, options);
  }

  /** Send a turn: `{text, picture?, typed?}`, or `{text, payload, conversation}` for a button. */
  async #send(turn) {
    if (this.#awaited) return;
    const { text, picture, typed, payload } = turn;
    if (typed && this.#composer.text === text && this.#composer.picture === picture) this.#composer.fill();
    this.#toolbar.showExamples(false);
    const row = this.#rowFor(turn);
    this.#restoreFocus();
    this.#save({ pending: payload ? "" : text });
    const { ticket } = this.#inbox;
    // A button goes to the conversation that offered it, so it cannot act on a later one.
    const request = payload
      ? pressButton(turn.conversation, payload, ticket)
      : sendMessage(this.#memory.state.conversation, { text, image: picture, language: this.#labels.locale, ticket });
    this.#waitFor(request, { probing: payload?.startsWith("probe:") });
    const [{ value }] = await Promise.allSettled([request]);
    for (const reply of value?.replies ?? []) if (reply.ticket) this.#inbox.keep(reply.ticket);
    // The server will say that nothing is waiting, which ends the ticket.
    if (payload?.startsWith("unfollow:")) this.#inbox.ask();
    // A new chat was started meanwhile.
    if (this.#awaited !== request) return;
    this.#waitFor(null);
    try {
      const answer = await request;
      if (!payload) this.#memory.state.conversation = answer.conversation;
      this.#showAnswer(answer);
      this.#remember({ ...traceOf(turn), ...answer });
      this.#showUnread();
    } catch (error) {
      if (typed && !this.#composer.text && !this.#composer.picture) {
        this.#composer.fill({ text, picture: error.retryable ? picture : undefined });
        this.#save({ pending: "" });
      }
      // A reply that cannot be drawn must not leave the user waiting in silence.
      const shown = error.kind ? error : { kind: "silent", retryable: true };
      this.#failed = { turn, row, notice: this.#transcript.addError(shown, () => this.#send(turn)) };
      if (!error.kind) throw error;
    }
  }
}
