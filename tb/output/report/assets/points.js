// The table of all points, to sort and filter.

const rowsPerPage = 25;
const mostRowsOnPaper = 100;

/** Columns of names have the `choices` of their filter, and those of figures their `unit`. */
function pointColumns() {
  const named = (title, choices, text) => {
    const ranks = new Map(choices.map((choice, rank) => [choice, rank]));
    return { title, choices, text, key: (row) => ranks.get(text(row)) };
  };
  const found = (title, text) => named(title, [...new Set(rows.map(text))].sort(), text);
  const figure = (title, estimate, unit) => ({
    title,
    unit,
    key: (row) => estimate(row)[0],
    text: (row) => estimateText(estimate(row), unit),
  });
  const relative = ({ title }, i) =>
    figure(`${title}, of ${data.baseline}`, (row) => row.relative[i], "share");
  return [
    ...axes.map(({ name, values, order }, i) =>
      named(
        name,
        order.map((at) => values[at]),
        (row) => values[row.at[i]],
      ),
    ),
    ...(data.baseline ? data.judges.map(relative) : []),
    ...metrics.map(({ title, unit }, i) => figure(title, (row) => row.values[i], unit)),
    found("bottleneck", (row) => row.bottleneck),
    found("state", (row) => row.state),
    ...(data.limited ? [found("limits", (row) => (row.meets ? "met" : "missed"))] : []),
  ];
}

/** A figure as its column shows it, such as "1.5 ms", "98%" or "1,200", or with k or M. NaN if it is none. */
function typedFigure(text, unit) {
  const scales = {
    plain: { "": 1, k: 1e3, m: 1e6, g: 1e9 },
    share: { "%": 0.01 },
    time: { ns: 1e-3, us: 1, µs: 1, ms: 1e3, s: 1e6 },
    bytes: { b: 1, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30, tib: 2 ** 40 },
    capacity: { mb: 1e6, gb: 1e9, tb: 1e12, gib: 2 ** 30, tib: 2 ** 40 },
  };
  const [, number, name] =
    text
      .toLowerCase()
      .replaceAll(/,(?=\d{3}(?!\d))/g, "")
      .match(/^\s*([\d.]+)\s*(\S*)\s*$/) ?? [];
  return number * scales[unit][name];
}

/** Each filter has its `controls`, and `test()` gives what a row must pass. */
function nameFilter({ title, choices, key }) {
  const control = menu(title, ["all", ...choices]);
  const test =
    (chosen = control.select.selectedIndex) =>
    (row) =>
      chosen === 0 || key(row) === chosen - 1;
  return { controls: [control], test };
}

function figureFilter(columns) {
  const which = menu(
    "Figure",
    columns.map(({ title }) => title),
  );
  const relation = menu("is", ["at least", "at most"]);
  const input = remembered(el("input", { type: "text", name: "bound", ariaLabel: "bound" }));
  const examples = { plain: "500k", share: "95%", time: "1.5 ms", bytes: "2 GiB", capacity: "3.84 TB" };
  const test = () => {
    const { key, unit } = columns[which.select.selectedIndex];
    const bound = typedFigure(input.value, unit);
    const sign = relation.select.selectedIndex === 0 ? 1 : -1;
    input.placeholder = `as in ${examples[unit]}`;
    input.setCustomValidity(input.value && isNaN(bound) ? `Write it ${input.placeholder}.` : "");
    input.reportValidity();
    return (row) => isNaN(bound) || (key(row) !== null && sign * (key(row) - bound) >= 0);
  };
  return { controls: [el("span", {}, which, " ", relation, " ", input)], test };
}

function allPoints() {
  const columns = pointColumns();
  const filters = [
    ...columns.filter(({ choices }) => choices?.length > 1).map(nameFilter),
    figureFilter(columns.filter(({ unit }) => unit)),
  ];
  const holder = el("div", { className: "card", id: "points" });
  const command = el("tr");
  const texts = (row) => columns.map((column) => column.text(row));
  let [sorted, direction, page, chosen] = [null, 1, 0, null];

  const sortBy = (column) => {
    direction = column === sorted ? -direction : 1;
    sorted = column;
    draw(0);
    holder.querySelector("[aria-sort] button").focus({ preventScroll: true });
  };
  const order = (a, b) => {
    const [p, q] = [sorted.key(a), sorted.key(b)];
    return (p === null) - (q === null) || direction * (p - q);
  };
  const choose = (line, row) => {
    holder.querySelector(".chosen")?.classList.remove("chosen");
    line.classList.add("chosen");
    chosen = row;
    command.replaceChildren(el("td", { colSpan: columns.length, className: "text" }, repeat(row)));
    line.after(command);
  };

  function draw(to) {
    page = to;
    const kept = filters.reduce((left, filter) => left.filter(filter.test()), rows);
    if (sorted) kept.sort(order);
    const shown = kept.slice(page * rowsPerPage, (page + 1) * rowsPerPage);
    const last = page * rowsPerPage + shown.length;
    const extent = kept.length
      ? `Rows ${page * rowsPerPage + 1} to ${last} of ${format.plain(kept.length)}`
      : "No row";
    const head = columns.map((column) => el("button", { onclick: () => sortBy(column) }, column.title));
    const list = table(head, shown.map(texts), axes.length);
    const tooMany = kept.length > mostRowsOnPaper;
    list.whole = () => ({
      head: columns.map(({ title }) => title),
      rows: (tooMany ? shown : kept).map(texts),
      textColumns: axes.length,
      note: tooMany && `${extent}. results.csv has all of them.`,
    });
    head[columns.indexOf(sorted)]?.parentNode.setAttribute(
      "aria-sort",
      direction > 0 ? "ascending" : "descending",
    );
    list.querySelectorAll("tbody tr").forEach((line, i) => {
      Object.assign(line, { tabIndex: 0, onfocus: () => choose(line, shown[i]) });
      if (shown[i] === chosen) choose(line, chosen);
    });
    const turner = (name, by, disabled) =>
      kept.length > rowsPerPage && el("button", { disabled, onclick: () => draw(page + by) }, name);
    const pager = el(
      "div",
      { className: "controls pager" },
      turner("Previous", -1, page === 0),
      turner("Next", 1, last === kept.length),
      extent,
    );
    const place = holder.firstChild?.scrollLeft ?? 0;
    holder.replaceChildren(list, pager);
    list.scrollLeft = place;
  }

  draw(0);
  const controls = el(
    "div",
    { className: "controls", onchange: () => draw(0) },
    filters.flatMap((each) => each.controls),
  );
  section(
    "All points",
    "Click a heading to sort, and a row for the command that repeats it.",
    controls,
    holder,
  );
}
