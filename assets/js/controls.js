// Turns buttons, fields, sliders and shortcut keys into the actions that Python attached to them.

import { seek } from "./layout.js";
import { listenForShortcuts } from "./shortcuts.js";
import { listenForSliders } from "./sliders.js";
import { DRAFT_KEY } from "./kept.js";
import { insertFrom, listenForTyping } from "./typing.js";

function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  return control.action.values ? control.action.values[Number(control.value)] : control.value;
}

// The chosen file, or the text pasted beside a button. The control is emptied, so it can take the same again.
function takeFile(control) {
  if (control.files) {
    const [file] = control.files;
    control.value = "";
    return file;
  }
  const box = control.parentElement.querySelector("textarea");
  const cells = box.value;
  box.value = "";
  control.closest("[popover]").hidePopover();
  return cells.trim() && new File([cells], "pasted table");
}

// The reply to a double click's first half may put anything under the pointer, such as the next class's Remove.
function ignoreStrayClicks(root) {
  let first = null;
  const onClick = (event) => {
    const control = event.target.closest("button");
    if (event.detail <= 1) first = { control, once: control?.matches("[data-once]") };
    else if (control && (control !== first?.control || first.once)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  root.addEventListener("click", onClick, true);
  root.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.matches("[data-once]")) event.preventDefault();
  });
}

export function listenForControls(root, { submit, showUi, command, isPending, isHeld }) {
  function act(control, { moving = false, valued = true } = {}) {
    const { edit, ui, ui_field: uiField, upload, quiet } = control.action;
    if (upload) {
      const file = takeFile(control);
      if (file) submit({ edits: [upload], file });
    } else if (uiField) showUi({ [uiField]: valueOf(control) });
    else if (!edit) showUi(ui);
    else submit({ edits: [valued ? { ...edit, value: valueOf(control) } : edit], moving, ui, quiet, control });
  }

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button?.action || button.action.drag) return;
    if (button.matches("[data-once]") && isPending(button)) return;
    const { edit, ui, upload, page } = button.action;
    seek(button.action.seek);
    if (page && ui) showUi(ui);
    if (!page && (edit || ui || upload)) act(button, { valued: false });
    else command(button);
  });

  root.addEventListener("change", ({ target }) => {
    if (target.action?.inserts) insertFrom(target, valueOf(target));
    else if (target.action && !["text", "textarea", "range"].includes(target.type)) act(target);
  });

  root.addEventListener("focusin", ({ target }) => target.action?.focus && showUi(target.action.focus));
  root.addEventListener("close", () => showUi({ sharing: false, share_rows: false, noting: false }), true);
  addEventListener("storage", ({ key }) => key === DRAFT_KEY && showUi({})); // another tab is writing

  ignoreStrayClicks(root);
  listenForSliders(root, { act });
  const handOver = listenForTyping(root, { act, isHeld, submit });
  listenForShortcuts(root, { handOver });
}
