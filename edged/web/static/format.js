// Numbers, times and labels as the page shows them.

import { h } from "./dom.js";

// Light enough to carry dark text on the picture, and strong enough for bars on white.
const PALETTE = [
  "#ee8be0",
  "#ffb020",
  "#5aa9ff",
  "#ff7a90",
  "#b491ff",
  "#9bd042",
  "#ff8a4c",
  "#34c6a5",
  "#d4b483",
  "#e3d534",
];
const colours = new Map([
  ["unknown", "#b9c2cc"],
  ["junk", "#8b949e"],
  ["car", PALETTE[1]],
  ["person", PALETTE[2]],
]);

/** A label keeps its colour from visit to visit, unless another has taken that one first. */
export function colourOf(label) {
  if (!colours.has(label)) {
    const mix = (hash, letter) => (hash * 31 + letter.codePointAt(0)) % 9973;
    const first = [...label].reduce(mix, 0) % PALETTE.length;
    const free = (colour) => ![...colours.values()].includes(colour);
    colours.set(label, [...PALETTE.slice(first), ...PALETTE].find(free) ?? PALETTE[first]);
  }
  return colours.get(label);
}

export const tag = (label) => h("span.tag", { colour: colourOf(label) }, h("bdi", {}, label));

export const percent = (share) => (Number.isFinite(share) ? `${Math.round(100 * share)}%` : "–");

export const plural = (count, noun, nouns = `${noun}s`) =>
  `${count.toLocaleString()} ${count === 1 ? noun : nouns}`;

export function duration(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

export const clock = new Intl.DateTimeFormat([], { timeStyle: "medium" }).format;
export const dayName = new Intl.DateTimeFormat([], { month: "short", day: "numeric" }).format;

/** A Unix time. Today's has no date. */
export function moment(time) {
  const date = new Date(time * 1000);
  return dayOf(date) === dayOf(new Date()) ? clock(date) : `${dayName(date)}, ${clock(date)}`;
}

/** The local day of a date, as `<input type="date">` holds it. */
export const dayOf = (date) =>
  new Date(date - date.getTimezoneOffset() * 60000).toISOString().slice(0, 10);

/** The local midnight that begins a day, or one so many days later. */
export function midnight(day, later = 0) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return date;
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
