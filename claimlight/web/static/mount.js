// Puts the chat into a shadow root, apart from the page's styles and shortcuts.

import { Bubble } from "./bubble.js";
import { Chat } from "./chat.js";
import { applyColour } from "./colour.js";
import { el } from "./dom.js";
import { Memory } from "./memory.js";
import { Labels } from "./strings.js";

const STYLESHEETS = ["theme.css", "widget.css", "cards.css"];
// Safari ends a composition before the keydown that ended it, leaving only this code as a sign.
const IME_KEY_CODE = 229;

function loadStylesheet(root, name) {
  return new Promise((resolve, reject) => {
    const link = el("link", { rel: "stylesheet", href: new URL(name, import.meta.url) });
    link.addEventListener("load", resolve);
    link.addEventListener("error", () => reject(new Error(`Could not load ${link.href}`)));
    root.append(link);
  });
}

/** The page cannot see that a text box has the focus, so it would take typing for shortcuts.
 * Keys are stopped at the window, and the widget gets a copy that cannot leave the shadow root. */
function keepKeys(widget) {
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
  for (const type of ["keydown", "keypress", "keyup"]) addEventListener(type, intercept, true);
}

export async function mount(host, { bubble, title, colour, language }) {
  const root = host.attachShadow({ mode: "open" });
  await Promise.all(STYLESHEETS.map((name) => loadStylesheet(root, name)));
  const widget = root.appendChild(el("div", { class: "widget" }));
  widget.addEventListener("claimlight:language", ({ detail }) => (widget.lang = detail));
  if (colour) applyColour(widget, colour);
  keepKeys(widget);

  const memory = new Memory();
  const labels = new Labels(memory.state.language, language);
  const chat = new Chat(labels, memory);
  const heading = title ? el("h2", { dir: "auto" }, title) : labels.set(el("h2"), "title");
  const bar = el("div", { class: "titlebar" }, heading);
  if (title || bubble) chat.node.prepend(bar);
  if (bubble) new Bubble(widget, { chat, bar, labels, memory });
  else widget.append(chat.node);
  chat.start();
}
