// Paper cannot scroll or turn a table's pages, so for printing tables are unfolded and split.

const paper = { width: 640, characters: 105, chartHeight: 240 }; // For two charts on a sheet of A4 or Letter.

/** The table in parts that fit the paper, each with the columns of names. */
function paperTables({ head, rows, textColumns }) {
  const longestWord = (text) => Math.max(...text.split(" ").map((word) => word.length));
  const widths = (rows[0] ?? []).map((_, i) =>
    Math.min(30, 3 + rows.reduce((most, row) => Math.max(most, row[i].length), longestWord(head[i] ?? ""))),
  );
  const names = widths.map((_, i) => i).slice(0, textColumns);
  const parts = [[...names]];
  for (let i = textColumns; i < widths.length; ++i) {
    const used = parts.at(-1).reduce((sum, column) => sum + widths[column], widths[i]);
    if (used > paper.characters && parts.at(-1).length > textColumns) parts.push([...names]);
    parts.at(-1).push(i);
  }
  return parts.map((columns) => {
    const cells = (row) => row.filter((_, i) => columns.includes(i));
    return table(cells(head), rows.map(cells), textColumns).firstChild;
  });
}

addEventListener("beforeprint", () => {
  for (const scroller of document.querySelectorAll(".scroll")) {
    const command = scroller.querySelector(".repeat")?.cloneNode(true);
    const whole = scroller.whole();
    scroller.after(
      el("div", { className: "paper" }, paperTables(whole), whole.note && el("p", {}, whole.note), command),
    );
  }
  document.querySelectorAll("details:not([open])").forEach((details) => {
    details.open = details.openedForPaper = true;
  });
  Object.values(Chart.instances).forEach((drawn) =>
    drawn.resize(paper.width, Math.min(drawn.height, paper.chartHeight)),
  );
});

addEventListener("afterprint", () => {
  document.querySelectorAll(".paper").forEach((copy) => copy.remove());
  document.querySelectorAll("details").forEach((details) => {
    if (details.openedForPaper) details.open = details.openedForPaper = false;
  });
  Object.values(Chart.instances).forEach((drawn) => drawn.resize());
});
