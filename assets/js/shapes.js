// Keeps Plotly's shapes quick to redraw, and in order. It reaches into them, as Plotly has no settings for this.

const GEOMETRY = ["path", "x0", "x1", "y0", "y1"];
const POINT = /([^MLZ,]+),([^MLZ]+)/g;

// A full redraw leaves the old groups behind, without their paths.
const groupsIn = (element) => [...element.querySelectorAll(".shape-group:has(> path)")];
const indexOf = (group) => Number(group.dataset.index);

// All of a figure but where its shapes are, or null if it has traces. Take it before Plotly adds to the figure.
export function skeletonOf({ data, layout }) {
  return data.length ? null : JSON.stringify(layout, (key, value) => (GEOMETRY.includes(key) ? undefined : value));
}

// Draws a figure of the same skeleton as the canvas's, in half the time of `Plotly.react`.
export function reshape(canvas, { layout }) {
  const full = canvas._fullLayout;
  for (const group of groupsIn(canvas)) {
    const drawn = full.shapes[indexOf(group)];
    const shape = layout.shapes[indexOf(group)];
    const changed = GEOMETRY.filter((key) => key in shape && shape[key] !== drawn[key]);
    if (!changed.length) continue;
    const xAxis = full[drawn.xref.replace("x", "xaxis")];
    const yAxis = full[drawn.yref.replace("y", "yaxis")];
    const pixels = (x, y) => [xAxis._offset + xAxis.l2p(Number(x)), yAxis._offset + yAxis.l2p(Number(y))];
    if (shape.path) {
      group.firstChild.setAttribute("d", shape.path.replace(POINT, (_, x, y) => pixels(x, y).join()));
    } else {
      // Any other shape is a label at a point.
      const [left, top] = (group.firstPlace ??= pixels(drawn.x0, drawn.y0));
      const [x, y] = pixels(shape.x0, shape.y0);
      group.setAttribute("transform", `translate(${x - left},${y - top})`);
    }
    // Plotly pans by its own copies, and compares the next figure with them.
    for (const key of changed) drawn[key] = drawn._input[key] = shape[key];
  }
}

// Plotly puts a shape that it redraws on top of the rest, so that a region would tint the points in it.
export function restack(canvas) {
  for (const layer of canvas.querySelectorAll(".shapelayer")) {
    const groups = groupsIn(layer);
    const sorted = groups.toSorted((first, second) => indexOf(first) - indexOf(second));
    if (sorted.some((group, place) => group !== groups[place])) layer.append(...sorted);
  }
}
