// Builds elements. Strings only ever become text nodes, so a label can never become markup.

const SVG = "http://www.w3.org/2000/svg";

const ICONS = {
  live: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  teach: "M3 4h8l10 10-7 7L3 11zM7.5 8.5h.01",
  learning: "M3 18l6-6 4 3 8-9M16 6h5v5",
  scene: "M5 7l9-3 6 7-4 9-12-3z",
  counts: "M5 20v-7M12 20V5M19 20V9",
  more: "M5 12h1M11.5 12h1M18 12h1",
  close: "M6 6l12 12M18 6L6 18",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
};

const absent = (value) => value === false || value === null || value === undefined;

/** Replaces the children. Lists are flattened, and what is absent is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => !absent(child)));
  return element;
}

function build(create, selector, attributes = {}, children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (absent(value)) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "colour") element.style.setProperty("--colour", value);
    else element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

/** `h("p.muted", {title: "a hint"}, "text")`. The attribute `colour` sets CSS's `--colour`. */
export const h = (selector, attributes, ...children) =>
  build((tag) => document.createElement(tag), selector, attributes, children);

export const svg = (selector, attributes, ...children) =>
  build((tag) => document.createElementNS(SVG, tag), selector, attributes, children);

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const button = (text, onclick, classes = "", attributes = {}) =>
  h(`button${classes}`, { type: "button", onclick, ...attributes }, text);

export const iconButton = (name, meaning, onclick, attributes = {}) =>
  button(icon(name), onclick, ".bare", { "aria-label": meaning, title: meaning, ...attributes });

/** `options` are pairs of value and text. */
export function select(meaning, options, chosen, choose) {
  const rows = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const onchange = (event) => choose(event.target.value);
  return h("select", { "aria-label": meaning, onchange }, rows);
}

export function toggle(text, checked, change) {
  const onchange = (event) => change(event.target.checked);
  return h("label.toggle", {}, h("input", { type: "checkbox", checked, onchange }), text);
}

export const panel = (title, actions, ...content) =>
  h("section.panel", {}, h("div.heading", {}, h("h2", {}, title), actions), content);

export const empty = (title, ...advice) =>
  h("div.empty", {}, h("strong", {}, title), h("p", {}, advice));

export const figure = (name, value) => h("div.figure", {}, h("dt", {}, name), h("dd", {}, value));

export function table(names, rows) {
  const row = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const body = h(
    "tbody",
    {},
    rows.map((cells) => row("td", cells)),
  );
  return h("div.scrolls", {}, h("table", {}, h("thead", {}, row("th", names)), body));
}

/** Returns a function that calls `draw` only when its arguments differ from the last time. */
export function onChange(draw) {
  let last;
  return (...values) => {
    const now = JSON.stringify(values);
    if (now !== last) draw(...values);
    last = now;
  };
}
