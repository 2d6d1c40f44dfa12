// Chooses among the interface's wordings. STRINGS holds every language's widget.json, by locale.

export const LANGUAGES = Object.keys(STRINGS).filter((locale) => !locale.includes("-"));

/** Each language's first example, then each one's second, and so on. */
export const EXAMPLES = LANGUAGES.flatMap((lang) =>
  STRINGS[lang].exampleMessages.map((text, place) => ({ lang, text, place })),
).sort((a, b) => a.place - b.place);

function knownLanguage(tag) {
  return LANGUAGES.find((language) => language === tag?.toLowerCase().match(/^[a-z]*/)[0]);
}

/** The interface language nearest to a tag such as "zh-TW". */
export function nearestLanguage(tag) {
  if (/^zh-(hant|tw|hk|mo)/i.test(tag ?? "")) return "zh-Hant";
  return knownLanguage(tag) ?? "en";
}

export function fill(text, values) {
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function guessLanguage(text) {
  return /\p{Script=Han}/u.test(text) ? "zh" : "en";
}

export function stringsFor(language) {
  return STRINGS[nearestLanguage(language)];
}

/** Words nodes in the interface language, and rewords them when it changes. */
export class Labels {
  #keys = new Map();
  #chinese;

  /** Starts in the first of the wished languages that it knows, else in the browser's. */
  constructor(...wishes) {
    const tags = [...wishes, navigator.language].map((tag) => tag?.trim().replace("_", "-") ?? "");
    this.language = tags.map(knownLanguage).find(Boolean) ?? "en";
    this.#chinese = nearestLanguage(tags.find((tag) => /^zh-/i.test(tag)) ?? "zh");
  }

  /** The language, with its script. */
  get locale() {
    return this.language === "zh" ? this.#chinese : this.language;
  }

  /** Set the node's text, or one attribute, to the string named `key`. Returns the node.
   * A `{name}` in the string is filled from the node's `data-name`. */
  set(node, key, attribute = "") {
    this.#keys.set(node, { ...this.#keys.get(node), [attribute]: key });
    const text = fill(STRINGS[this.locale][key], node.dataset);
    if (attribute) node.setAttribute(attribute, text);
    else node.textContent = text;
    return node;
  }

  switchTo(language) {
    this.language = language;
    for (const [node, keys] of this.#keys) {
      for (const [attribute, key] of Object.entries(keys)) this.set(node, key, attribute);
    }
  }
}
