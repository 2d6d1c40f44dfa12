// The launcher in the corner of the page, and the panel that it opens.

import { button, el, icon } from "./dom.js";

const PHONE = matchMedia("(max-width: 520px), (max-height: 480px)");

export class Bubble {
  #chat;
  #memory;
  #panel;
  #launcher;
  #dot = el("span", { class: "dot", id: "dot" });

  constructor(widget, { chat, bar, labels, memory, inbox, signal }) {
    this.#chat = chat;
    this.#memory = memory;
    const named = { "aria-labelledby": "title" };
    bar.firstChild.id = "title";
    bar.append(labels.set(button({}, () => this.#toggle(false), icon("close")), "close", "aria-label"));
    this.#panel = el("dialog", { id: "panel", tabindex: -1, ...named }, chat.node);
    this.#launcher = button(
      { class: "launcher", "aria-haspopup": "dialog", "aria-controls": "panel", ...named },
      () => this.#toggle(!this.#panel.open),
    );
    this.#dot.append(labels.set(el("span", { class: "spoken" }), "unread"));
    inbox.addEventListener("change", () => {
      this.#dot.hidden = !inbox.hasUnread;
      this.#launcher.setAttribute("aria-labelledby", this.#dot.hidden ? "title" : "title dot");
    });
    widget.append(this.#launcher, this.#panel);
    // In the top layer, the page's transforms and z-indexes cannot move or cover the launcher.
    widget.popover = "manual";
    widget.showPopover?.();

    const dismiss = (event) => {
      if (!this.#panel.open) return;
      event.preventDefault();
      this.#toggle(false);
    };
    widget.addEventListener("keydown", (event) => event.key === "Escape" && dismiss(event));
    // A phone's back gesture.
    this.#panel.addEventListener("cancel", dismiss);
    const refit = () => {
      // An on-screen keyboard can cause this change, so the text box must keep the focus.
      const focused = widget.getRootNode().activeElement;
      this.#show(this.#panel.open);
      focused?.focus({ preventScroll: true });
    };
    PHONE.addEventListener("change", () => widget.isConnected && refit(), { signal });
    this.#show(memory.state.open === true);
  }

  #show(open) {
    this.#panel.close();
    // A page that is covered must be out of reach too. Elsewhere, show() would take the focus.
    if (open && PHONE.matches) this.#panel.showModal();
    else this.#panel.open = open;
    this.#launcher.setAttribute("aria-expanded", open);
    this.#launcher.replaceChildren(icon(open ? "down" : "chat"), this.#dot);
  }

  #toggle(open) {
    this.#show(open);
    this.#memory.save({ open });
    if (open) this.#chat.resume({ focus: true });
    else this.#launcher.focus({ preventScroll: true });
  }
}
