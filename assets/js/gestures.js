// Turns drags, arrow keys and clicks on a plot into edits. It reports pixels; Python knows what they mean.

import { grabbedDot, picksDot } from "./pointing.js";

const CLICK_SLOP = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 4;

function pixelIn(plot, x, y) {
  const { left, top } = plot.getBoundingClientRect();
  return [x - left, y - top];
}

function dragEdit({ drag, fromStart, start, end }) {
  return fromStart ? { ...drag, start, end } : { ...drag, end };
}

export function listenForGestures(root, { submit, showUi, abandon }) {
  let pointer = null;
  let keys = null;
  let lastKeys = null;

  root.addEventListener("pointerdown", (event) => {
    const plot = event.target.closest(".plot");
    if (!plot || event.button !== 0 || pointer || event.target.closest(".zoom")) return;
    const dot = !event.target.closest(".rim, .tip") && grabbedDot(event, plot);
    if (dot) event.preventDefault(); // or Plotly would pan too
    const { drag, from_start: fromStart, ui } = dot || (event.target.action ?? {});
    const start = pixelIn(plot, event.clientX, event.clientY);
    pointer = { id: event.pointerId, plot, drag, fromStart, ui, start, onHandle: event.target.matches("button") };
    if (drag) event.target.setPointerCapture(event.pointerId);
  });

  addEventListener("pointermove", (event) => {
    if (pointer?.id !== event.pointerId) return;
    const end = pixelIn(pointer.plot, event.clientX, event.clientY);
    const slop = pointer.onHandle ? 1 : CLICK_SLOP;
    if (!pointer.end && end.every((value, axis) => Math.abs(value - pointer.start[axis]) < slop)) return;
    pointer.end = end;
    if (pointer.drag) submit({ edits: [dragEdit(pointer)], moving: true, ui: pointer.ui });
  });

  function release(event) {
    if (pointer?.id !== event.pointerId) return;
    const gesture = pointer;
    pointer = null;
    const onClick = gesture.plot.querySelector(".handles > [hidden]")?.action;
    if (gesture.end) {
      if (!gesture.drag) return;
      if (event.type === "pointercancel") abandon(); // the browser has taken it for a scroll
      else submit({ edits: [dragEdit(gesture)] });
    } else if (gesture.onHandle) showUi(gesture.ui);
    else if (onClick?.click && event.type === "pointerup" && !picksDot(event, gesture.plot)) {
      submit({ edits: [{ ...onClick.click, end: gesture.start }], ui: onClick.ui });
    }
  }
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);

  root.addEventListener("keydown", (event) => {
    const { drag, from_start: fromStart, ui } = event.target.action ?? {};
    if (!drag || !(event.key in ARROWS) || event.defaultPrevented) return;
    event.preventDefault();
    // A press can come before the last one's reply has moved the handle.
    const ahead = root.ariaBusy === "true" && lastKeys?.handle === event.target;
    const start = ahead ? lastKeys.end : [parseFloat(event.target.style.left), parseFloat(event.target.style.top)];
    lastKeys = keys ??= { handle: event.target, drag, fromStart, start, end: start };
    keys.end = keys.end.map((value, axis) => value + ARROWS[event.key][axis] * KEY_STEP * (event.shiftKey ? 5 : 1));
    submit({ edits: [dragEdit(keys)], moving: true, ui });
  });

  function releaseKeys() {
    if (keys) submit({ edits: [dragEdit(keys)] });
    keys = null;
  }
  root.addEventListener("keyup", releaseKeys);
  root.addEventListener("focusout", releaseKeys);
}
