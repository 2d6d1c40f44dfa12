// The buttons under the composer, and the examples that one of them shows.

import { button, el, icon } from "./dom.js";
import { EXAMPLES, LANGUAGES, stringsFor } from "./strings.js";

export class Toolbar {
  #toggle;
  #choices;

  constructor(labels, { onExample, onReveal, onNewChat, onLanguage }) {
    const examples = EXAMPLES.map(({ lang, text }) =>
      button({ class: "example", lang, "data-sends": "" }, () => onExample(text), text),
    );
    const heading = labels.set(el("h3"), "tryExample");
    this.examples = el("section", { class: "examples", id: "examples" }, heading, ...examples);
    const toggleExamples = () => {
      this.showExamples(this.examples.hidden);
      if (this.examples.hidden) return;
      examples[0].focus({ preventScroll: true });
      onReveal(this.examples);
    };
    this.#toggle = button(
      { class: "examples-toggle", "aria-controls": "examples", "aria-expanded": "true" },
      toggleExamples,
      icon("examples"),
      labels.set(el("span"), "examples"),
    );
    const newChat = button({}, onNewChat, icon("plus"), labels.set(el("span"), "newChat"));
    this.#choices = LANGUAGES.map((lang) => button({ lang }, () => onLanguage(lang), stringsFor(lang).name));
    const languages = el("div", { class: "languages", role: "group" }, ...this.#choices);
    labels.set(languages, "language", "aria-label");
    this.node = el("div", { class: "toolbar" }, this.#toggle, newChat, languages);
  }

  showExamples(show) {
    this.examples.hidden = !show;
    this.#toggle.setAttribute("aria-expanded", show);
  }

  showLanguage(language) {
    for (const choice of this.#choices) choice.setAttribute("aria-pressed", choice.lang === language);
  }
}
