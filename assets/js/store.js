// The tab owns the scenario, as the opaque code that Python gave it, with its undo history and its address.

const KEPT = "discrim";
const HISTORY_LENGTH = 200;

const past = [];
const future = [];
let linkable = false;

function tabStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // an embedding page may forbid storage
  }
}

// A link to an upload's scenario is in the fragment, which browsers don't send to servers or their logs.
const fromFragment = new URLSearchParams(location.hash.slice(1)).get("s");
export const openedPrivately = fromFragment !== null;
export let state =
  fromFragment ?? new URLSearchParams(location.search).get("s") ?? tabStorage((storage) => storage.getItem(KEPT)) ?? "";

// A link that differs from this page only in its fragment loads nothing by itself.
addEventListener("hashchange", () => location.hash.startsWith("#s=") && location.reload());

export function writeAddress() {
  const address = new URL(location.href);
  address.hash = "";
  if (linkable) address.searchParams.set("s", state);
  else address.searchParams.delete("s");
  if (address.href === location.href) return;
  try {
    history.replaceState(history.state, "", address);
  } catch {
    setTimeout(writeAddress, 1000); // Safari limits how often the address may change
  }
  // A host that frames the app, as Community Cloud does, owns the address bar and listens for this.
  const news = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: address.search };
  if (parent !== window) parent.postMessage(news, location.origin);
}

// Takes the code as Python has just written it.
export function settle(reply) {
  ({ state, linkable } = reply);
  tabStorage((storage) => (linkable ? storage.removeItem(KEPT) : storage.setItem(KEPT, state)));
  writeAddress();
}

// A link that came with rows is kept, since its reader has no file to upload again after a reload.
export function keepRows(digest, link) {
  tabStorage((storage) => storage.setItem(`${KEPT} rows ${digest}`, link));
}

export const rowsOf = (digest) => tabStorage((storage) => storage.getItem(`${KEPT} rows ${digest}`));

export function advance(next) {
  if (next === state) return;
  past.push(state);
  past.splice(0, past.length - HISTORY_LENGTH);
  future.length = 0;
  state = next;
  linkable = false;
}

export function forget() {
  state = "";
}

const stacks = { undo: [past, future], redo: [future, past] };

export const can = (direction) => stacks[direction][0].length > 0;

export function travel(direction) {
  if (!can(direction)) return;
  const [from, to] = stacks[direction];
  to.push(state);
  state = from.pop();
  linkable = false;
}
