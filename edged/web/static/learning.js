// Learning: the live model, how the versions compare, and what was learned without being told.

import { command, newest, onStatus } from "./api.js";
import { confirm, tell } from "./dialogs.js";
import { button, empty, figure, fill, h, onChange, panel, svg, table } from "./dom.js";
import { moment, percent, plural, sentence, tag } from "./format.js";
import { loadLabels } from "./labelling.js";
import { plot } from "./plot.js";
import { TrackList } from "./tracks.js";

const VERSIONS_SHOWN = 30;
const STAGES = {
  describing: "Reading crops",
  learning: "Learning from unlabelled tracks",
  checking: "Checking on your labels",
};

const sum = (counts) => Object.values(counts ?? {}).reduce((total, count) => total + count, 0);

/** The run under way, or how the last one failed. */
function course(training, event) {
  if (!training) {
    return event?.type === "failed" && h("p.problem", {}, `The last run failed: ${event.error}`);
  }
  const { stage, done, total, round } = (event?.type === "progress" && event.progress) || {};
  const text = (STAGES[stage] ?? stage ?? "starting") + (round ? `, round ${round}` : "");
  const bar = h("progress", {
    "aria-label": "Learning",
    ...(total && { value: done, max: total }),
  });
  return [bar, h("p.muted", {}, sentence(text), total ? `: ${done} of ${total}` : "…")];
}

function summary(model) {
  if (!model) {
    const teach = h("a", { href: "#teach" }, "Label a few tracks");
    return empty("No model is live", teach, ", and edged learns by itself a few seconds later.");
  }
  const { report } = model;
  const row = ([name, size]) => [
    tag(name),
    size,
    report.added?.[name] ?? 0,
    percent(report.per_class?.[name]?.accuracy),
  ];
  const classes = Object.entries(report.classes ?? {});
  const origin = report.adopted_from ? `Adopted from ${report.adopted_from}` : "Trained";
  return [
    h(
      "dl.figures",
      {},
      figure("Version", `v${model.version}`),
      figure("Accuracy", percent(report.accuracy)),
      figure("Added by itself", plural(sum(report.added), "track")),
    ),
    classes.length > 0 && table(["Class", "Yours", "Added", "Accuracy"], classes.map(row)),
    h("p.muted.small", {}, `${origin} ${moment(model.made)}. ${sentence(report.note ?? "")}`),
  ];
}

function accuracyPlot(models) {
  const known = models
    .map((model, column) => ({ ...model, column, accuracy: model.report.accuracy }))
    .filter((model) => Number.isFinite(model.accuracy));
  if (!known.length) {
    const advice = "It is measured on tracks that you labelled. Label a few of each class.";
    return empty("No accuracy yet", advice);
  }
  const draw = ({ x, y }) => [
    svg("polyline.curve", { points: known.map((it) => [x(it.column), y(it.accuracy)]).join(" ") }),
    known.map(({ column, accuracy, live, version }) =>
      svg(
        live ? "circle.dot.live" : "circle.dot",
        { cx: x(column), cy: y(accuracy), r: live ? 6 : 4 },
        svg("title", {}, `v${version}: ${percent(accuracy)}`),
      ),
    ),
  ];
  const ticks = models.map((model) => `v${model.version}`);
  const meaning = "Accuracy by model version";
  return plot({ meaning, ticks, top: 1, step: 0.25, format: percent, draw });
}

export async function learning(root, signal) {
  const nothing = () =>
    empty("Nothing yet", "Tracks that a run is sure of join the training set, and show up here.");
  const added = new TrackList(signal, () => ({ kind: "added", order: "teach" }), nothing);
  const getModels = newest("models", signal);
  const [progress, model, history] = [h("div.stack"), h("div.stack"), h("div")];
  const showCourse = onChange((...state) => fill(progress, course(...state)));

  async function retrain() {
    await command("retrain");
    showCourse(true, null);
  }
  async function rollBack() {
    const consequence = "The model before this one goes live, until you label or retrain again.";
    if (!(await confirm("Roll back?", consequence, "Roll back"))) return;
    const { model } = await command("rollback");
    tell(model ? `v${model} is live again.` : "No model is live now.");
  }
  const back = button("Roll back", rollBack, "", { disabled: true });
  async function load() {
    // A correction starts a run, and its end must not move the cards that are being corrected.
    const correcting = added.cards.some((card) => card.track.user_label);
    const requests = [getModels(), loadLabels(), correcting || added.load(added.offset)];
    const [{ models }] = await Promise.all(requests);
    const live = models.find((each) => each.live);
    back.disabled = !live;
    fill(model, summary(live));
    fill(history, accuracyPlot(models.slice(-VERSIONS_SHOWN)));
  }

  const actions = h("div.row", {}, back, button("Retrain", retrain, ".primary"));
  const advice =
    "edged trained on these without being told. Tap the right label on any that is wrong.";
  fill(
    root,
    panel("Model", actions, progress, model),
    panel("Accuracy by version", null, history),
    h(
      "section.stack.across",
      {},
      h("h2", {}, "Added by itself"),
      h("p.muted", {}, advice),
      added.element,
    ),
  );
  const reload = onChange(load);
  onStatus(signal, ({ health, learning: event }) => {
    // A run's own events come up to a second before health says so.
    showCourse(health.training || ["started", "progress"].includes(event?.type), event);
    if (!health.training || !model.firstChild) reload(health.model, health.training, event?.seq);
  });
}
