// The designs that no other beats on both gain and cost.

/** Less x is better. More y is if `sign` is 1, and less if it is -1. */
function paretoFront(points, sign) {
  const front = [];
  for (const point of [...points].sort((a, b) => a.x - b.x || sign * (b.y - a.y))) {
    const last = front.at(-1);
    if (!last || sign * (point.y - last.y) > 0 || (point.y === last.y && point.x === last.x))
      front.push(point);
  }
  return front;
}

/** `gain` and `cost` each have the index of a `metric`, and the `load` under which it is taken. */
function paretoCards(gain, cost) {
  const valueOf = ({ metric, load }, design) => rows[load.rows[design]].values[metric][0];
  const points = gain.load.rows
    .map((row, design) => ({ x: valueOf(cost, design), y: valueOf(gain, design), row: rows[row] }))
    .filter(({ x, y }) => x !== null && y !== null);
  const rises = metrics[gain.metric].better === "higher";
  const front = paretoFront(points, rises ? 1 : -1);
  const onFront = new Set(front);
  const under = ({ metric, load }) => metrics[metric].title + (load.name && ` under ${load.name}`);
  const [ofGain, ofCost] = [gain, cost].map((side) => ({
    title: gain.load === cost.load ? metrics[side.metric].title : under(side),
    unit: metrics[side.metric].unit,
  }));
  const scope = gain.load === cost.load && gain.load.name ? `Under ${gain.load.name}. ` : "";
  const hollow = data.limited ? " A hollow design misses a limit." : "";
  const ticks = (side) => (points.every((point) => Number.isInteger(point[side])) ? { precision: 0 } : {});
  const scales = {
    x: axis(ofCost.title, ofCost.unit, {}, ticks("x")),
    y: axis(ofGain.title, ofGain.unit, {}, ticks("y")),
  };
  const varied = (items) => items.filter((_, i) => axes[i].values.length > 1 && !axes[i].condition);
  const names = varied(axes.map(({ name }) => name));
  const limits = (text) => (data.limited ? [text] : []);
  const head = [...names, ofGain.title, ofCost.title, ...limits("limits")];
  const cells = ({ row, x, y }) => [
    ...varied(labels(row)),
    format[ofGain.unit](y),
    format[ofCost.unit](x),
    ...limits(row.meets ? "met" : "–"),
  ];
  const dots = (label, list, hue, pointRadius) => ({
    label,
    data: list,
    pointRadius,
    ...inColour(hue),
    pointBackgroundColor: list.map(({ row }) => (row.meets ? hue : "#fff")),
  });
  const datasets = [
    { ...dots("on the front", front, colour(0), 5), showLine: true, stepped: "before" },
    dots(
      "beaten",
      points.filter((point) => !onFront.has(point)),
      grey,
      3,
    ),
  ];
  const describe = ({ raw }) => cells(raw).map((cell, i) => `${head[i]}: ${cell}`);
  const list = table(head, front.map(cells), names.length);
  list.style.maxHeight = "340px";
  const numbers = () => [
    [
      ...names,
      withUnit(under(gain), ofGain.unit),
      withUnit(under(cost), ofCost.unit),
      "on the front",
      ...limits("meets the limits"),
    ],
    ...points.map((at) => [...varied(labels(at.row)), at.y, at.x, onFront.has(at), ...limits(at.row.meets)]),
  ];
  const told = ({ row, x, y }) =>
    `${varied(labels(row))
      .map((label, i) => `${names[i]}=${label}`)
      .join(", ")} ` +
    `(${ofGain.title} ${format[ofGain.unit](y)}, ${ofCost.title} ${format[ofCost.unit](x)})`;
  const finding = () =>
    front[0].x === front.at(-1).x
      ? `No design beats ${told(front[0])}.`
      : `The front runs from ${told(front[0])} to ${told(front.at(-1))}.`;
  return cards(
    chartCard({
      title: `${ofGain.title} against ${ofCost.title}`,
      names: [`${under(gain)} against ${under(cost)}`],
      caption: `${scope}${rises ? "Up" : "Down"} and to the left is better.${hollow}`,
      finding: points.length > 0 && finding(),
      config: {
        type: "scatter",
        data: { datasets },
        options: { scales, plugins: { tooltip: tooltip(describe) } },
      },
      numbers,
      whyEmpty: points.length === 0 && `${absence(metrics[cost.metric])} Choose another cost.`,
    }),
    points.length > 0 && card(`On the front: ${front.length} of ${points.length} designs`, list),
  );
}

function pareto() {
  const { loads } = data;
  if (loads[0].rows.length === 1) return;
  // At a fixed rate all designs have the same throughput, so what the loads are judged by comes first.
  const judges = data.judges.filter(({ better }) => better).map(({ name }) => name);
  const gains = [...new Set([...judges, "iops", "mb_per_s"])].map(metricAt);
  const hardware = ["total_dies", "total_pins", "pins"].map(metricAt);
  const others = metrics.flatMap(({ better }, i) => (better === "lower" ? [i] : []));
  // The first is the default, and must set the designs apart.
  const differs = (i) =>
    i !== gains[0] && new Set(loads[0].rows.map((row) => rows[row].values[i][0])).size > 1;
  const costs = [...new Set([...hardware, metricAt("p99_99"), ...others])].sort(
    (a, b) => differs(b) - differs(a),
  );
  const titles = (choices) => choices.map((i) => metrics[i].title);
  const names = loads.map(({ name }) => name);
  const menus = [
    menu("Gain", titles(gains)),
    menu("Load", names),
    menu("Cost", titles(costs)),
    menu("Load of the cost", ["the same", ...names]),
  ];
  const draw = () => {
    const [gain, load, cost, other] = menus.map(({ select }) => select.selectedIndex);
    return paretoCards(
      { metric: gains[gain], load: loads[load] },
      { metric: costs[cost], load: loads[other - 1] ?? loads[load] },
    );
  };
  section(
    "Pareto front",
    "The designs that no other beats on both gain and cost.",
    controlled(loads.length > 1 ? menus : [menus[0], menus[2]], draw),
  );
}
