// Tells Python which dot, or which cell of a table, the user is pointing at. A dot that is clicked stays picked.

const REACH = { mouse: 7, pen: 7, touch: 14 }; // pixels
const GRAB_REACH = 4; // less, which leaves room between the dots to pan by
const TAP_SLOP = 4;

// The dot under a pointer. A plot lists its dots as x, y, x, y and so on.
function dotAt({ target, clientX, clientY, pointerType }, plot = target.closest(".plot"), reach = REACH[pointerType]) {
  const { dots, of } = plot?.querySelector(".dots")?.action ?? {};
  const button = target.closest("button");
  if (!dots || (button && !(pointerType === "touch" && button.action?.drag))) return null;
  const { left, top } = plot.getBoundingClientRect();
  let nearest = null;
  let least = reach;
  if (button) {
    // A handle is wide for a finger's sake, so a tap goes to whichever is nearer.
    const { x, y, width, height } = button.getBoundingClientRect();
    least = Math.min(least, Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY));
  }
  for (let index = 0; index < dots.length / 2; index += 1) {
    const distance = Math.hypot(left + dots[2 * index] - clientX, top + dots[2 * index + 1] - clientY);
    if (distance < least) [nearest, least] = [{ index, of }, distance];
  }
  return nearest;
}

// The action that drags the dot under a mouse or pen. A finger has to pick a dot first, or it couldn't scroll.
export function grabbedDot(event, plot) {
  const action = plot.querySelector(".dots")?.action;
  const dot = action?.drag && event.pointerType !== "touch" && dotAt(event, plot, GRAB_REACH);
  return dot ? { ...action, drag: { ...action.drag, row: dot.index } } : null;
}

// A mouse picks a dot only where that offers more than hovering does: a table's row, or a handle.
export function picksDot(event, plot) {
  const pickable = event.pointerType === "touch" || plot?.querySelector(".dots[data-pickable]");
  return Boolean(pickable && dotAt(event, plot));
}

export function listenForPointing(root, { showUi, ui }) {
  let pressed = null;

  function pointAt(target, dot, picked = false) {
    root.classList.toggle("picked", picked);
    const cell = target.closest("[data-cell]")?.action.cell ?? null;
    if (JSON.stringify([dot, cell]) !== JSON.stringify([ui.dot ?? null, ui.lit ?? null])) showUi({ dot, lit: cell });
  }

  function hover(target, dot) {
    const stillDrawn = () => [...root.querySelectorAll(".dots")].some(({ action }) => action.of === ui.dot?.of);
    if (root.matches(".picked") && stillDrawn()) pointAt(target, ui.dot, true);
    else pointAt(target, dot);
  }

  root.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") hover(event.target, event.buttons ? null : dotAt(event));
  });
  root.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && hover(root, null));
  root.addEventListener("pointerdown", (event) => (pressed = { event, plot: event.target.closest(".plot") }));
  // Plotly covers the page while a button is down, so the release may come from outside the root.
  addEventListener("pointerup", (event) => {
    const press = pressed;
    pressed = null;
    if (!press || press.event.target.closest(".tip")) return;
    const { clientX, clientY, target } = press.event;
    const still = Math.hypot(event.clientX - clientX, event.clientY - clientY) < TAP_SLOP;
    const picked = still && picksDot(press.event, press.plot);
    pointAt(still ? target : root, picked ? dotAt(press.event, press.plot) : null, picked);
  });
  root.addEventListener("click", ({ target }) => target.closest(".tip") && pointAt(root, null));
  addEventListener("keydown", ({ key }) => key === "Escape" && pointAt(root, null));
  root.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible") && !target.closest(".tip")) pointAt(target, null);
  });
}
