// Copying to the clipboard, and saving what Python has made.

import { toImage } from "./plots.js";

export async function save({ name, type, text, figure }) {
  const contents = figure ? await (await fetch(await toImage(figure, type))).blob() : new Blob([text], { type });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export async function copy(button) {
  const box = button.parentElement.querySelector("input");
  box.select();
  // A classroom reaches a laptop over plain HTTP, where there is no navigator.clipboard.
  const copied = document.execCommand("copy");
  if (!copied) await navigator.clipboard.writeText(box.value);
  button.firstChild.data = "Copied"; // the next paint puts the label back
}
