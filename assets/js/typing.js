// Boxes that are typed in: when their text is handed over, and when a reply may replace it.

import * as faults from "./faults.js";
import * as storage from "./storage.js";
import * as store from "./store.js";

const PAUSE_MS = 700; // after which prose is handed over

export const isBox = (element) => (element?.type === "text" || element?.type === "textarea") && Boolean(element.action);
const isProse = (box) => "prose" in box.dataset;
const isDeliberate = (box) => "deliberate" in box.dataset; // an answer, which only Enter or its button gives
const isSelected = (box) => box.selectionEnd - box.selectionStart === box.value.length;

// Whether the user has typed in a box, or has placed the caret in order to.
export const isInUse = (box) => box.typing || (box === document.activeElement && (isProse(box) || !isSelected(box)));

// Types a menu's choice into the text area beside it, so that the browser's own Undo can take it out.
export function insertFrom(menu, text) {
  menu.value = "";
  menu.closest("[data-field]").querySelector("textarea").focus();
  document.execCommand("insertText", false, text);
}

// Prose that Python hadn't yet taken when the page was reloaded is sent after it.
function keepUnsentProse(root, submit) {
  addEventListener("pagehide", () => {
    const unsent = [...root.querySelectorAll("[data-prose]")].filter((box) => box.value !== box.attributesGiven.value);
    const edits = unsent.map((box) => ({ ...box.action.edit, value: box.value }));
    storage.write("unsent", JSON.stringify({ page: root.dataset.page, edits }));
  });
  const unsent = JSON.parse(storage.read("unsent"));
  storage.remove("unsent");
  if (!unsent?.edits.length || !store.isAsLeft()) return;
  const firstPaint = new MutationObserver(() => {
    firstPaint.disconnect();
    submit(unsent);
  });
  firstPaint.observe(root, { attributeFilter: ["data-page"] });
}

// Returns a function that hands over whatever a box holds that Python hasn't yet seen.
export function listenForTyping(root, { act, isHeld, submit }) {
  keepUnsentProse(root, submit);

  function restore(box) {
    box.value = box.attributesGiven.value;
  }

  // The browser's own "change" would miss a value that is typed again, which says that it is to stay.
  function handOver(box) {
    clearTimeout(box.pause);
    if (!box.typing) return;
    box.typing = false;
    if (box.value || box.attributesGiven.value) act(box);
    else faults.release(box);
  }

  root.addEventListener("input", ({ target }) => {
    if (!isBox(target)) return;
    target.typing = true;
    clearTimeout(target.pause);
    if (isProse(target)) target.pause = setTimeout(() => handOver(target), PAUSE_MS);
  });

  root.addEventListener("focusin", ({ target }) => {
    if (target.type === "text" && !isProse(target)) target.select();
  });

  root.addEventListener("focusout", ({ target }) => {
    // A box keeps the focus while the user looks something up in another window, perhaps in mid-number.
    if (!isBox(target) || (target === document.activeElement && !document.hasFocus())) return;
    if (isDeliberate(target)) return;
    handOver(target);
    if (!isHeld(target)) restore(target);
  });

  root.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-submits]")) return;
    const box = target.parentElement.querySelector("input");
    handOver(box);
    if (!box.value) box.focus();
  });

  root.addEventListener("keydown", (event) => {
    const box = event.target;
    if (!isBox(box) || event.isComposing) return;
    if (isProse(box)) {
      if (event.key === "Enter" && box.type === "text") handOver(box);
    } else if (event.key === "Enter") {
      box.typing ||= faults.isRefused(box); // what stood in its way may have gone
      handOver(box);
      box.select();
    } else if (event.key === "Escape" && (box.typing || faults.isRefused(box))) {
      event.preventDefault();
      box.typing = false;
      faults.release(box);
      restore(box);
      box.select();
    }
  });

  return handOver;
}
