// On a phone the controls are below the plots. While a slider moves, a plot that is out of sight floats beside it.

const CLEARANCE = 56; // pixels, for the finger and the slider's title
const ENOUGH_ROOM = 220;
const LARGEST = 0.85;

let floating = null;

function isInSight(plot, ceiling) {
  const { top, height } = plot.getBoundingClientRect();
  return top + height / 2 > ceiling && top + height / 2 < innerHeight;
}

// Call it at a gesture's first frame. `slider` is missing where a handle is dragged.
export function floatPlot(root, slider) {
  const plots = [...root.querySelectorAll(".board .plot")];
  if (!slider || !plots.length) return;
  const pinned = root.querySelectorAll(".toolbar, .tiles");
  const ceiling = Math.max(0, ...[...pinned].map((bar) => bar.getBoundingClientRect().bottom));
  if (plots.some((plot) => isInSight(plot, ceiling))) return;

  const { top, bottom } = slider.getBoundingClientRect();
  const above = top - CLEARANCE - ceiling;
  const below = innerHeight - bottom - CLEARANCE;
  const goesAbove = above >= Math.min(ENOUGH_ROOM, below);
  const box = plots[0].getBoundingClientRect();
  const scale = Math.min((goesAbove ? above : below) / box.height, LARGEST);
  const place = goesAbove ? ceiling : innerHeight - scale * box.height;

  floating = plots[0];
  floating.toggleAttribute("data-floating", true);
  Object.assign(floating.style, { scale, translate: `0 ${place - box.top}px` });
}

export function settlePlot() {
  floating?.removeAttribute("data-floating");
  floating?.removeAttribute("style");
  floating = null;
}
