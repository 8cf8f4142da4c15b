// Shows why an edit was refused, beside its field, and keeps what was typed there until it is put right.
// Also shows what an edit did unforeseen, until the next one.

const MOST_RETRIED = 5; // the other entries of a 3 × 3 covariance matrix

let shown = null; // the one message that belongs to no box
let lastId = 0;
const refused = new Map(); // each box that holds refused text, with its edit and its message

const fieldOf = (control) => control?.closest("[data-field]");
const purposeOf = (edit) => JSON.stringify({ ...edit, value: null });

export const isRefused = (box) => refused.has(box);

// A matrix may be typed through invalid states, so an entry is tried with those refused beside it.
// Any of them may be wrong in itself, so it is then tried without each, and at last alone.
export function companiesFor(box) {
  const beside = [...refused].filter(([other]) => other !== box && fieldOf(other) === fieldOf(box));
  const all = beside.slice(-MOST_RETRIED).map(([, { edit }]) => edit);
  const allButOne = all.map((_, place) => all.toSpliced(place, 1));
  return all.length > 1 ? [all, ...allButOne, []] : [all, ...allButOne];
}

export function release(box) {
  refused.get(box)?.message.remove();
  refused.delete(box);
  box.removeAttribute("aria-invalid");
  box.removeAttribute("aria-describedby");
}

const dismiss = () => shown?.remove();

export function clear() {
  dismiss();
  refused.forEach((_, box) => release(box));
}

// Typed edits have been accepted. What was refused in other boxes stays.
export function clearFor(edits) {
  dismiss();
  const purposes = edits.map(purposeOf);
  refused.forEach(({ edit }, box) => purposes.includes(purposeOf(edit)) && release(box));
}

// Forgets the boxes that have left the page, or that now stand for something else.
// Returns whether any is still on show, and so needs its new value.
export function clearOutdated() {
  const outdated = [...refused].filter(([box, { edit }]) => !box.isConnected || purposeOf(box.action.edit) !== purposeOf(edit));
  outdated.forEach(([box]) => release(box));
  return outdated.some(([box]) => box.isConnected);
}

function banner(text, className, role) {
  const element = Object.assign(document.createElement("p"), { className: `${className} banner`, role });
  element.append(text, Object.assign(document.createElement("button"), { textContent: "Dismiss", onclick: dismiss }));
  return element;
}

function mark(box, edit, message) {
  release(box);
  refused.set(box, { edit, message });
  message.id = `fault-${++lastId}`;
  box.setAttribute("aria-invalid", "true");
  box.setAttribute("aria-describedby", message.id);
}

export function show(text, root, control, edit) {
  const field = control?.isConnected && fieldOf(control);
  const message = field
    ? Object.assign(document.createElement("p"), { className: "fault", role: "alert", textContent: text })
    : banner(text, "fault", "alert");
  dismiss();
  if (field && control.type.startsWith("text")) mark(control, edit, message);
  else shown = message;
  (field || root.querySelector("dialog[open]") || root).append(message);
  message.scrollIntoView({ block: "nearest" });
}

export function notify(text, root) {
  dismiss();
  root.append((shown = banner(text, "warning", "status")));
}
