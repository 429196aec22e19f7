// Chart.js in the reports' style.

// Okabe and Ito's colours, which stay apart for colour-blind readers.
const palette = ["#0072b2", "#e69f00", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#b8a800", "#333333"];
const grey = "#9aa3af";
const colour = (i) => palette[i % palette.length];
const inColour = (c) => ({ backgroundColor: c, borderColor: c });

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = "#5d6878";
Chart.defaults.borderColor = "#eceff3";
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.elements.line.borderWidth = 2;
Chart.defaults.datasets.bar.maxBarThickness = 44;
Chart.defaults.plugins.legend.position = "bottom";
Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 12, boxHeight: 12 });

/** A chart that is drawn once the caller has put it in the page, where it has a size. */
function chart(description, config) {
  const canvas = el("canvas", { role: "img", ariaLabel: description });
  queueMicrotask(() => new Chart(canvas, config));
  return el("div", { className: "chart" }, canvas);
}

/** Replaces what `holder` shows, and frees the charts that it had. */
function refill(holder, ...children) {
  holder.querySelectorAll("canvas").forEach((canvas) => Chart.getChart(canvas)?.destroy());
  holder.replaceChildren(...children.flat());
}

function axis(title, text, more = {}) {
  const ticks = { maxTicksLimit: 8, maxRotation: 0, callback: (value) => text(value).replace(".0%", "%") };
  return { type: "linear", title: { display: Boolean(title), text: title }, ticks, ...more };
}

const tooltip = (label, more = {}) => ({ callbacks: { label, ...more } });

/** Whiskers for the data sets that have `margins`. */
const errorBars = {
  id: "errorBars",
  afterDatasetsDraw(drawn) {
    const { ctx, scales, chartArea } = drawn;
    const pixel = (value) =>
      Math.min(chartArea.bottom, Math.max(chartArea.top, scales.y.getPixelForValue(value)));
    ctx.save();
    ctx.strokeStyle = "#1c2430";
    ctx.lineWidth = 1;
    for (const { index, data: marks } of drawn.getSortedVisibleDatasetMetas()) {
      const set = drawn.data.datasets[index];
      marks.forEach(({ x }, i) => {
        if (!set.margins[i]) return;
        const [low, high] = [-1, 1].map((side) => pixel(set.data[i] + side * set.margins[i]));
        ctx.stroke(new Path2D(`M${x - 3} ${low} h6 m-3 0 V${high} m-3 0 h6`));
      });
    }
    ctx.restore();
  },
};

/** Bars for `rows`, which maps a name to its parts. Each bar shows its parts' shares of their sum. */
function shareBars(description, rows, text, colours = {}) {
  const all = Object.values(rows);
  const sum = (parts) => Object.values(parts).reduce((a, b) => a + b, 0);
  const share = (parts, name) => (parts[name] ? parts[name] / sum(parts) : 0);
  const datasets = Object.keys(all[0])
    .map((name, i) => ({
      label: spaced(name),
      data: all.map((parts) => share(parts, name)),
      texts: all.map((parts) => text(parts[name] ?? 0)),
      ...inColour(colours[name] ?? colour(i)),
    }))
    .filter((set) => set.data.some((value) => value > 0));
  const holder = chart(description, {
    type: "bar",
    data: { labels: Object.keys(rows), datasets },
    options: {
      indexAxis: "y",
      scales: {
        x: axis("", format.share, { stacked: true, max: 1 }),
        y: { stacked: true, grid: { display: false } },
      },
      plugins: { tooltip: tooltip((item) => `${item.dataset.label}: ${item.dataset.texts[item.dataIndex]}`) },
    },
  });
  holder.style.height = `${90 + 36 * all.length}px`;
  return [
    holder,
    table(
      ["", ...Object.keys(rows)],
      datasets.map((set) => [set.label, ...set.texts]),
    ),
  ];
}
