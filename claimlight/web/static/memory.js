// What outlasts a reload, in sessionStorage. The chat works the same without it.

import { SERVER } from "./api.js";

const KEY = `claimlight:${SERVER}`;
const MAX_TURNS = 30;
const MAX_CHARACTERS = 400_000;
const TEXTS = ["conversation", "language", "draft", "pending"];

export class Memory {
  /** `{turns, open}` and the TEXTS. A turn is `{text, hadPicture?, conversation?, replies?}`. */
  state = { turns: [] };
  #stored = null;

  constructor() {
    this.load();
  }

  /** True if the storage held something that this page has not seen. */
  load() {
    try {
      const stored = sessionStorage.getItem(KEY);
      if (stored === this.#stored) return false;
      const state = JSON.parse(stored);
      state.turns = state.turns.filter((turn) => typeof turn?.text === "string").slice(-MAX_TURNS);
      for (const name of TEXTS) if (typeof state[name] !== "string") delete state[name];
      this.state = state;
      this.#stored = stored;
      return true;
    } catch {
      return false;
    }
  }

  /** Keeps as many of the latest turns as there is room for. */
  save(changes) {
    Object.assign(this.state, changes);
    const turns = (this.state.turns = this.state.turns.slice(-MAX_TURNS));
    // A check's `html` repeats the message, and is never drawn.
    const slim = (key, value) => (key === "html" ? undefined : value);
    while (!this.#write(JSON.stringify(this.state, slim)) && turns.length) turns.shift();
  }

  #write(text) {
    if (text.length > MAX_CHARACTERS) return false;
    try {
      // Removed first, so that a failed write cannot bring back a cleared chat.
      sessionStorage.removeItem(KEY);
      sessionStorage.setItem(KEY, text);
      this.#stored = text;
      return true;
    } catch {
      return false;
    }
  }
}
