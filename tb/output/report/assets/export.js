// A chart or a table as a file: an image that stands by itself, or its numbers.

/** `names` say what it holds. The page's title ends the file's name. */
function download(blob, names, extension) {
  const slug = (text) => text.replaceAll(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  const name = [...names, provenance.title].filter(Boolean).map(slug).join("_").slice(0, 200);
  const link = el("a", { href: URL.createObjectURL(blob), download: `${name}.${extension}` });
  link.click();
  URL.revokeObjectURL(link.href);
}

/** `savers` maps each kind of file to what saves it. */
const saveButtons = (savers) =>
  el(
    "div",
    { className: "save" },
    "Save",
    Object.entries(savers).map(([kind, onclick]) => el("button", { onclick }, kind)),
  );

/** A spreadsheet takes text that starts as a formula does for one, but not after a '. */
function csvField(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/^[=+\-@\t\r]/, "'$&");
  return /[,;"\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveNumbers(names, rows) {
  const text = rows.map((row) => `${row.map(csvField).join(",")}\n`).join("");
  download(new Blob([text], { type: "text/csv" }), names, "csv");
}

/** The lines of `text` in this font, broken between words or, if one is too long, within it. */
function wrapped(context, text, font, width) {
  context.font = font;
  const fits = (line) => context.measureText(line.trimEnd()).width <= width;
  const lines = [];
  for (const piece of text.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (lines.length > 0 && fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines;
}

/** A white sheet with a gap for a chart, under its title and over its captions. `paint` draws all else. */
function sheetFor(chart, title, captions) {
  const [margin, lineHeight] = [16, 20];
  const [bold, small] = ["600 15px", "12px"].map((size) => `${size} ${Chart.defaults.font.family}`);
  const context = el("canvas").getContext("2d");
  const above = wrapped(context, title, bold, chart.width);
  const below = captions.filter(Boolean).flatMap((caption) => wrapped(context, caption, small, chart.width));
  const top = margin + lineHeight * (above.length + 0.5);
  const [width, height] = [chart.width + 2 * margin, top + chart.height + lineHeight * below.length + margin];
  const write = (lines, font, fillStyle, from) => {
    Object.assign(context, { font, fillStyle, textBaseline: "bottom" });
    lines.forEach((line, i) => context.fillText(line, margin, from + lineHeight * (i + 1)));
  };
  const paint = () => {
    context.fillStyle = "#fff";
    context.fillRect(0, 0, width, height);
    write(above, bold, ink, margin);
    write(below, small, Chart.defaults.color, top + chart.height);
  };
  return { context, paint, width, height, left: margin, top };
}

function savePng(names, chart, { context, paint, width, height, left, top }) {
  const ratio = chart.currentDevicePixelRatio;
  Object.assign(context.canvas, { width: ratio * width, height: ratio * height });
  context.scale(ratio, ratio);
  paint();
  context.drawImage(chart.canvas, left, top, chart.width, chart.height);
  context.canvas.toBlob((blob) => download(blob, names, "png"));
}

function saveSvg(names, chart, { context, paint, width, height, left, top }) {
  const transform = `translate(${left} ${top}) scale(${1 / chart.currentDevicePixelRatio})`;
  const drawing = svgElement("g", { transform }, ...traced(chart.ctx, () => chart.draw()));
  chart.draw(); // Tracing left its canvas blank.
  const viewBox = `0 0 ${width} ${height}`;
  const image = svgElement("svg", { width, height, viewBox }, ...traced(context, paint), drawing);
  download(new Blob([new XMLSerializer().serializeToString(image)], { type: "image/svg+xml" }), names, "svg");
}
