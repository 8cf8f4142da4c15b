// The words around a plot take the room they need at rest. In a gesture they keep it, so the plot holds still.

const HELD = { "--lead-height": ".stage > .lead", "--about-height": ".stage > .about", "--tiles-height": ".stage > .tiles" };

// Call it before a gesture's first frame is painted. The style sheet applies the heights.
export function holdHeights(root) {
  for (const [property, selector] of Object.entries(HELD)) {
    const words = root.querySelector(selector);
    if (words) root.style.setProperty(property, `${words.getBoundingClientRect().height}px`);
  }
}
