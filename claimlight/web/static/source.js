// The line that says who published something and when, with a link if it is safe to offer.

import { el, icon } from "./dom.js";
import { nearestLanguage, stringsFor } from "./strings.js";

export function webAddress(url) {
  try {
    const address = new URL(url);
    return ["http:", "https:"].includes(address.protocol) ? address : null;
  } catch {
    return null;
  }
}

export function buildLink(address, text) {
  return el("a", { href: address.href, target: "_blank", rel: "noopener noreferrer" }, text, icon("link"));
}

/** Word YYYY, YYYY-MM or YYYY-MM-DD no more precisely than it is known. */
function wordDate(date, language) {
  const [, month, day] = date.split("-");
  const moment = new Date(date);
  if (Number.isNaN(moment.getTime())) return date;
  const parts = { year: "numeric", month: month && "short", day: day && "numeric" };
  return moment.toLocaleDateString(nearestLanguage(language), { ...parts, timeZone: "UTC" });
}

/** Null if nothing is known of the source. */
export function buildSource({ publisher, url, date }, language) {
  const address = webAddress(url);
  const name = publisher || address?.hostname;
  if (!name && !date) return null;
  const link = address && buildLink(address, name);
  return el(
    "p",
    { class: "source" },
    name ? el("span", {}, stringsFor(language).source, link ?? name) : null,
    name && date ? " · " : null,
    date ? el("time", { datetime: date }, wordDate(date, language)) : null,
  );
}
