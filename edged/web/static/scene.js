// Scene: zones, lines and masks on the picture, the plugins, and all that as YAML.

import { command, get, onStatus } from "./api.js";
import { complain, confirm, dismiss, form, nameInput, tell } from "./dialogs.js";
import { button, fill, h, panel, select, toggle } from "./dom.js";
import { Editor } from "./editor.js";
import { sentence } from "./format.js";
import { labels, loadLabels } from "./labelling.js";
import { Picture, shapeColour } from "./picture.js";

const PICTURE_MS = 500;
const CATEGORIES = ["person", "vehicle", "animal", "unknown"];
const SECTIONS = {
  zones: {
    noun: "zone",
    advice: "Tap its corners, and drag to adjust. A track is in the zone when its feet are.",
    fresh: { categories: [], labels: [], loiter: 30 },
  },
  lines: {
    noun: "line",
    advice: "Tap its two ends, across the way that feet and wheels go. The arrow points forward.",
    fresh: { categories: [], labels: [] },
  },
  masks: {
    noun: "mask",
    advice: "Tap its corners, and drag to adjust. Motion inside it is ignored.",
    fresh: { privacy: false },
  },
};

const field = (text, ...content) => h("label.field", {}, h("span", {}, text), content);

/** Chips that put their name into a list, and take it out again. */
function choices(names, list) {
  function flip(event, name) {
    if (list.includes(name)) list.splice(list.indexOf(name), 1);
    else list.push(name);
    event.currentTarget.ariaPressed = list.includes(name);
  }
  return names.map((name) =>
    button(name, (event) => flip(event, name), ".chip", {
      "aria-pressed": `${list.includes(name)}`,
    }),
  );
}

function settings({ section, shape }) {
  if (section === "masks") {
    const text = "Private: also black it out, for good, in every picture and stored crop";
    return toggle(text, shape.privacy, (privacy) => (shape.privacy = privacy));
  }
  const offered = labels.seen.filter((name) => ![...CATEGORIES, "junk"].includes(name));
  const chips = [
    choices(CATEGORIES, shape.categories),
    choices([...new Set([...offered, ...shape.labels])], shape.labels),
  ];
  const oninput = (event) => (shape.loiter = event.target.valueAsNumber);
  const seconds = { type: "number", min: 0.1, step: "any", required: true, value: shape.loiter };
  return [
    h(
      "div.field",
      {},
      h("span", {}, "Only for these, if any is chosen"),
      h("div.chips", {}, chips),
    ),
    section === "zones" &&
      field("Loitering after, in seconds", h("input", { ...seconds, oninput })),
  ];
}

function pluginRow({ kind, use, running, choices }, reload) {
  async function choose(name) {
    chooser.disabled = true;
    tell(`Starting ${name}. The first time can take a minute.`);
    await command("use", { kind, name }).then(() => tell(`The ${kind} is ${name}.`), complain);
    await reload();
  }
  const text = (name) => (name === use && running !== use ? `${name} (${running} runs)` : name);
  const chooser = select(
    sentence(kind),
    choices.map(([name]) => [name, text(name)]),
    use,
    choose,
  );
  const summary = new Map(choices).get(running);
  return field(sentence(kind), chooser, h("small.muted", {}, summary));
}

function yamlPanel(text) {
  const area = h("textarea", { readonly: true, rows: 8, wrap: "off", "aria-label": "YAML" }, text);
  function copy() {
    area.select();
    // The newer clipboard API exists only on HTTPS and localhost.
    tell(document.execCommand("copy") ? "Copied." : "It is selected: copy it by hand.");
  }
  const advice =
    "Changes made here apply at once and last. To keep them in your config file, paste this.";
  const action = button("Copy", copy, "", { disabled: !text });
  return panel("As YAML", action, h("p.muted", {}, advice), Boolean(text) && area);
}

class Scene {
  constructor(signal) {
    this.signal = signal;
    this.shapes = [];
    this.picture = new Picture(() => [
      this.shapes.filter((it) => it !== this.original).map((it) => this.picture.shape(it)),
      this.editor.draft && this.editor.draw(),
    ]);
    this.editor = new Editor(this.picture, () => (this.submit.disabled = !this.editor.complete));
    [this.tools, this.work] = [h("div.row.controls"), h("div.work")];
    [this.plugins, this.yaml] = [h("div.fields"), h("div")];
  }

