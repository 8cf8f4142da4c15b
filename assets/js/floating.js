// On a phone the controls are below the plots. While a slider moves, a plot that is out of sight floats beside it.

const TITLE = 28; // pixels to leave above the slider
const FINGER = 40; // and below it
const GAP = 4;
const ENOUGH_ROOM = 220;
const LARGEST = 0.85;
const MOST_OF_IT = 0.8;

let floating = null;

// The foot of what is pinned to the top of the screen.
function ceilingIn(root) {
  const pinned = [...root.querySelectorAll(".toolbar, .tile")];
  return Math.max(0, ...pinned.map((part) => part.getBoundingClientRect().bottom));
}

function isInSight(plot, ceiling) {
  const { top, bottom, height } = plot.getBoundingClientRect();
  const shown = Math.min(bottom, innerHeight) - Math.max(top, ceiling);
  return shown >= MOST_OF_IT * Math.min(height, innerHeight - ceiling);
}

// The scale of a plot's box, and where its top goes, to be clear of the slider's.
function placeFor(box, slider, ceiling) {
  if (box.right <= slider.left) return { scale: Math.min((innerHeight - ceiling) / box.height, 1), top: ceiling };
  const above = slider.top - TITLE - ceiling;
  const below = innerHeight - slider.bottom - FINGER;
  const goesAbove = above >= Math.min(ENOUGH_ROOM, below);
  const scale = Math.min((goesAbove ? above : below) / box.height, LARGEST);
  return { scale, top: goesAbove ? ceiling : innerHeight - scale * box.height };
}

// Call it at a gesture's first frame. `slider` is missing where a handle is dragged.
export function floatPlot(root, slider) {
  const plots = [...root.querySelectorAll(".board .plot")];
  if (!slider || !plots.length) return;
  if (plots.some((plot) => isInSight(plot, ceilingIn(root)))) return;

  floating = plots[0];
  floating.toggleAttribute("data-floating", true); // first, as the tiles shrink for it
  const box = floating.getBoundingClientRect();
  const { scale, top } = placeFor(box, slider.getBoundingClientRect(), ceilingIn(root) + GAP);
  Object.assign(floating.style, { scale, translate: `0 ${top - box.top}px` });
}

export function settlePlot() {
  floating?.removeAttribute("data-floating");
  floating?.removeAttribute("style");
  floating = null;
}
