// The loop: an action becomes a request, and its reply is painted. One request is in flight at a time,
// and a gesture's newer position replaces its older one, so the plot never falls behind the pointer.

import * as channel from "./channel.js";
import { listenForControls } from "./controls.js";
import { patchChildren } from "./dom.js";
import * as faults from "./faults.js";
import { copy, save } from "./files.js";
import { listenForGestures } from "./gestures.js";
import { closeMenuOnChoice, fitFormulas, keepingPlace } from "./layout.js";
import * as plots from "./plots.js";
import * as store from "./store.js";

const root = Object.assign(document.createElement("div"), { className: "discrim" });
const resizes = new ResizeObserver(() => plots.measure(resizes) && refresh());
const ui = {};
const queue = [];

let address = null;
let host = null; // what the Streamlit page last said
let seenPush = null;
let lastId = Math.floor(Math.random() * 2 ** 40);
let running = null;
let gesture = null; // the latest move of a gesture under way, and the last one that was drawn
let painted = null;
let finishing = false;
let errands = 0;

const isDark = () => getComputedStyle(document.querySelector(".stApp")).colorScheme === "dark";

async function ask(details, tables) {
  const touch = matchMedia("(pointer: coarse)").matches;
  const request = { id: ++lastId, page: host.page, state: store.state, ui, sizes: plots.sizes, drawn: plots.drawn, dark: isDark(), touch, address };
  const post = (changes, onServer) => channel.send({ ...request, ...changes }, { tables: onServer, seen: seenPush });
  let reply = await post(details, tables || host.onServer);
  if (reply.missing && store.rowsOf(reply.missing)) {
    await post({ id: ++lastId, state: store.rowsOf(reply.missing) }, true);
    reply = await post({ ...details, id: ++lastId }, true);
  }
  return { ...reply, page: request.page };
}

function showBusy() {
  root.setAttribute("aria-busy", String(Boolean(running || finishing || errands)));
}

function showHistory() {
  root.querySelectorAll("[data-command]").forEach((button) => (button.disabled = !store.can(button.dataset.command)));
}

function isHeld(element) {
  const pending = element === running?.control || queue.some((job) => job.control === element);
  return element.localName === "input" && (element.typing || pending || element === gesture?.job.control || faults.isRefused(element));
}

// Returns whether a plot has changed its size, and so needs drawing again.
function paint(reply, moving) {
  painted = reply;
  document.body.classList.toggle("discrim-presenting", reply.presenting);
  root.classList.toggle("moving", moving);
  root.dataset.route = channel.isLive() ? "live" : "streamlit";
  root.dataset.page = reply.page;
  root.querySelector(".loading")?.remove();
  keepingPlace(root, () => patchChildren(root, reply.view[2], { isHeld, canvas: plots.canvas }));
  if (!moving) fitFormulas(root);
  showHistory();
  root.querySelector("dialog:not([open])")?.showModal();
  const resized = !moving && plots.measure(resizes);
  // The errors wait for their regions, so that the two appear together.
  root.classList.toggle("unplotted", resized && Object.keys(reply.figures).length === 0);
  plots.draw(reply.figures, moving, (zoom) => showUi({ zoom }));
  return resized;
}

// Fills in whatever the quick pass left out. A reply that an edit has overtaken is dropped.
async function finish() {
  if (finishing) return;
  finishing = true;
  while (painted.unfinished && !running && !gesture) {
    const basis = painted;
    showBusy();
    const reply = await ask({ thorough: true }, basis.needsTables);
    if (painted !== basis || running || gesture) continue;
    if (reply.error) {
      faults.show(reply.error, root);
      break;
    }
    // If this pass has changed the layout, another of its kind redraws it, so the two can't undo each other.
    if (paint(reply, false)) painted = { ...reply, unfinished: true, needsTables: basis.needsTables };
  }
  finishing = false;
  showBusy();
}