  async load() {
    const { shapes, plugins, yaml } = await get("scene", {}, this.signal);
    this.shapes = shapes;
    fill(
      this.plugins,
      plugins.map((plugin) => pluginRow(plugin, () => this.load())),
    );
    fill(this.yaml, yamlPanel(yaml));
    if (!this.editor.draft) this.browse();
  }

  taken(section, name) {
    return this.shapes.some(
      (it) => it !== this.original && it.section === section && it.name === name,
    );
  }

  browse() {
    this.original = null;
    this.editor.edit(null);
    const adder = ([section, { noun }]) => button(`+ ${sentence(noun)}`, () => this.add(section));
    const row = (it) => {
      const name = h("span.tag", { colour: shapeColour(it.section) }, h("bdi", {}, it.name));
      const noun = (it.shape.privacy ? "private " : "") + SECTIONS[it.section].noun;
      const text = [h("span.grows", {}, name), h("span.muted", {}, noun)];
      return button(text, () => this.edit(structuredClone(it), it), ".item");
    };
    const advice =
      "A zone tells who is in it, a line counts who crosses it, and a mask hides a region.";
    fill(this.tools, Object.entries(SECTIONS).map(adder));
    const content = this.shapes.length
      ? h("div.list", {}, this.shapes.map(row))
      : h("p.muted", {}, advice);
    fill(this.work, panel("Zones, lines and masks", null, content));
  }

  add(section) {
    const { noun, fresh } = SECTIONS[section];
    let number = 1;
    while (this.taken(section, `${noun} ${number}`)) number += 1;
    const shape = { points: [], ...structuredClone(fresh) };
    this.edit({ section, name: `${noun} ${number}`, shape }, null);
  }

  edit(draft, original) {
    const { editor } = this;
    const { noun, advice } = SECTIONS[draft.section];
    this.original = original;
    editor.edit(draft);
    this.submit = h("button.primary", { disabled: !editor.complete }, "Save");
    const name = nameInput({ value: draft.name, oninput: () => (draft.name = name.value.trim()) });
    const tool =
      draft.section === "lines"
        ? button("Flip", () => editor.flip())
        : button("Remove point", () => editor.removePoint());
    const buttons = h(
      "div.row",
      {},
      h("h2.grows", {}, `${original ? "Edit" : "New"} ${noun}`),
      button("Cancel", () => this.browse()),
      this.submit,
    );
    const remove = original && button(`Delete ${noun}`, () => this.delete(original), ".danger");
    const content = form(
      () => this.save(draft),
      buttons,
      field("Name", name),
      settings(draft),
      remove,
    );
    fill(this.tools, h("span.muted.small.grows", {}, advice), tool);
    fill(this.work, h("section.panel", {}, content));
    this.picture.element.scrollIntoView({ block: "nearest" });
  }

  async save(draft) {
    const { original } = this;
    if (this.taken(draft.section, draft.name)) {
      throw new Error(`there is a ${SECTIONS[draft.section].noun} named ${draft.name} already`);
    }
    const consequence = "Stored crops are blacked out there too. That cannot be undone.";
    if (draft.shape.privacy && !(await confirm("Black out this region?", consequence, "Black out")))
      return;
    await command("draw", draft);
    if (original && original.name !== draft.name)
      await command("draw", { ...original, shape: null });
    this.editor.edit(null);
    await this.load();
    tell(`Saved ${draft.name}. It applies now.`);
  }

  async delete(original) {
    await command("draw", { ...original, shape: null });
    this.editor.edit(null);
    await this.load();
    const restore = () =>
      command("draw", original)
        .then(dismiss)
        .then(() => this.load());
    tell(`Deleted ${original.name}.`, button("Undo", restore));
  }
}

export async function scene(root, signal) {
  const view = new Scene(signal);
  const { picture, tools, work, plugins, yaml } = view;
  fill(
    root,
    h("section.panel.flush", {}, picture.element, tools),
    work,
    panel("Plugins", null, plugins),
    yaml,
  );
  picture.play(signal, PICTURE_MS);
  onStatus(signal, ({ health }) => picture.explain(health.camera_state));
  await Promise.all([view.load(), loadLabels()]);
}
