// Presses the button that Python gave a key to, unless the focused control needs that key.

const CLICKER_KEYS = new Set(["PageUp", "PageDown"]);

function shortcut(event) {
  const held = [event.ctrlKey && "Control", event.metaKey && "Meta", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), event.key.length === 1 ? event.key.toLowerCase() : event.key].join("+");
}

export function listenForShortcuts(root, { handOver }) {
  let pointedAt = null;

  function isNeeded({ key, target }) {
    if (CLICKER_KEYS.has(key)) return target.type === "textarea";
    if (target.matches?.("input[type=text], textarea, select, [contenteditable]")) return true;
    // A drag leaves the focus on its handle or slider, but only someone who tabbed there means to steer it.
    const steered = target.action?.drag || target.matches?.("input, .scroll");
    return key.startsWith("Arrow") && steered && !target.contains(pointedAt);
  }

  function press(event) {
    if (event.key === "Tab") pointedAt = null;
    if (isNeeded(event) || !root.isConnected || root.querySelector("dialog[open]")) return;
    const pressed = shortcut(event);
    const button = [...root.querySelectorAll("[data-keys]")].find(({ dataset }) => dataset.keys.split(" ").includes(pressed));
    if (!button) return;
    event.preventDefault();
    handOver(event.target);
    button.click();
  }

  root.addEventListener("pointerdown", ({ target }) => (pointedAt = target));
  addEventListener("keydown", press, true); // ahead of the handles
}