function refuse(job, message) {
  if (!painted && store.state) {
    store.forget();
    refresh();
  } else if (!job.moving && job.gesture?.reply) {
    store.advance(job.gesture.reply.state); // a gesture that ends somewhere invalid keeps its last valid state
    refresh();
  }
  faults.show(message, root, job.control, job.edits?.at(-1));
  if (job.control && job.control.type !== "text" && !job.moving) refresh();
}

async function perform(job) {
  if (job.prepare) job.prepare();
  const { edits = [], moving = false } = job;
  const asked = JSON.stringify(edits);
  if (!moving && job.gesture?.asked === asked) {
    // Let go where it was last drawn, so only the thorough pass is left to do.
    store.advance(job.gesture.reply.state);
    store.settle(job.gesture.reply);
    painted = { ...painted, unfinished: true };
    return showHistory();
  }
  const tables = painted ? job.rows && painted.private : store.openedPrivately;
  showBusy();
  const [reply] = await Promise.all([ask({ edits, moving }, tables), plots.ready, styled]);
  running = { settling: true };
  if (reply.error) refuse(job, reply.error);
  else {
    if (edits.length) faults.clear();
    if (reply.brought) store.keepRows(reply.brought, store.state);
    if (moving) Object.assign(job.gesture, { asked, reply });
    if (!moving && edits.length) store.advance(reply.state);
    if (!moving) store.settle(reply);
    if (paint(reply, moving)) refresh();
  }
}

async function run() {
  try {
    while (queue.length) await perform((running = queue.shift()));
  } finally {
    running = null;
    showBusy();
  }
  if (painted) finish();
}

function submit(job) {
  Object.assign(ui, job.ui);
  if (job.edits) {
    job.gesture = job.moving ? Object.assign(gesture ?? {}, { job }) : gesture;
    gesture = job.moving ? job.gesture : null;
  }
  const last = queue.at(-1);
  if (last && (last.moving || last.refreshing)) queue.pop();
  queue.push(job);
  if (!running) run();
}

function refresh() {
  if (!queue.length) submit(gesture?.job ?? { refreshing: true });
}

function showUi(state) {
  Object.assign(ui, state);
  refresh();
}

async function command(button) {
  const { command: name, download, figure } = button.action;
  if (name === "copy") return copy(button);
  if (name !== "download") {
    faults.clear();
    return submit({ prepare: () => store.travel(name) });
  }
  errands += 1;
  showBusy();
  try {
    const reply = await ask({ download, figure }, painted.private);
    await (reply.error ? faults.show(reply.error, root) : save(reply.file));
  } finally {
    errands -= 1;
    showBusy();
  }
}

const styled = new Promise((resolve) => {
  const href = new URL("../style.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: resolve, onerror: resolve }));
});

function followTheme() {
  if (document.body.classList.contains("discrim-dark") === isDark()) return;
  document.body.classList.toggle("discrim-dark");
  if (painted) refresh();
}

function start() {
  channel.connect(address);
  const waiting = "Preparing the plot. The very first start of a server takes some seconds longer.";
  root.append(Object.assign(document.createElement("p"), { className: "loading", role: "status", textContent: waiting }));
  closeMenuOnChoice();
  listenForGestures(root, { submit, showUi });
  listenForControls(root, { submit, showUi, command });
  new MutationObserver(followTheme).observe(document.querySelector(".stApp"), { attributeFilter: ["class"] });
  followTheme();
}

// Streamlit calls this on every run of the page. The same root moves from page to page.
export function mount(component, appRoot) {
  const before = host;
  host = component.data;
  address = appRoot;
  if (!before) start();
  if (root.parentElement !== component.parentElement) component.parentElement.append(root);
  channel.attach(component);
  if (painted) store.writeAddress();
  if (before && before.page !== host.page) faults.clear();
  if (host.push && host.push.id !== before?.push?.id) {
    const { id, state } = host.push;
    submit({
      prepare() {
        seenPush = id;
        store.advance(state);
      },
    });
  } else if (before?.visit !== host.visit || before.revision !== host.revision) submit({ refreshing: true });
}
