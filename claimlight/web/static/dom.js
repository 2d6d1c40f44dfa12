// Small DOM helpers. Strings only ever become text nodes, never markup.

/** Build an element. Null or false attributes and children are left out. */
export function el(tag, attributes = {}, ...children) {
  const present = (value) => value != null && value !== false;
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (present(value)) node.setAttribute(name, value);
  }
  node.append(...children.filter(present));
  return node;
}

export function button(attributes, onClick, ...children) {
  const node = el("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

export function isTouchScreen() {
  return matchMedia("(pointer: coarse)").matches;
}

/** Report whether an attached node's content is cut off: now, and whenever it is resized. */
export function watchOverflow(node, report) {
  const measure = () => report(node.scrollHeight > node.clientHeight + 1);
  measure();
  new ResizeObserver(measure).observe(node);
}

// Verdicts and tones have different outlines, so colour is never the only cue.
const ICONS = {
  fake: "M10.3 3.9 2.2 18a2 2 0 0 0 1.7 3h16.2a2 2 0 0 0 1.7-3L13.7 3.9a2 2 0 0 0-3.4 0zM12 9v4.5M12 17v.01",
  real: "M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19zM7.8 12.3l3 3 5.4-6",
  unsure: "M12 1.2 22.8 12 12 22.8 1.2 12zM9.6 9.8a2.4 2.4 0 1 1 3.5 2.1c-.7.4-1.1.8-1.1 1.5M12 16.5v.01",
  no_claim: "M6 3.5h12A2.5 2.5 0 0 1 20.5 6v12a2.5 2.5 0 0 1-2.5 2.5H6A2.5 2.5 0 0 1 3.5 18V6A2.5 2.5 0 0 1 6 3.5zM8.5 12h7",
  myth: "M8 2.5h8L21.5 8v8L16 21.5H8L2.5 16V8zM9 9l6 6M15 9l-6 6",
  fact: "M6 2.5h12v19H6zM9.5 8h5M9.5 12h5M9.5 16h2",
  agrees: "M5 9h14M5 15h14",
  disagrees: "M5 9h14M5 15h14M16 4 8 20",
  related: "M4 13.5c2-5 5.3-4.5 8-1.5s6 3.5 8-1.5",
  emergency: "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z",
  probe: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  link: "M7 17 17 7M8 7h9v9",
  chat: "M6 4h12a3 3 0 0 1 3 3v8a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.5 11l2.5 2.5 4.5-5",
  close: "M6 6l12 12M18 6 6 18",
  down: "M6 9l6 6 6-6",
  plus: "M12 5v14M5 12h14",
  picture: "M6 4h12a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM3.5 17 9 11l8 8.5M14 15.5l2.5-2.5 4.5 4M15.5 8.5v.01",
  send: "M12 19V5M6 11l6-6 6 6",
  examples: "M9 7h11M9 12h11M9 17h11M4.5 7v.01M4.5 12v.01M4.5 17v.01",
};

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  const path = svg.appendChild(document.createElementNS(namespace, "path"));
  path.setAttribute("d", ICONS[name] ?? ICONS.unsure);
  return svg;
}
