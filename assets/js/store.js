// The tab owns the scenario, as the opaque code that Python gave it, with its undo history and its address.

import { linkedCode, showCode } from "./address.js";
import * as kept from "./kept.js";
import * as storage from "./storage.js";

const HISTORY_LENGTH = 200;
const LONGEST_REPLACED = 60000; // characters, so that it fits in a request beside a link
const MOST_TYPED = 60; // twice round the priors of the most classes
const MOST_STORED = 600000; // characters of history, which leaves room for the tab's files

// Each entry is a code, the code for the address bar if there may be one, and whether it is an aside:
// a step of a lesson, or an attempt at a file. Asides leave the history when the user leaves them.
let now = { state: "" };
let past = [];
let future = [];
let typed = JSON.parse(storage.read("typed")) ?? [];

// What a request says of the scenario.
export function current(asking = { page: "lessons" }) {
  return { state: now.state, replaces: now.replaces, followed: now.followed, kept: kept.described(asking) };
}

// Whether a tab that has just loaded goes on from where it was, rather than from a link.
export const isAsLeft = () => !now.followed;

function restore() {
  const linked = linkedCode();
  const stored = JSON.parse(storage.read("now"));
  [past, future] = JSON.parse(storage.read("history")) ?? [[], []];
  now = stored ?? { state: linked ?? "", followed: true };
  const reloaded = linked === (now.address ?? null);
  if (!stored || reloaded) return;
  advance(linked ?? ""); // after following another link, Undo brings back the work that it replaced
  now.followed = true;
  if (stored.state.length < LONGEST_REPLACED) now.replaces = stored.state;
}

function persist() {
  storage.write("now", JSON.stringify(now));
  const room = { own: MOST_STORED, aside: MOST_STORED / 3 };
  const fits = (entry) => (room[entry.aside ? "aside" : "own"] -= entry.state.length) > 0;
  const latest = (entries) => entries.toReversed().filter(fits).reverse();
  storage.write("history", JSON.stringify([latest(past), latest(future)]));
}

export const writeAddress = () => showCode(now.address);

// Takes the code as Python has just written it.
export function settle(reply) {
  const { state, address, aside } = reply;
  kept.settle(reply);
  if (aside && now.aside === false) past.push(now); // a lesson has opened again by itself
  if (reply.formerDraft) past.push({ state: reply.formerDraft, aside: true });
  now = { state, address, aside };
  if (!aside) {
    past = past.filter((entry) => !entry.aside);
    future = future.filter((entry) => !entry.aside);
  }
  past = past.filter((entry, place) => entry.state !== (past[place + 1] ?? now).state);
  persist();
  writeAddress();
}

export function advance(state) {
  if (state === now.state) return;
  // Asides are counted apart, so that a long lesson can't push the user's own steps out.
  const alike = past.filter((entry) => Boolean(entry.aside) === Boolean(now.aside));
  if (alike.length >= HISTORY_LENGTH) past.splice(past.indexOf(alike[0]), 1);
  past.push(now);
  future = [];
  now = { state };
}

// Gives up a code that can't be opened, for the work that the tab had before it.
export function retreat() {
  now = past.pop() ?? { state: "" };
}

// The typed edits that later ones are told of, oldest first.
export const typedEarlier = (op) => typed.filter((edit) => edit.op === op);

export function noteTyped(edit) {
  typed = [...typed, edit].slice(-MOST_TYPED);
  storage.write("typed", JSON.stringify(typed));
}

export const can = (direction) => (direction === "undo" ? past : future).length > 0;

export function travel(direction) {
  if (!can(direction)) return;
  const [from, to] = direction === "undo" ? [past, future] : [future, past];
  to.push(now);
  if (now.aside) kept.stayOut();
  now = from.pop();
}

restore();
