// Chart.js in the reports' style.

// Okabe and Ito's colours, which stay apart for colour-blind readers, and then four of Paul Tol's.
const palette = [
  ...["#0072b2", "#e69f00", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#b8a800", "#333333"],
  ...["#882255", "#332288", "#44aa99", "#117733"],
];
const [grey, ink] = ["#9aa3af", "#1c2430"];
const colour = (i) => palette[i % palette.length];
/** These have one colour wherever they appear. */
const ownColours = {
  read: colour(0),
  write: colour(1),
  program: colour(1),
  erase: colour(2),
  idle: "#dde2e9",
  idle_poll: grey,
};

/** A colour for each name: its own, or else the next that none of those has. */
function coloursOf(names, own = ownColours) {
  const free = palette.filter((each) => !names.some((name) => own[name] === each));
  let used = 0;
  return names.map((name) => (Object.hasOwn(own, name) ? own[name] : free[used++ % free.length]));
}

const inColour = (c) => ({ backgroundColor: c, borderColor: c });

Chart.defaults.animation = false;
Chart.defaults.devicePixelRatio = 2; // Sharp on paper and in a saved image.
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = "#5d6878";
Chart.defaults.borderColor = "#eceff3";
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.elements.line.borderWidth = 2;
// With segments, a line is drawn on the canvas and not in a Path2D, which svg.js could not read.
Chart.defaults.datasets.line.segment = Chart.defaults.datasets.scatter.segment = {};
Chart.defaults.datasets.bar.maxBarThickness = 44;
Chart.defaults.plugins.legend.position = "bottom";
Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 12, boxHeight: 12 });

/**
 * A card with a chart that can be saved. `numbers` gives the rows of its CSV, and `names` tell its files from
 * others'. `about` is what the page says of it elsewhere, for its image. If there is nothing to draw,
 * `whyEmpty` stands in its place.
 */
function chartCard(
  { title, caption, finding, about = [], names = [title], config, numbers, whyEmpty, height },
  ...below
) {
  const head = el("h3", {}, title, caption && el("small", {}, caption));
  if (whyEmpty) return card("", el("figure", {}, head, el("p", { className: "empty" }, whyEmpty)));
  const canvas = el("canvas", { role: "img", ariaLabel: title });
  // Once the caller has put it in the page, where it has a size.
  queueMicrotask(() => new Chart(canvas, config));
  const image = (saver) => () => {
    const chart = Chart.getChart(canvas);
    saver(names, chart, sheetFor(chart, title, [caption, finding, ...about, provenance.text]));
  };
  const save = saveButtons({
    PNG: image(savePng),
    SVG: image(saveSvg),
    CSV: () => saveNumbers(names, numbers()),
  });
  const holder = el("div", { className: "chart" }, canvas);
  if (height) holder.style.height = `${height}px`;
  return card("", el("figure", {}, save, head, holder, findingText(finding)), ...below);
}

const findingText = (text) => text && el("p", { className: "finding" }, typeset(text));

/** Replaces what `holder` shows, and frees the charts that it had. */
function refill(holder, ...children) {
  holder.querySelectorAll("canvas").forEach((canvas) => Chart.getChart(canvas)?.destroy());
  holder.replaceChildren(...children.flat());
}

/** The ticks' labels, with as many digits as tell them apart. */
function distinctLabels(ticks, unit, extra = 0) {
  const labels = ticks.map(({ value }) => formats(extra)[unit](value).replace(/\.0+%/, "%"));
  return new Set(labels).size === labels.length || extra > 12
    ? labels
    : distinctLabels(ticks, unit, extra + 1);
}

function axis(title, unit, more = {}, moreOfTicks = {}) {
  const callback = (_, i, ticks) => distinctLabels(ticks, unit)[i];
  const ticks = { maxTicksLimit: 8, maxRotation: 0, callback, ...moreOfTicks };
  return { type: "linear", title: { display: true, text: title }, ticks, ...more };
}

const tooltip = (label, more = {}) => ({ callbacks: { label, ...more } });

/** Whiskers for the data sets that have `means` and `margins`. */
const errorBars = {
  id: "errorBars",
  afterDatasetsDraw(drawn) {
    const { ctx, scales, chartArea } = drawn;
    const pixel = (value) =>
      Math.min(chartArea.bottom, Math.max(chartArea.top, scales.y.getPixelForValue(value)));
    ctx.save();
    ctx.fillStyle = ink;
    for (const { index, data: marks } of drawn.getSortedVisibleDatasetMetas()) {
      const set = drawn.data.datasets[index];
      marks.forEach(({ x }, i) => {
        if (!set.margins[i]) return;
        const [low, high] = [-1, 1].map((side) => pixel(set.means[i] + side * set.margins[i]));
        ctx.fillRect(x - 0.5, high, 1, low - high);
        for (const end of [low, high]) ctx.fillRect(x - 3, end - 0.5, 6, 1);
      });
    }
    ctx.restore();
  },
};

/** A card of bars for `rows`, which maps a name to its parts. Each bar shows its parts' shares of their sum. */
function shareBars(title, rows, unit) {
  const all = Object.values(rows);
  const sum = (parts) => Object.values(parts).reduce((a, b) => a + b, 0);
  const share = (parts, name) => (parts[name] ? parts[name] / sum(parts) : 0);
  const colours = coloursOf(Object.keys(all[0]));
  const datasets = Object.keys(all[0])
    .map((name, i) => ({
      label: spaced(name),
      data: all.map((parts) => share(parts, name)),
      values: all.map((parts) => parts[name]),
      ...inColour(colours[i]),
    }))
    .filter((set) => set.data.some((value) => value > 0));
  const describe = ({ dataset, dataIndex }) => `${dataset.label}: ${format[unit](dataset.values[dataIndex])}`;
  const options = {
    indexAxis: "y",
    scales: {
      x: axis("share", "share", { stacked: true, max: 1 }),
      y: { stacked: true, grid: { display: false } },
    },
    plugins: { tooltip: tooltip(describe) },
  };
  const names = Object.keys(rows);
  return chartCard(
    {
      title,
      config: { type: "bar", data: { labels: names, datasets }, options },
      numbers: () => [
        ["part", ...names.map((name) => withUnit(name, unit))],
        ...datasets.map((set) => [set.label, ...set.values]),
      ],
      whyEmpty: datasets.every(({ label }) => label === "idle") && "There was no work to divide.",
      height: 120 + 36 * all.length,
    },
    table(
      ["", ...names],
      datasets.map((set) => [set.label, ...set.values.map(format[unit])]),
    ),
  );
}
