// What is kept for the Lessons page, outside the scenario: the lesson being written, and the lesson last left.
// The draft is the browser's, so it outlasts the tab and every tab sees the same one.

import * as storage from "./storage.js";

export const DRAFT_KEY = `${storage.PREFIX}draft`;

let seen = storage.read("draft") ?? ""; // the draft as this tab's editor last showed it
let left = JSON.parse(storage.read("left")) ?? {};

// What a request says of them. No other page, and no frame of a gesture, carries them.
export function described({ page, moving }) {
  if (page !== "lessons" || moving) return {};
  const draft = storage.readLasting("draft") ?? seen;
  return { draft, newer: draft !== seen, ...left };
}

function noteLeft(news) {
  left = news;
  storage.write("left", JSON.stringify(left));
}

export function settle({ page, state, inLesson, draft, rewritten }) {
  if (inLesson) noteLeft({ left: state, resuming: true });
  else if (page === "lessons" && left.resuming) noteLeft({ ...left, resuming: false });
  if (draft === undefined) return;
  storage.write("draft", (seen = draft));
  if (rewritten) storage.writeLasting("draft", draft);
}

// Undo has led out of a lesson, which is then not to open again by itself.
export const stayOut = () => noteLeft({ ...left, resuming: false });
