// What the parts of a sweep's report share. The numbers come from tb/output/sweep/views/report_data.cpp.

const { axes, metrics, rows } = data;
const metricAt = (name) => metrics.findIndex((metric) => metric.name === name);
const labels = (row) => row.at.map((position, i) => axes[i].values[position]);

function estimateText([mean, margin], unit) {
  if (mean === null) return "–";
  return format[unit](mean) + (margin ? ` ± ${format[unit](margin)}` : "");
}

let controlsMade = 0;

/** After Back, a browser would restore a control only once the page is drawn. So the page keeps its value. */
function remembered(control) {
  const key = controlsMade++;
  control.autocomplete = "off";
  control.onchange = () => history.replaceState({ ...history.state, [key]: control.value }, "");
  if (history.state?.[key]) control.value = history.state[key];
  return control;
}

/** A labelled menu. Its `select` holds the choice. */
function menu(label, choices) {
  const options = choices.map((value) => el("option", { value }, value));
  const select = remembered(el("select", { name: label }, options));
  select.selectedIndex = Math.max(0, select.selectedIndex); // The sweep may have lost the remembered choice.
  return Object.assign(el("label", {}, `${label} `, select), { select });
}

/** Some controls, and below them what `draw` makes of their state. */
function controlled(controls, draw) {
  const holder = el("div");
  const redraw = () => refill(holder, draw());
  redraw();
  return [el("div", { className: "controls", onchange: redraw }, controls), holder];
}

/** Why no point has this metric. */
function absence({ title }) {
  const cause = /p99|median/.test(title) ? "too few requests for it" : "nothing to measure it by";
  return `No ${title} here: the runs had ${cause}${data.problems.length > 0 ? ", or failed" : ""}.`;
}

/** The command of a row, with what its run remarked on. */
function repeat(row) {
  const which = data.seeds > 1 ? `, with seed 1 of the ${data.seeds} that its figures are the mean of` : "";
  const point = labels(row).map((label, i) => `${axes[i].name}=${label}`);
  return el(
    "div",
    { className: "repeat" },
    el("p", {}, `To repeat ${point.join(", ") || "this point"}${which || " (seed 1)"}:`),
    el("pre", {}, words(row.command)),
    row.notes.map((note) => el("p", {}, `Note: ${note}`)),
  );
}
