// Derives readable colours, for light and dark, from a site's own.

const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];
const DARK_SURFACE = [21, 32, 35];
// No background behind accent text is darker than the first, or in the dark lighter than the second.
const WORST_LIGHT = [229, 229, 229];
const WORST_DARK = [54, 64, 66];
const AA = 4.5;

const mix = (from, to, share) => from.map((value, i) => Math.round(value + (to[i] - value) * share));

/** Null if the text is not a visible colour. A canvas reads every notation that CSS does. */
function parse(text) {
  const canvas = document.createElement("canvas").getContext("2d");
  canvas.fillStyle = "transparent";
  canvas.fillStyle = text;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return alpha ? mix(WHITE, [red, green, blue], alpha / 255) : null;
}

function luminance(colour) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.map((value) => linear(value / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(a, b) {
  const ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function readable(colour, background, towards) {
  let share = 0;
  while (contrast(mix(colour, towards, share), background) < AA) share += 0.02;
  return mix(colour, towards, share);
}

export function applyColour(widget, text) {
  const brand = parse(text);
  if (!brand) return;
  const light = readable(brand, WORST_LIGHT, BLACK);
  const dark = readable(brand, WORST_DARK, WHITE);
  const colours = {
    brand,
    "on-brand": contrast(brand, WHITE) >= AA ? WHITE : BLACK,
    "accent-light": light,
    "accent-dark": dark,
    "tint-light": mix(WHITE, light, 0.1),
    "tint-dark": mix(DARK_SURFACE, dark, 0.14),
  };
  for (const [name, colour] of Object.entries(colours)) widget.style.setProperty(`--${name}`, `rgb(${colour})`);
}
