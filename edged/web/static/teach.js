// Teach: stored tracks to label, and the classes that this makes.

import { command, onStatus } from "./api.js";
import { askName, confirm, tell } from "./dialogs.js";
import { button, empty, fill, h, onChange, panel, select } from "./dom.js";
import { midnight, plural, tag } from "./format.js";
import { changes, done, label, labels, loadLabels, undo } from "./labelling.js";
import { keyedClasses, TrackList } from "./tracks.js";

const KINDS = [
  ["unlabelled", "To label"],
  ["labelled", "Labelled by you"],
  ["added", "Added by itself"],
  ["all", "All tracks"],
];
const ORDERS = [
  ["teach", "Most useful"],
  ["newest", "Newest"],
];
const TIMES = [
  ["", "Any time"],
  ["1", "Last hour"],
  ["24", "Last 24 hours"],
  ["168", "Last 7 days"],
  ["day", "On a day…"],
];
const KEY_HELP = [
  ["1–9", "give that class"],
  ["0", "junk: not an object"],
  ["N", "another name"],
  ["A", "accept the look-alikes"],
  ["U", "undo"],
  ["← →", "choose a track"],
  ["Del", "delete the track"],
];

// They outlast the view, so that a look at another tab loses nothing.
const filters = { kind: "unlabelled", label: "", order: "teach", time: "", day: "" };

function selection() {
  const { kind, label, order, time, day } = filters;
  const span = {};
  if (time === "day" && day) {
    [span.since, span.until] = [midnight(day) / 1000, midnight(day, 1) / 1000];
  } else if (Number(time)) span.since = Date.now() / 1000 - time * 3600;
  return { kind, label, order, ...span };
}

function filterBar(reload) {
  const set = (key) => (value) => {
    filters[key] = value;
    day.hidden = filters.time !== "day";
    return reload();
  };
  const day = h("input", {
    type: "date",
    "aria-label": "Day",
    value: filters.day,
    hidden: filters.time !== "day",
    onchange: () => set("day")(day.value),
  });
  const names = [...new Set([...labels.seen, filters.label])].filter(Boolean);
  const choices = [["", "Any label"], ...names.map((name) => [name, name])];
  return [
    select("Show", KINDS, filters.kind, set("kind")),
    select("Label", choices, filters.label, set("label")),
    select("Time", TIMES, filters.time, set("time")),
    day,
    select("Order", ORDERS, filters.order, set("order")),
  ];
}

async function rename(name, reload) {
  const others = labels.classes.map(([each]) => each).filter((each) => each !== name);
  const advice = "Give the name of another class to merge the two.";
  const to = await askName(`Rename ${name}`, {
    verb: "Rename",
    advice,
    value: name,
    choices: others,
  });
  if (!to || to === name) return;
  const merges = [...others, "junk"].some((each) => each.toLowerCase() === to.toLowerCase());
  const consequence = "They become one class. This cannot be undone.";
  if (merges && !(await confirm(`Merge ${name} into ${to}?`, consequence, "Merge"))) return;
  async function apply(from, to) {
    const result = await command("rename", { label: from, to });
    if (filters.label === from) filters.label = result.label;
    await reload();
    return result;
  }
  const result = await apply(name, to);
  if (result.merged) tell(["Merged into ", tag(result.label)]);
  else done(["Renamed to ", tag(result.label)], () => apply(result.label, name));
}

async function deleteClass(name, size, reload) {
  const consequence = `This deletes its ${plural(size, "track")} too, and cannot be undone.`;
  if (!(await confirm(`Delete the class ${name}?`, consequence, "Delete"))) return;
  await command("forget", { label: name });
  if (filters.label === name) filters.label = "";
  await reload();
}

function classRows(reload) {
  if (!labels.classes.length) {
    const advice = "Name a track, and edged learns its like by itself. Call false alarms junk.";
    return h("p.muted", {}, advice);
  }
  const action = (verb, name, act) =>
    button(verb, act, ".quiet", { "aria-label": `${verb} ${name}` });
  return labels.classes.map(([name, size]) =>
    h(
      "div.item",
      {},
      h("span.grows", {}, tag(name), h("span.muted", {}, ` ${size}`)),
      action("Rename", name, () => rename(name, reload)),
      action("Delete", name, () => deleteClass(name, size, reload)),
    ),
  );
}

/** Keys act on the card that has the focus, or else on the first, unless that is out of sight. */
function press(event, list) {
  const typing = event.target.matches("input, select") || document.querySelector("dialog");
  const key = event.key.toLowerCase();
  if (typing || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  const cards = list.cards.filter((card) => card.element.isConnected);
  const focused = cards.findIndex((card) => card.element.contains(event.target));
  const inSight = cards.findIndex((card) => card.element.getBoundingClientRect().top > 0);
  const at = Math.max(focused, 0);
  const move = (step) => (cards[at + step] ?? cards[at]).element.focus();
  const give = (name) => {
    move(1);
    return label(cards[at].track, name);
  };
  const onCard = {
    ...Object.fromEntries(["junk", ...keyedClasses()].map((name, key) => [key, () => give(name)])),
    n: () => cards[at].name(),
    delete: () => cards[at].delete(),
    arrowleft: () => move(-1),
    arrowright: () => move(1),
  };
  const accept = () => document.querySelector(".accept")?.click();
  const action = { u: undo, z: undo, a: accept, ...(cards.length > 0 && onCard) }[key];
  if (action) {
    event.preventDefault();
    if (key in onCard && focused < 0 && inSight > 0) cards[inSight].element.focus();
    else action();
  }
}

export async function teach(root, signal) {
  const nothing = () =>
    empty(
      "No tracks here yet",
      "Whatever moves before the camera shows up here, if it fits the filters.",
    );
  const list = new TrackList(signal, selection, nothing);
  const [bar, classes] = [h("div.filters"), h("div.list")];
  const reload = () => Promise.all([loadLabels(), list.load()]);
  const keys = KEY_HELP.map(([key, meaning]) => [
    h("dt", {}, h("kbd", {}, key)),
    h("dd", {}, meaning),
  ]);
  const tools = h("div.row.top", {}, bar, button("Refresh", reload));
  fill(
    root,
    h("div.stack.wide", {}, tools, list.element),
    h(
      "div.stack.side",
      {},
      panel("Your classes", button("Undo", undo, ".quiet"), classes),
      h("div.for-keyboards", {}, panel("Keys", null, h("dl.keys", {}, keys))),
    ),
  );
  const showBar = onChange(() =>
    fill(
      bar,
      filterBar(() => list.load()),
    ),
  );
  const showClasses = onChange(() => fill(classes, classRows(reload)));
  const showLabels = () => (showBar(labels.seen, filters.label), showClasses(labels.classes));
  changes.addEventListener("classes", showLabels, { signal });
  addEventListener("keydown", (event) => press(event, list), { signal });
  await reload();
  // Cards never move by themselves, but the first track should not wait for Refresh.
  const lookAgain = onChange(() => list.cards.length || reload());
  onStatus(signal, (status) => lookAgain(status.events[0]));
}
