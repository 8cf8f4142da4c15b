// Copies a table so that a word processor takes it as a table, and anything else as tab-separated text.

const RULED = "1px solid #999";
// A spreadsheet would take these for formulas. Numbers are written with a true minus sign.
const FORMULA = /^[=+\-@]/;

// Each line of a cell. The table may be in a closed fold or cut short on screen, so the text isn't read as drawn.
function linesOf(cell) {
  const copy = cell.cloneNode(true);
  copy.querySelectorAll("button.link").forEach((button) => button.remove());
  copy.querySelectorAll("small > span + span").forEach((part) => part.before("· "));
  copy.querySelectorAll("small").forEach((line) => line.before("\n"));
  return copy.textContent.split("\n").map((line) => line.replace(/\s+/g, " ").trim().replace(FORMULA, "\u200b$&")).filter(Boolean);
}

function asHtml(table, title) {
  const copy = document.createElement("table");
  copy.style.borderCollapse = "collapse";
  copy.createCaption().textContent = title;
  for (const row of table.rows) {
    const isHead = row.parentElement === table.tHead;
    const line = (isHead ? copy.createTHead() : (copy.tBodies[0] ?? copy.createTBody())).insertRow();
    for (const cell of row.cells) {
      const plain = line.appendChild(document.createElement(cell.localName));
      plain.append(...linesOf(cell).flatMap((text, place) => (place ? [document.createElement("br"), text] : text)));
      Object.assign(plain.style, { padding: "2px 8px", textAlign: cell.cellIndex ? "right" : "left" });
      if (isHead) plain.style.borderTop = RULED;
      if (isHead || row === table.rows[table.rows.length - 1]) plain.style.borderBottom = RULED;
    }
  }
  return `<meta charset="utf-8">${copy.outerHTML}`;
}

function asText(table) {
  const lineOf = (row) => [...row.cells].map((cell) => linesOf(cell).join("; ")).join("\t");
  return [...table.rows].map(lineOf).join("\n");
}

// A classroom reaches a laptop over plain HTTP, where there is no navigator.clipboard.
function copyTable(region) {
  const table = region.querySelector("table");
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/html", asHtml(table, region.getAttribute("aria-label")));
    event.clipboardData.setData("text/plain", asText(table));
  };
  document.addEventListener("copy", fill);
  getSelection().selectAllChildren(table); // Safari copies nothing without a selection
  const copied = document.execCommand("copy");
  getSelection().removeAllRanges();
  document.removeEventListener("copy", fill);
  return copied;
}

export function listenForTableCopies(root) {
  root.addEventListener("click", ({ target }) => {
    if (!target.matches("button.copy")) return;
    // The next paint puts the label back.
    target.firstChild.data = copyTable(target.parentElement.querySelector(".scroll")) ? "Copied" : "Not copied";
  });
}
