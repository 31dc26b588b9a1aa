// Counts: crossings by label, line and hour, and how much of each hour was observed.

import { fetchView, newest, repeat } from "./api.js";
import { complain } from "./dialogs.js";
import { button, empty, fill, h, iconButton, onChange, panel, select, svg, table } from "./dom.js";
import { colourOf, dayName, dayOf, duration, midnight, percent, plural, tag } from "./format.js";
import { plot, roundStep } from "./plot.js";

const REFRESH_MS = 10000;
const SPANS = [
  ["1", "One day"],
  ["7", "7 days"],
  ["31", "31 days"],
];
const WAYS = [
  ["", "Both ways"],
  ["forward", "Forward"],
  ["backward", "Backward"],
];
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

const add = (map, key, count) => map.set(key, (map.get(key) ?? 0) + count);
const sum = (values) => [...values].reduce((total, value) => total + value, 0);

/** One column for each hour, or for each day, with its counts by label. */
function columnsOf(hours, daily) {
  const columns = new Map();
  for (const hour of hours) {
    const key = daily ? hour.start.slice(0, 10) : hour.start;
    const name = daily ? dayName(midnight(key)) : hour.start.slice(11, 16);
    if (!columns.has(key)) columns.set(key, { name, seconds: 0, observed: 0, counts: new Map() });
    const column = columns.get(key);
    column.seconds += hour.seconds;
    column.observed += hour.observed;
    for (const [, , label, count] of hour.counts) add(column.counts, label, count);
  }
  return [...columns.values()];
}

/** Bars stacked by label. Behind each, grey fills the share of its time that was not observed. */
function bars(columns, labels) {
  const most = Math.max(4, ...columns.map((column) => sum(column.counts.values())));
  const step = roundStep(most);
  const top = Math.ceil(most / step) * step;
  function bar({ name, seconds, observed, counts }, index, { x, y, pitch }) {
    const block = (selector, from, to, width, colour) =>
      svg(selector, { x: x(index) - width / 2, width, y: y(to), height: y(from) - y(to), colour });
    let stacked = 0;
    const present = labels.filter((label) => counts.has(label));
    const lines = present.map((label) => `${label}: ${counts.get(label)}`);
    return svg(
      "g",
      {},
      svg("title", {}, [name, ...lines, `observed for ${duration(observed)}`].join("\n")),
      seconds > 0 && block("rect.unobserved", (top * observed) / seconds, top, pitch),
      present.map((label) =>
        block("rect.bar", stacked, (stacked += counts.get(label)), 0.7 * pitch, colourOf(label)),
      ),
    );
  }
  return plot({
    meaning: "Crossings over time",
    ticks: columns.map((column) => column.name),
    top,
    step,
    format: (count) => count.toLocaleString([], { notation: "compact" }),
    draw: (scales) => columns.map((column, index) => bar(column, index, scales)),
  });
}

function totalsTable(rows) {
  const totals = new Map();
  for (const [line, direction, label, count] of rows) {
    const key = JSON.stringify([line, label]);
    if (!totals.has(key)) totals.set(key, { line, label, forward: 0, backward: 0 });
    totals.get(key)[direction] += count;
  }
  const total = (it) => it.forward + it.backward;
  const sorted = [...totals.values()].sort(
    (a, b) => a.line.localeCompare(b.line) || total(b) - total(a),
  );
  const row = (it) => [
    [tag(it.label), h("bdi.muted", {}, ` at ${it.line}`)],
    ...[it.forward, it.backward, total(it)].map((count) => count.toLocaleString()),
  ];
  return table(["Label and line", "Forward", "Backward", "Total"], sorted.map(row));
}

function report({ hours: all, lines }, { days, way, label }) {
  if (!lines.length) {
    const draw = h("a", { href: "#scene" }, "Draw a line");
    return h(
      "section.panel.across",
      {},
      empty("Nothing is counted yet", draw, " to count who crosses it."),
    );
  }
  const wanted = (row) => (!way || row[1] === way) && (!label || row[2] === label);
  const hours = all.map((hour) => ({ ...hour, counts: hour.counts.filter(wanted) }));
  const rows = hours.flatMap((hour) => hour.counts);
  const sizes = new Map();
  for (const [, , name, count] of rows) add(sizes, name, count);
  const labels = [...sizes.keys()].sort((a, b) => sizes.get(b) - sizes.get(a));
  const daily = days !== "1";
  const columns = columnsOf(hours, daily);
  const [observed, passed] = ["observed", "seconds"].map((key) => sum(hours.map((it) => it[key])));
  const row = (it) => [
    it.name,
    sum(it.counts.values()) || (it.observed ? 0 : "–"),
    it.observed.toLocaleString(),
    percent(it.observed / it.seconds),
  ];
  const names = [daily ? "Day" : "Hour", "Crossings", "Seconds observed", "Share"];
  const legend = h("div.legend", {}, labels.map(tag), h("span.tag.unobserved", {}, "not observed"));
  const note = h(
    "span.muted.small",
    {},
    `Observed ${duration(observed)} (${percent(observed / passed)}) · ${zone}`,
  );
  return [
    h(
      "div.across",
      {},
      panel(plural(sum(sizes.values()), "crossing"), note, bars(columns, labels), legend),
    ),
    panel("By label and line", null, rows.length ? totalsTable(rows) : empty("No crossings")),
    panel(
      daily ? "By day" : "By hour",
      null,
      table(
        names,
        columns
          .filter((it) => it.seconds)
          .reverse()
          .map(row),
      ),
    ),
  ];
}

export async function counts(root, signal) {
  const filters = { last: dayOf(new Date()), days: "1", line: "", way: "", label: "" };
  const period = () => ({ zone, last: filters.last, days: filters.days, line: filters.line });
  const getCounts = newest("counts", signal);
  const [bar, results] = [h("div.filters"), h("div.halves")];
  const set = (key) => (value) => {
    filters[key] = value;
    return load();
  };

  async function download() {
    const file = await (await fetchView("counts.csv", period())).blob();
    const href = URL.createObjectURL(file);
    h("a", { href, download: `edged-counts-${filters.last}.csv` }).click();
    URL.revokeObjectURL(href);
  }
  const day = h("input", {
    type: "date",
    "aria-label": "Last day",
    value: filters.last,
    onchange: () => day.value >= "1971" && set("last")(day.value),
  });
  const shift = (spans) => () => {
    day.value = dayOf(midnight(filters.last, spans * filters.days));
    return set("last")(day.value);
  };
  const pairs = (names, chosen) =>
    [...new Set([...names, chosen])].filter(Boolean).map((it) => [it, it]);
  const showBar = onChange((lines, labels) =>
    fill(
      bar,
      select("Period", SPANS, filters.days, set("days")),
      select("Line", [["", "All lines"], ...pairs(lines, filters.line)], filters.line, set("line")),
      select("Direction", WAYS, filters.way, set("way")),
      select(
        "Label",
        [["", "All labels"], ...pairs(labels, filters.label)],
        filters.label,
        set("label"),
      ),
    ),
  );
  async function load() {
    const counted = await getCounts(period());
    const labels = new Set(counted.hours.flatMap((hour) => hour.counts.map((row) => row[2])));
    showBar(counted.lines, [...labels].sort());
    fill(results, report(counted, filters));
  }

  const days = h(
    "div.row",
    {},
    iconButton("back", "Earlier", shift(-1)),
    day,
    iconButton("next", "Later", shift(1)),
  );
  fill(root, h("div.row.wraps.toolbar", {}, days, bar, button("Get CSV", download)), results);
  repeat(signal, REFRESH_MS, () => load().catch(complain));
}
