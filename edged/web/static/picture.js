// The camera's picture, and what is drawn over it. Places are fractions of the picture.

import { get, repeat } from "./api.js";
import { fill, h, svg } from "./dom.js";

const SHAPE_COLOURS = { zones: "#5ad1ff", lines: "#ffd166", masks: "#ff8fa3" };
const ARROW = 22; // pixels
const CAPTION = { height: 18, padding: 5, font: "600 12px system-ui, sans-serif" }; // pixels
const ruler = Object.assign(h("canvas").getContext("2d"), { font: CAPTION.font });

export const shapeColour = (section) => SHAPE_COLOURS[section];

export class Picture {
  /** `draw()` gives what lies over the picture. `redraw` calls it, and so does a change of size. */
  constructor(draw) {
    this.draw = draw;
    this.latest = { tracks: [] };
    this.wantsMask = false;
    this.image = h("img", { alt: "The camera's picture", hidden: true });
    this.mask = h("img.mask", { alt: "The motion mask", hidden: true });
    this.overlay = svg("svg.overlay");
    this.notice = h("p.notice", {}, "Waiting for the camera…");
    this.element = h("div.picture", {}, this.image, this.mask, this.notice, this.overlay);
    new ResizeObserver(() => this.redraw()).observe(this.element);
  }

  /** Asks for the next picture only when the last is shown, so a slow link just gets fewer. */
  play(signal, pauseMs, shown = () => {}) {
    repeat(signal, pauseMs, async () => {
      const latest = await get("live", { after: this.latest.number, mask: this.wantsMask }, signal);
      if (latest.picture) {
        this.image.src = latest.picture;
        await this.image.decode();
        const shape = this.image.naturalWidth / this.image.naturalHeight;
        this.element.style.setProperty("--shape", shape);
      }
      if (latest.mask) this.mask.src = latest.mask;
      this.image.hidden = !latest.picture;
      this.mask.hidden = !latest.mask;
      this.notice.hidden = Boolean(latest.picture);
      this.latest = latest;
      shown(latest);
    });
  }

  /** Says why there is no fresh picture. */
  explain(cameraState) {
    this.notice.textContent = cameraState === "paused" ? "Paused" : "Waiting for the camera…";
    this.element.classList.toggle("stale", cameraState !== "ok");
  }

  redraw() {
    this.size = [this.element.clientWidth, this.element.clientHeight];
    fill(this.overlay, this.draw());
  }

  pixels([x, y]) {
    return [x * this.size[0], y * this.size[1]];
  }

  /** Where a pointer event lies, kept inside the picture. */
  place(event) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const shares = [(event.clientX - left) / width, (event.clientY - top) / height];
    return shares.map((share) => Number(Math.min(Math.max(share, 0), 1).toFixed(3)));
  }

  path(points) {
    return points.map((point) => this.pixels(point)).join(" ");
  }

  /** Text on a coloured tab that stands on a point, and stays inside the picture. */
  caption(text, point) {
    const { height, padding } = CAPTION;
    const width = ruler.measureText(text).width + 2 * padding;
    const [left, bottom] = this.pixels(point);
    const x = Math.max(0, Math.min(left - 1, this.size[0] - width));
    const y = Math.max(0, bottom - height);
    return svg(
      "g.caption",
      {},
      svg("rect", { x, y, width, height, rx: 3 }),
      svg("text", { x: x + padding, y: y + height - padding }, text),
    );
  }

  /** A zone, line or mask. A line's arrow points forward. */
  shape({ section, name, shape: { points } }) {
    const top = points.reduce((best, point) => (point[1] < best[1] ? point : best), points[0]);
    return svg(
      `g.shape.${section}`,
      { colour: shapeColour(section) },
      svg("polygon", { points: this.path(points) }),
      section === "lines" && points.length === 2 && this.arrow(points),
      Boolean(name && top) && this.caption(name, top),
    );
  }

  arrow(ends) {
    const [[ax, ay], [bx, by]] = ends.map((end) => this.pixels(end));
    const degrees = (Math.atan2(by - ay, bx - ax) * 180) / Math.PI;
    const transform = `translate(${(ax + bx) / 2} ${(ay + by) / 2}) rotate(${degrees})`;
    return svg("path.arrow", { d: `M0 0v${ARROW}m-6-7l6 7 6-7`, transform });
  }
}
