// Chart.js draws only on a canvas. This notes down what is drawn there, as SVG.

function svgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Runs `draw`, and gives an element for each shape and text that it puts on the canvas of `context`. */
function traced(context, draw) {
  const elements = [];
  let path = "";
  const add = (tag, attributes, ...children) =>
    elements.push(svgElement(tag, { ...attributes, transform: context.getTransform() }, ...children));
  const fill = (d) => add("path", { d, fill: context.fillStyle });
  const stroke = (d) =>
    add("path", {
      d,
      fill: "none",
      stroke: context.strokeStyle,
      "stroke-width": context.lineWidth,
      "stroke-dasharray": context.getLineDash().join(" ") || "none",
      "stroke-dashoffset": context.lineDashOffset,
    });
  const box = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${-width}z`;
  const anchors = { center: "middle", right: "end" };
  const baselines = { top: "text-before-edge", middle: "central", bottom: "text-after-edge" };
  const methods = {
    beginPath: () => (path = ""),
    closePath: () => (path += "z"),
    moveTo: (x, y) => (path += `M${x} ${y}`),
    lineTo: (x, y) => (path += `${path ? "L" : "M"}${x} ${y}`),
    rect: (...at) => (path += box(...at)),
    // The charts' only arcs are whole circles.
    arc: (x, y, r) => (path += `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`),
    fill: () => fill(path),
    stroke: () => stroke(path),
    fillRect: (...at) => fill(box(...at)),
    strokeRect: (...at) => stroke(box(...at)),
    fillText(text, x, y) {
      const style = `font: ${context.font}; fill: ${context.fillStyle}`;
      const anchor = anchors[context.textAlign] ?? "start";
      const baseline = baselines[context.textBaseline] ?? "auto";
      add("text", { x, y, style, "text-anchor": anchor, "dominant-baseline": baseline }, text);
    },
  };
  Object.assign(context, methods);
  draw();
  for (const name of Object.keys(methods)) delete context[name];
  return elements;
}
