// Live: the picture with what is tracked in it, recent events, and health.

import { command, get, onStatus } from "./api.js";
import { confirm } from "./dialogs.js";
import { button, empty, figure, fill, h, onChange, panel, svg, toggle } from "./dom.js";
import { clock, colourOf, duration, percent, sentence, tag } from "./format.js";
import { Picture } from "./picture.js";
import { openTrack } from "./tracks.js";

const REACH = 30; // pixels by which a tap may miss a box
const ZONE_VERBS = { enter: "entered", exit: "left", loiter: "loiters in" };
const LEARNING = { started: "Learning began", done: "Learning is done", failed: "Learning failed" };

function drawTrack(picture, track) {
  const [x, y] = picture.pixels(track.box);
  const [width, height] = picture.pixels(track.box.slice(2));
  const score = track.source && track.source !== "user" ? ` ${percent(track.score)}` : "";
  const text = track.name ?? (track.source ? track.label + score : `#${track.id}`);
  return svg(
    track.stationary || track.label === "junk" ? "g.track.resting" : "g.track",
    { colour: colourOf(track.label) },
    svg("polyline", { points: picture.path(track.trail) }),
    svg("rect", { x, y, width, height, rx: 2 }),
    picture.caption(text, track.box),
  );
}

/** The track whose box is nearest to a tap, and of several under it the smallest. */
function tapped(picture, event) {
  const [x, y] = picture.place(event);
  const gap = (at, start, length) => Math.max(start - at, at - start - length, 0);
  const miss = ({ box: [left, top, width, height] }) =>
    Math.hypot(...picture.pixels([gap(x, left, width), gap(y, top, height)])) + width * height;
  const near = picture.latest.tracks.filter((track) => miss(track) < REACH);
  return near.sort((a, b) => miss(a) - miss(b))[0];
}

function story(event) {
  const name = (text) => h("bdi", {}, text);
  switch (event.topic) {
    case "tracks":
      return "appeared";
    case "classifications":
      return event.source === "user" ? "labelled by you" : `recognised, ${percent(event.score)}`;
    case "zones":
      return [`${ZONE_VERBS[event.type]} `, name(event.zone)];
    case "crossings":
      return ["crossed ", name(event.line), ` ${event.direction}`];
  }
}

function eventRow(event) {
  const time = h("time", {}, clock(new Date(event.time)));
  if (event.topic === "learning") {
    return h("a.item", { href: "#learning" }, h("span.grows", {}, LEARNING[event.type]), time);
  }
  const id = event.track ?? event.id;
  const text = h("span.grows", {}, tag(event.label), h("span.muted", {}, ` #${id} `), story(event));
  return button([text, time], () => openTrack(id), ".item");
}

function healthReport(health) {
  const plugins = Object.entries(health.plugins).map(([kind, name]) => `${kind} ${name}`);
  return [
    h(
      "dl.figures",
      {},
      figure("Frames a second", health.fps.toFixed(1)),
      figure("CPU, of one core", `${Math.round(health.cpu_percent)}%`),
      figure("Memory", `${Math.round(health.memory_mb)} MB`),
      figure("Dropped frames", health.dropped_frames.toLocaleString()),
      figure("Learned model", health.model ? `v${health.model}` : "none yet"),
      figure("Running for", duration(health.uptime)),
    ),
    h("p.muted.small", {}, [`edged ${health.version}`, ...plugins].join(" · ")),
  ];
}

async function unfollow(name) {
  const consequence = "What edged has learned of it is deleted.";
  if (await confirm(`Stop following ${name}?`, consequence, "Stop following")) {
    await command("unfollow", { name });
  }
}

function followed(names) {
  const row = (name) =>
    h(
      "div.row",
      {},
      h("bdi.grows", {}, name),
      button("Unfollow", () => unfollow(name)),
    );
  return names.length > 0 && panel("Followed", null, names.map(row));
}

export async function live(root, signal) {
  let shapes = [];
  const picture = new Picture(() => [
    shapes.map((shape) => picture.shape(shape)),
    picture.latest.tracks.map((track) => drawTrack(picture, track)),
  ]);
  picture.element.addEventListener("click", (event) => {
    const track = tapped(picture, event);
    if (track) return openTrack(track.id);
  });
  const [problems, pause, health, targets] = [h("div.stack"), h("span"), h("div.stack"), h("div")];
  const events = h("div.list.events");
  const controls = h(
    "div.row.controls",
    {},
    h("span.muted.grows", {}, "Tap a box to label or follow it."),
    toggle("Motion mask", false, (wanted) => (picture.wantsMask = wanted)),
    pause,
  );
  fill(
    root,
    h(
      "div.stack.wide",
      {},
      problems,
      h("section.panel.flush", {}, picture.element, controls),
      targets,
    ),
    h("div.stack.side", {}, panel("Recent events", null, events), panel("Health", null, health)),
  );

  const showEvents = onChange((recent) =>
    fill(events, recent.length ? recent.map(eventRow) : empty("Nothing has moved yet")),
  );
  const showHealth = onChange((report) => {
    const word = report.camera_state === "paused" ? "resume" : "pause";
    picture.explain(report.camera_state);
    fill(
      pause,
      button(sentence(word), () => command(word)),
    );
    fill(
      problems,
      report.problems.map((problem) => h("p.problem", {}, sentence(problem))),
    );
    fill(health, healthReport(report));
    fill(targets, followed(report.targets));
  });
  onStatus(signal, (status) => {
    // A list that moves under the pointer cannot be clicked.
    if (!(matchMedia("(hover: hover)").matches && events.matches(":hover"))) {
      showEvents(status.events);
    }
    showHealth(status.health);
  });
  picture.play(signal, 0, () => picture.redraw());
  ({ shapes } = await get("scene", {}, signal));
}
