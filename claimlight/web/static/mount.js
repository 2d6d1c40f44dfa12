// Puts the chat into a shadow root, apart from the page's styles and shortcuts.

import { Bubble } from "./bubble.js";
import { Chat } from "./chat.js";
import { applyColour } from "./colour.js";
import { el } from "./dom.js";
import { Inbox } from "./inbox.js";
import { Memory } from "./memory.js";
import { Labels } from "./strings.js";

// Safari ends a composition before the keydown that ended it, leaving only this code as a sign.
const IME_KEY_CODE = 229;

function place(widget, host) {
  // Unlike a style element, a constructed sheet needs no 'unsafe-inline' in the page's policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  root.replaceChildren(widget);
}

/** Keep an inline chat in the page's #claimlight, however often the page draws that anew. */
function followContainer(widget, host, chat, signal) {
  const observer = new MutationObserver((changes) => {
    const named = document.getElementById("claimlight");
    if (named && named !== host) {
      if (host.localName === "claimlight-chat") host.remove();
      host = named;
      host.dataset.claimlightHost = "inline";
      place(widget, host);
    }
    // Whatever leaves the page loses its scroll position.
    const added = changes.flatMap(({ addedNodes }) => [...addedNodes]);
    if (added.some((node) => node.contains(host))) chat.resume({ focus: false });
  });
  observer.observe(document, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** The page cannot see that a text box has the focus, so it would take typing for shortcuts.
 * Keys are stopped at the window, and the widget gets a copy that cannot leave the shadow root. */
function keepKeys(widget, signal) {
  const intercept = (event) => {
    const { type, key, shiftKey } = event;
    const path = event.composedPath();
    if (!event.composed || !path.includes(widget)) return;
    const composing = event.isComposing || event.keyCode === IME_KEY_CODE;
    const copy = new KeyboardEvent(type, { key, shiftKey, bubbles: true, cancelable: true });
    if (!composing && !path[0].dispatchEvent(copy)) event.preventDefault();
    // A dialog of the page's own, around the widget, needs these two.
    else if (!composing && ["Tab", "Escape"].includes(key)) return;
    event.stopImmediatePropagation();
  };
  for (const type of ["keydown", "keypress", "keyup"]) addEventListener(type, intercept, { capture: true, signal });
}

/** Run a chat in `host` until `signal` aborts. */
export function mount(host, { bubble, title, colour, language, signal }) {
  const widget = el("div", { class: "widget" });
  host.dataset.claimlightHost = bubble ? "bubble" : "inline";
  place(widget, host);
  widget.addEventListener("claimlight:language", ({ detail }) => (widget.lang = detail));
  if (colour) applyColour(widget, colour);
  keepKeys(widget, signal);

  const memory = new Memory();
  const labels = new Labels(memory.state.language, language);
  const inbox = new Inbox();
  const chat = new Chat(labels, memory, inbox);
  const heading = title ? el("h2", { dir: "auto" }, title) : labels.set(el("h2"), "title");
  const bar = el("div", { class: "titlebar" }, heading);
  if (title || bubble) chat.node.prepend(bar);
  if (bubble) new Bubble(widget, { chat, bar, labels, memory, inbox, signal });
  else widget.append(chat.node);
  chat.start(signal);
  inbox.start(signal);
  if (!bubble) followContainer(widget, host, chat, signal);
}
