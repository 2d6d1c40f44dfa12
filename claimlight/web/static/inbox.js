// Waits for the editors' answers. The server gives each only once, so it stays in localStorage,
// where every tab finds it, until one of them has shown it.

import { fetchAnswers, SERVER } from "./api.js";

const INBOX_KEY = `claimlight:${SERVER}`;
const ASK_EVERY_MS = 60_000;
// The server would refuse every message that came with a damaged ticket.
const TICKET = /^[0-9a-f]{64}$/;

/** Fires "change" when answers may have come or gone. */
export class Inbox extends EventTarget {
  // `{ticket, reported, unread}`, where `reported` is the time of the last report.
  #state = null;
  #canStore = true;
  #askedAt = -Infinity;

  start(signal) {
    const askIfDue = () => {
      this.#announce();
      if (!document.hidden && Date.now() - this.#askedAt >= ASK_EVERY_MS) this.ask();
    };
    document.addEventListener("visibilitychange", askIfDue, { signal });
    addEventListener("storage", ({ key }) => key === INBOX_KEY && this.#announce(), { signal });
    askIfDue();
  }

  get ticket() {
    return this.#read().ticket;
  }

  get hasUnread() {
    return this.#read().unread.length > 0;
  }

  keep(ticket) {
    this.#write({ ticket, reported: Date.now() });
  }

  takeUnread() {
    const { unread } = this.#read();
    this.#write({ unread: [] });
    return unread;
  }

  /** After a failure the ticket stays, for the next time. */
  async ask() {
    const { ticket, reported } = this.#read();
    if (!ticket) return;
    this.#askedAt = Date.now();
    const news = await fetchAnswers(ticket).catch(() => null);
    if (!news?.replies) return;
    const now = this.#read();
    // A report made meanwhile, perhaps in another tab, was not counted.
    const done = news.waiting === 0 && now.reported === reported;
    this.#write({ ticket: done ? undefined : now.ticket, unread: [...now.unread, ...news.replies] });
  }

  #read() {
    try {
      if (this.#canStore) this.#state = JSON.parse(localStorage.getItem(INBOX_KEY));
    } catch {
      // What this page knows will do.
    }
    const { ticket, reported, unread } = this.#state ?? {};
    return { ticket: TICKET.exec(ticket)?.[0], reported, unread: Array.isArray(unread) ? unread : [] };
  }

  #write(changes) {
    const state = (this.#state = { ...this.#read(), ...changes });
    try {
      if (state.ticket || state.unread.length) localStorage.setItem(INBOX_KEY, JSON.stringify(state));
      else localStorage.removeItem(INBOX_KEY);
    } catch {
      this.#canStore = false;
    }
    this.#announce();
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
