// The report of a sweep, from top to bottom.

/** How many points have each verdict on their steady state. */
function states() {
  const counts = new Map();
  for (const { state } of rows) counts.set(state, (counts.get(state) ?? 0) + data.seeds);
  counts.delete("-"); // They failed.
  const parts = [...counts].map(([state, count]) => `${format.plain(count)} ${state}`);
  return parts.length > 0 ? ` Their state: ${parts.join(", ")}.` : "";
}

function overview() {
  const extent = axes.map(({ name, values }) => `${name} (${values.length})`);
  if (data.seeds > 1) extent.push(`seed (${data.seeds})`);
  const noise =
    data.seeds > 1 ? "Whiskers and ± are 95% confidence intervals." : "One seed, so no intervals.";
  heading(
    data.title || `A sweep of ${axes.map(({ name }) => name).join(", ") || "seeds"}`,
    [
      data.common && `At every point: ${data.common}.`,
      `${format.plain(rows.length * data.seeds)} points: ${extent.join(" × ")}. ${noise}${states()}`,
    ],
    data.about,
  );
  notices(data.problems, data.remarks);
}

function best() {
  if (data.choices.length === 0) return;
  const [head, ...body] = data.ranking;
  const designs =
    head &&
    table(
      head,
      body.map((row) => row.map(typeset)),
      axes.filter(({ condition }) => !condition).length,
    );
  const told = (choice) => [
    el("p", { className: "verdict" }, typeset(choice.verdict)),
    designs && card("The best designs first", designs),
    ...choice.rows.map((row) => repeat(rows[row])),
  ];
  section("The choice", "", data.choices.flatMap(told));
}

function glossary() {
  const list = (pairs) =>
    el(
      "dl",
      {},
      pairs.flatMap(([name, text]) => [el("dt", {}, name), el("dd", {}, text)]),
    );
  const ofAxes = axes.filter(({ about }) => about).map(({ name, about }) => [name, about]);
  const ofValues = axes.map(({ name, values }) => [name, meaningsOn(name, values)]);
  const ofStates = Object.entries(stateMeanings).filter(([name]) =>
    rows.some(({ state }) => state.includes(name)),
  );
  const entries = [["The axes", ofAxes], ...ofValues, ["state", ofStates]]
    .filter(([, pairs]) => pairs.length > 0)
    .map(([title, pairs]) => card(title, list(pairs)));
  if (entries.length > 0) section("What the names mean", "", cards(entries));
}

function byAxis() {
  const { views, figures } = data;
  // Along the workloads alone, it would only repeat the study's figures.
  const onlyWorkloads = axes.every(({ name, values }) => name === "workload" || values.length === 1);
  if (views[0].absolute.length === 0 || (figures.length > 0 && onlyWorkloads)) return;
  const metric = menu(
    "Metric",
    views.map(({ title }) => title),
  );
  const scale = menu("Scale", [`relative to ${data.baseline}`, "absolute"]);
  const draw = () => {
    const relative = data.baseline && scale.select.selectedIndex === 0;
    return cards(views[metric.select.selectedIndex][relative ? "relative" : "absolute"].flatMap(panelCards));
  };
  section("By each varied key", "", controlled([metric, data.baseline && scale], draw));
  // Beside a study's own figures, it is printed only once the reader has chosen something in it.
  const own = document.querySelector("section:last-child");
  own.classList.toggle("screen", figures.length > 0);
  own.onchange = () => own.classList.remove("screen");
}

overview();
best();
data.figures.forEach(figureSection);
byAxis();
pareto();
allPoints();
glossary();
section("To repeat this sweep", "", el("pre", {}, words(data.command)));
