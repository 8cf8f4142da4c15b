// Shows why an edit was refused, beside its field, and keeps what was typed there until it is put right.

let shown = null;
let refused = new Map(); // each control that holds a refused value, and its edit

const fieldOf = (control) => control?.closest("[data-field]");

export const isRefused = (control) => refused.has(control);

// The values of one field are judged together, so a matrix can be typed through invalid states.
export function withRefusedNeighbours(control, edit) {
  const neighbours = [...refused].filter(([other]) => other !== control && fieldOf(other) === fieldOf(control));
  return [...neighbours.map(([, earlier]) => earlier), edit];
}

export function clear() {
  shown?.remove();
  refused.forEach((_, control) => control.removeAttribute("aria-invalid"));
  refused = new Map();
}

export function show(message, root, control, edit) {
  const field = control?.isConnected && fieldOf(control);
  if (!field || [...refused.keys()].some((other) => fieldOf(other) !== field)) clear();
  shown?.remove();
  shown = Object.assign(document.createElement("p"), { className: field ? "fault" : "fault banner", role: "alert" });
  shown.textContent = message;
  if (!field) {
    const dismiss = Object.assign(document.createElement("button"), { textContent: "Dismiss", onclick: clear });
    shown.append(dismiss);
  } else if (control.type === "text") {
    refused.set(control, edit);
    control.setAttribute("aria-invalid", "true");
  }
  (field || root.querySelector("dialog[open]") || root).append(shown);
  shown.scrollIntoView({ block: "nearest" });
}
