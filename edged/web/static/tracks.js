// A stored track as a card, and pages of such cards.

import { command, get, newest } from "./api.js";
import { ask, askName, confirm, tell } from "./dialogs.js";
import { button, fill, h, iconButton, onChange } from "./dom.js";
import { colourOf, duration, moment, percent, plural, tag } from "./format.js";
import { changes, deleteTrack, label, labels, loadLabels } from "./labelling.js";

const PAGE = 24;
const KEYS = 9;

const classNames = () => labels.classes.map(([name]) => name).filter((name) => name !== "junk");

/** The classes that have the keys 1 to 9: the largest, in the order of the alphabet. */
export function keyedClasses() {
  const sizes = new Map(labels.classes);
  const largest = classNames().sort((a, b) => sizes.get(b) - sizes.get(a));
  return largest.slice(0, KEYS).sort((a, b) => a.localeCompare(b));
}

/** The label that a track goes by, and who says so. */
function opinion(track) {
  if (track.user_label) return [track.user_label, "your label"];
  if (track.added) return [track.guess_label, "added by itself"];
  if (track.learned_label) return [track.seen_label, `learned, ${percent(track.learned_score)}`];
  if (track.pretrained_score) {
    return [track.seen_label, `pretrained, ${percent(track.pretrained_score)}`];
  }
  return [track.seen_label, track.guess_label ? `perhaps ${track.guess_label}` : ""];
}

export class Card {
  constructor(track, signal) {
    this.track = track;
    this.title = h("span.grows");
    this.chips = h("div.chips");
    const crops = track.crops.map((src) => h("img", { src, alt: "" }));
    const when = track.started ? [moment(track.started), duration(track.duration)] : ["imported"];
    const facts = [`#${track.id}`, ...when, track.name].filter(Boolean).join(" · ");
    const more = iconButton("more", "More", () => this.menu());
    this.element = h(
      "article.card",
      { tabindex: -1, "aria-label": `Track ${track.id}` },
      h("div.strip", {}, crops),
      h("div.row", {}, h("div.grows", {}, this.title, h("p.muted.small", {}, facts)), more),
      this.chips,
    );
    // Buttons that are replaced between a press and its release lose the click.
    const draw = onChange(() => this.draw());
    const refresh = () => draw(track.user_label, track.added, keyedClasses());
    const hear = (type, listener) => changes.addEventListener(type, listener, { signal });
    hear("classes", refresh);
    hear("labelled", ({ ids, label }) => {
      if (ids.includes(track.id)) Object.assign(track, { user_label: label, added: false });
      refresh();
    });
    hear("deleted", ({ id }) => id === track.id && this.element.remove());
    refresh();
  }

  draw() {
    const { track } = this;
    const [shown, source] = opinion(track);
    const keyed = keyedClasses();
    const names = new Set([...keyed, shown, track.guess_label, "junk"]);
    const chip = (name) => {
      const key = name === "junk" ? 0 : keyed.indexOf(name) + 1 || null;
      const given = name === track.user_label;
      const text = [key !== null && h("kbd", { "aria-hidden": "true" }, key), h("bdi", {}, name)];
      const attributes = { "aria-pressed": String(given), colour: colourOf(name) };
      return button(text, () => label(track, given ? null : name), ".chip", attributes);
    };
    const hadFocus = this.chips.contains(document.activeElement);
    this.element.classList.toggle("labelled", Boolean(track.user_label));
    fill(this.title, tag(shown), " ", h("span.muted.small", {}, source));
    fill(
      this.chips,
      [...names].filter((name) => name && name !== "unknown").map(chip),
      button(keyed.length ? "+ Other" : "+ Name it", () => this.name(), ".chip.new"),
    );
    if (hadFocus) this.element.focus({ preventScroll: true });
  }

  async name() {
    const advice = "A new name makes a new class. A few tracks of each are enough to start.";
    const name = await askName("What is this?", { verb: "Label", advice, choices: classNames() });
    if (name) await label(this.track, name);
  }

  async follow() {
    const advice = "edged learns this very object, and gives it this name whenever it is in view.";
    const name = await askName("Follow this one", { verb: "Follow", advice });
    if (!name) return;
    tell(`Learning what ${name} looks like…`);
    await command("recall", { name, track: this.track.id });
    tell(`edged follows ${name}.`);
  }

  async delete() {
    const consequence = "Its crops are deleted for good, and the next model is trained without it.";
    if (await confirm(`Delete track #${this.track.id}?`, consequence, "Delete")) {
      await deleteTrack(this.track.id);
    }
  }

  actions(choose = (action) => action()) {
    return h(
      "div.row.wraps",
      {},
      button("Follow this one", () => choose(() => this.follow())),
      button("Delete track", () => choose(() => this.delete()), ".danger"),
    );
  }

  async menu() {
    const action = await ask(`Track #${this.track.id}`, (close) => this.actions(close));
    await action?.();
  }
}

/** One track in a dialog, which closes once something has been done with it. */
export async function openTrack(id) {
  const [{ tracks }] = await Promise.all([get("tracks", { track: id }), loadLabels()]);
  if (!tracks.length) throw new Error(`no picture of track ${id} is stored`);
  const open = new AbortController();
  const card = new Card(tracks[0], open.signal);
  const action = await ask(`Track #${id}`, (close) => {
    changes.addEventListener("labelled", () => close(null), { signal: open.signal });
    return [card.element, card.actions(close)];
  });
  open.abort();
  await action?.();
}

export class TrackList {
  /** `selection()` gives the query, and `nothing()` what is shown when no track matches. */
  constructor(signal, selection, nothing) {
    Object.assign(this, { selection, nothing, cards: [], offset: 0 });
    this.element = h("div.stack");
    this.get = newest("tracks", signal);
    signal.addEventListener("abort", () => this.shown?.abort());
  }

  async load(offset = 0) {
    const { tracks, total } = await this.get({ ...this.selection(), offset, limit: PAGE });
    if (offset && !tracks.length) return this.load(Math.max(0, Math.min(offset, total) - PAGE));
    this.shown?.abort();
    this.shown = new AbortController();
    this.offset = offset;
    this.cards = tracks.map((track) => new Card(track, this.shown.signal));
    const grid = h(
      "div.cards",
      {},
      this.cards.map((card) => card.element),
    );
    fill(this.element, total ? [grid, this.pager(total)] : this.nothing());
  }

  /** Whether a card still matches. Those that do not have made room, and the next page moves up. */
  matches({ track, element }) {
    const { kind, label } = this.selection();
    const ofKind = kind === "all" || (kind === "labelled") === Boolean(track.user_label);
    return element.isConnected && ofKind && (!label || opinion(track)[0] === label);
  }

  pager(total) {
    const { offset, cards } = this;
    const turn = async (to) => {
      await this.load(to);
      this.element.scrollIntoView();
    };
    const back = () => turn(Math.max(0, offset - PAGE));
    const next = () => turn(offset + cards.filter((card) => this.matches(card)).length);
    const last = offset + cards.length;
    return h(
      "div.row.pager",
      {},
      iconButton("back", "Previous page", back, { disabled: !offset }),
      h("span.muted", {}, `${offset + 1}–${last} of ${plural(total, "track")}`),
      iconButton("next", "Next page", next, { disabled: last >= total }),
    );
  }
}
