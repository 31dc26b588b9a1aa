// Giving labels and taking them back, and the offer of look-alikes that follows.

import { command, get } from "./api.js";
import { dismiss, keep, tell } from "./dialogs.js";
import { button, h } from "./dom.js";
import { plural, tag } from "./format.js";

const undoable = [];

/** Fires `labelled` with `ids` and `label`, `deleted` with `id`, and `classes`. */
export const changes = new EventTarget();
const announce = (type, fields) => changes.dispatchEvent(Object.assign(new Event(type), fields));

/** `classes` are pairs of name and size, and `seen` is every label that a track goes by. */
export const labels = { classes: [], seen: [] };

export async function loadLabels() {
  Object.assign(labels, await get("labels"));
  announce("classes");
}

async function give(ids, given) {
  const { label } = await command("label", { track: ids, label: given });
  announce("labelled", { ids, label });
  loadLabels();
  return label;
}

/** Says what was done, and offers to undo it. */
export function done(text, reverse) {
  undoable.push(reverse);
  return tell(text, button("Undo", undo));
}

export async function undo() {
  if (!undoable.length) return tell("There is nothing to undo.");
  await undoable.pop()();
  return tell("Undone.", undoable.length > 0 && button("Undo more", undo));
}

/** Gives one track a label, or with null takes it back. */
export async function label(track, given) {
  const before = track.user_label;
  const name = await give([track.id], given);
  const text = name ? [`#${track.id} is now `, tag(name)] : `#${track.id} has no label of yours.`;
  const note = done(text, () => give([track.id], before));
  if (!name) return;
  const { tracks } = await get("alike", { track: track.id });
  if (tracks.length && note.isConnected) {
    keep();
    note.append(offer(tracks, name));
  }
}

function offer(tracks, name) {
  const chosen = new Set(tracks.map((track) => track.id));
  const accept = button("", labelChosen, ".primary.accept");
  async function labelChosen() {
    const ids = [...chosen];
    dismiss();
    await give(ids, name);
    done([`${plural(ids.length, "more track")} labelled `, tag(name)], () => give(ids, null));
  }
  function count() {
    accept.textContent = `Label ${chosen.size} more`;
    accept.disabled = !chosen.size;
  }
  function choice({ id, crops }) {
    function flip(event) {
      if (!chosen.delete(id)) chosen.add(id);
      event.currentTarget.ariaPressed = chosen.has(id);
      count();
    }
    const picture = h("img", { src: crops[0], alt: `Track ${id}` });
    return button(picture, flip, ".alike", { "aria-pressed": "true" });
  }
  count();
  const advice = h("span.muted.grows", {}, "Look-alikes. Tap any to leave it out.");
  return h(
    "div.stack",
    {},
    h("div.alikes", {}, tracks.map(choice)),
    h("div.row", {}, advice, accept),
  );
}

export async function deleteTrack(id) {
  await command("forget", { track: id });
  announce("deleted", { id });
  tell(`#${id} is deleted.`);
  await loadLabels();
}
