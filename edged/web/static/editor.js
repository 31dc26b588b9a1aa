// Edits one shape's points on the picture: tap to add one, drag to move it.

import { svg } from "./dom.js";
import { shapeColour } from "./picture.js";

const REACH = 22; // pixels by which a finger may miss a handle
const MAX_POINTS = 200;

const between = (a, b) => a.map((value, axis) => Number(((value + b[axis]) / 2).toFixed(3)));

export class Editor {
  /** `changed()` is called whenever the points are. */
  constructor(picture, changed) {
    Object.assign(this, { picture, changed, draft: null, held: null, chosen: null });
    const on = (type, listener) => picture.element.addEventListener(type, listener);
    on("pointerdown", (event) => this.draft && this.grab(event));
    on("pointermove", (event) => this.held !== null && this.drag(event));
    on("lostpointercapture", () => (this.held = null));
  }

  /** `draft` has `section`, `name` and `shape`, and is changed in place. Null ends the editing. */
  edit(draft) {
    Object.assign(this, { draft, held: null, chosen: null });
    this.picture.element.classList.toggle("editing", Boolean(draft));
    this.picture.redraw();
  }

  get points() {
    return this.draft.shape.points;
  }

  get complete() {
    return this.points.length >= (this.draft.section === "lines" ? 2 : 3);
  }

  get full() {
    return this.points.length >= (this.draft.section === "lines" ? 2 : MAX_POINTS);
  }

  /** The middle of each edge, from which a new corner can be pulled. */
  get middles() {
    if (this.full || !this.complete) return [];
    return this.points.map((point, index) => between(this.points.at(index - 1), point));
  }

  nearest(points, place) {
    const distance = ([x, y]) => Math.hypot(...this.picture.pixels([x - place[0], y - place[1]]));
    const distances = points.map(distance);
    const least = Math.min(...distances);
    return least < REACH ? distances.indexOf(least) : null;
  }

  grab(event) {
    const place = this.picture.place(event);
    this.held = this.nearest(this.points, place);
    if (this.held === null && !this.full) {
      this.held = this.nearest(this.middles, place) ?? this.points.length;
      this.points.splice(this.held, 0, place);
    }
    this.chosen = this.held;
    this.picture.element.setPointerCapture(event.pointerId);
    this.update();
  }

  drag(event) {
    this.points[this.held] = this.picture.place(event);
    this.update();
  }

  /** Removes the point that was touched last, or else the last one. */
  removePoint() {
    this.points.splice(this.chosen ?? -1, 1);
    this.chosen = null;
    this.update();
  }

  flip() {
    this.points.reverse();
    this.chosen = null;
    this.update();
  }

  update() {
    this.picture.redraw();
    this.changed();
  }

  draw() {
    const handle = (selector, point, r) => {
      const [cx, cy] = this.picture.pixels(point);
      return svg(selector, { cx, cy, r });
    };
    const corner = (point, index) =>
      handle(index === this.chosen ? "circle.chosen" : "circle", point, 7);
    return [
      this.picture.shape({ ...this.draft, name: null }),
      svg(
        "g.handles",
        { colour: shapeColour(this.draft.section) },
        this.middles.map((point) => handle("circle.middle", point, 4)),
        this.points.map(corner),
      ),
    ];
  }
}
