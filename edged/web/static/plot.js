// Plots, drawn as SVG at the size that they are shown.

import { fill, h, svg } from "./dom.js";

const HEIGHT = 240;
const MARGIN = { left: 42, right: 6, top: 10, bottom: 24 }; // pixels
const TICK_ROOM = 56; // pixels for each text along the bottom

/** A round step that divides the values up to `most` into at most five parts. */
export function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 5, 1)));
  return power * [1, 2, 5, 10].find((factor) => 5 * factor * power >= most);
}

/**
 * One column for each of `ticks`, and values from 0 to `top`. `draw` gives the marks, from `x` of a
 * column's middle, `y` of a value and the columns' `pitch`.
 */
export function plot({ meaning, ticks, top, step, format, draw }) {
  const canvas = svg("svg", { height: HEIGHT, width: "100%", role: "img", "aria-label": meaning });
  const element = h("div.plot", {}, canvas);
  new ResizeObserver(() => {
    const right = element.clientWidth - MARGIN.right;
    const pitch = (right - MARGIN.left) / ticks.length;
    if (pitch <= 0) return;
    const x = (column) => MARGIN.left + (column + 0.5) * pitch;
    const y = (value) => MARGIN.top + (1 - value / top) * (HEIGHT - MARGIN.top - MARGIN.bottom);
    const levels = Array.from({ length: Math.round(top / step) + 1 }, (_, index) => index * step);
    const rule = (level) => [
      svg("line.rule", { x1: MARGIN.left, x2: right, y1: y(level), y2: y(level) }),
      svg("text.level", { x: MARGIN.left - 8, y: y(level) + 4 }, format(level)),
    ];
    const every = Math.ceil(TICK_ROOM / pitch);
    const tick = (text, column) =>
      column % every === 0 && svg("text.tick", { x: x(column), y: HEIGHT - 6 }, text);
    fill(canvas, levels.map(rule), ticks.map(tick), draw({ x, y, pitch }));
  }).observe(element);
  return element;
}
