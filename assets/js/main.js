// The loop: an action becomes a request, and its reply is painted. One request is in flight at a time,
// and a gesture's newer position replaces its older one, so the plot never falls behind the pointer.

import { forVisitors } from "./address.js";
import { isTurning, listenForCamera } from "./camera.js";
import * as channel from "./channel.js";
import { listenForControls } from "./controls.js";
import { patchChildren } from "./dom.js";
import { copy, save } from "./downloads.js";
import * as faults from "./faults.js";
import { floatPlot, settlePlot } from "./floating.js";
import { listenForGestures } from "./gestures.js";
import { holdHeights } from "./heights.js";
import { closeMenuOnChoice, fitFormulas, keepingPlace } from "./layout.js";
import * as plots from "./plots.js";
import { listenForPointing } from "./pointing.js";
import * as store from "./store.js";
import { listenForTableCopies } from "./tables.js";
import { isBox, isInUse } from "./typing.js";
import * as uploads from "./uploads.js";

const MOST_RESENT = 8; // files for one request

const root = Object.assign(document.createElement("div"), { className: "discrim" });
const resizes = new ResizeObserver(() => plots.measure(resizes) && refresh());
const ui = {};
const queue = [];

let address = null;
let page = null;
let running = null;
let drained = null; // settles when the queue is next empty
let gesture = null; // the latest move of a gesture under way, and the last one that was drawn
let painted = null;
let finishing = false;
let downloads = Promise.resolve();
let downloading = 0;
let keepTurning = null;
let onArrival = null; // an edit for the page that is being opened

const isTyped = (job) => isBox(job.control);
const isDark = () => getComputedStyle(document.querySelector(".stApp")).colorScheme === "dark";

function showProgress(share) {
  root.style.setProperty("--sent", share);
  root.classList.toggle("sending", share < 1);
}

// The server may lack a file, as after a reload, Undo or a restart. It is sent, and the request repeated.
async function ask(details) {
  const touch = matchMedia("(pointer: coarse)").matches;
  const request = { page, ...store.current({ page, ...details }), ui, sizes: plots.sizes, drawn: plots.drawn, dark: isDark(), touch, address, ...details };
  const refused = [];
  for (let resent = 0; ; resent += 1) {
    const reply = await channel.send({ ...request, files: resent < MOST_RESENT ? uploads.listed(refused) : {} });
    if (!reply.wanted) return { ...reply, page: request.page, asked: request.state };
    const { error } = await uploads.resend(reply.wanted, showProgress);
    showProgress(1);
    if (error) {
      refused.push(reply.wanted);
      faults.show(error, root);
    }
  }
}

function showBusy() {
  root.setAttribute("aria-busy", String(Boolean(running || finishing || downloading)));
}

function showHistory() {
  root.querySelectorAll("[data-command]").forEach((button) => (button.disabled = !store.can(button.dataset.command)));
}

const isPending = (control) => control === running?.control || queue.some((job) => job.control === control);

// Whether a control holds something newer than any reply.
function isHeld(element) {
  if (!element.matches("input, textarea")) return false;
  if (isPending(element) || element === gesture?.job.control) return true;
  return isBox(element) && (isInUse(element) || faults.isRefused(element));
}

// Returns whether a plot has changed its size, and so needs drawing again.
function paint(reply, moving) {
  painted = reply;
  document.body.classList.toggle("discrim-presenting", reply.presenting);
  if (!moving) settlePlot();
  else if (!root.classList.contains("moving")) {
    holdHeights(root);
    floatPlot(root, gesture?.job.control);
  }
  root.classList.toggle("moving", moving);
  root.dataset.route = channel.isLive() ? "live" : "streamlit";
  root.dataset.page = reply.page;
  root.querySelector(".loading")?.remove();
  const patch = () => patchChildren(root, reply.view[2], { isHeld, canvas: plots.canvas });
  keepingPlace(root, patch);
  if (faults.clearOutdated()) patch();
  if (!moving) fitFormulas(root);
  showHistory();
  root.querySelector("dialog:not([open])")?.showModal();
  const resized = !moving && plots.measure(resizes);
  // The errors wait for their regions, so that the two appear together.
  root.classList.toggle("unplotted", resized && Object.keys(reply.figures).length === 0);
  plots.draw(reply.figures, isTurning() || queue.some((job) => job.quiet), (zoom) => showUi({ zoom }));
  keepTurning();
  return resized;
}

// Fills in whatever the quick pass left out. A reply that an edit has overtaken is dropped.
async function finish() {
  if (finishing) return;
  finishing = true;
  try {
    while (painted.unfinished && !running && !gesture) {
      const basis = painted;
      showBusy();
      const reply = await ask({ thorough: true });
      if (reply.cancelled || painted !== basis || running || gesture) continue;
      if (reply.error) return faults.show(reply.error, root);
      // If this pass has changed the layout, another of its kind redraws it, so the two can't undo each other.
      if (paint(reply, false)) painted = { ...reply, unfinished: true };
    }
  } finally {
    finishing = false;
    showBusy();
  }
}

function refuse(job, message) {
  if (!painted && store.current().state) {
    store.retreat();
    refresh();
  } else if (!job.moving && job.gesture?.reply) {
    store.advance(job.gesture.reply.state); // a gesture that ends somewhere invalid keeps its last valid state
    refresh();
  }
  faults.show(message, root, job.control, job.edits?.at(-1));
  const reverting = job.control && !isTyped(job) && !job.moving;
  if (reverting || job.arriving || (job.edits && job.page !== page)) refresh();
}

// Sends a job's file ahead of its edit, and tells the edit which file it is.
async function askWithFile({ file, edits: [edit], page }) {
  const sent = await uploads.upload(file, showProgress).finally(() => showProgress(1));
  if (sent.error) return sent;
  const reply = await ask({ page, edits: [{ ...edit, name: file.name, ...sent }] });
  if (reply.error && !sent.known) uploads.drop(sent.digest);
  return reply;
}

// Each try waits for the entries before it to be judged, however quickly they were typed.
async function askTyped({ edits: [edit], control, page }) {
  const informed = edit.earlier ? { ...edit, earlier: store.typedEarlier(edit.op) } : edit;
  let reply;
  for (const company of faults.companiesFor(control)) {
    reply = await ask({ page, edits: [...company, informed] });
    if (reply.error) continue;
    if (edit.earlier) store.noteTyped(edit);
    faults.clearFor([...company, edit]);
    break;
  }
  return reply;
}

function askFor(job) {
  const { edits = [], moving = false } = job;
  if (job.file) return askWithFile(job);
  if (isTyped(job)) return askTyped(job);
  // An edit belongs to the page that it was made on, even if the user has moved on since.
  return ask({ edits, moving, page: edits.length ? job.page : page });
}

// Returns whether the page needs drawing again, as it says which files would outlast a reload.
async function accept(reply, edited) {
  if (reply.carrier) await uploads.hold(reply.carrier, new Blob([reply.asked]));
  if (edited) store.advance(reply.state);
  store.settle(reply);
  return (await uploads.use(reply.uses)) || Boolean(reply.carrier);
}

// A gesture's next position goes out before this one is painted, so that Python and Plotly work at once.
function askAhead(reply) {
  const [next] = queue;
  if (!next?.moving || next.page !== reply.page) return;
  plots.expect(reply.figures);
  next.answer = askFor(next);
}

async function perform(job) {
  job.prepare?.();
  const { edits = [], moving = false } = job;
  if (edits.length && job.page !== painted.page && !job.arriving) return; // its control went with the last page
  const asked = JSON.stringify(edits);
  if (!moving && job.gesture?.asked === asked) {
    // Let go where it was last drawn, so only the thorough pass is left to do.
    await accept(job.gesture.reply, true);
    painted = { ...painted, unfinished: true };
    return showHistory();
  }
  showBusy();
  const [reply] = await Promise.all([job.answer ?? askFor(job), plots.ready, styled]);
  running = { settling: true };
  if (reply.error) return refuse(job, reply.error);
  if (edits.length && !job.quiet && !isTyped(job)) faults.clear();
  if (moving) {
    Object.assign(job.gesture, { asked, reply });
    askAhead(reply);
  }
  const outdated = !moving && (await accept(reply, edits.length > 0 && !job.quiet));
  if (paint(reply, moving) || outdated || reply.page !== page) refresh();
  if (reply.notice) faults.notify(reply.notice, root);
}

async function run() {
  while (queue.length) await perform((running = queue.shift())).catch(reportError);
  running = null;
  showBusy();
  if (painted) finish();
}

function submit(job) {
  Object.assign(ui, job.ui);
  job.page ??= painted?.page;
  if (job.edits && !job.quiet) {
    job.gesture = job.moving ? Object.assign(gesture ?? {}, { job }) : gesture;
    gesture = job.moving ? job.gesture : null;
  }
  const last = queue.at(-1);
  if (last && (last.moving || last.refreshing)) queue.pop();
  queue.push(job);
  if (!running) drained = run();
}

function refresh() {
  if (!queue.length) submit(gesture?.job ?? { refreshing: true });
}

// Gives up the gesture under way, of which nothing has been committed.
function abandon() {
  gesture = null;
  submit({ refreshing: true });
}

function showUi(state) {
  Object.assign(ui, state);
  refresh();
}

// The server holds one download at a time for a tab.
function download(wanted) {
  // A value typed just before the click belongs in the file.
  const asked = { download: wanted, page, ui: { ...ui } };
  const request = drained.then(() => ({ ...asked, ...store.current() }));
  downloading += 1;
  showBusy();
  downloads = downloads
    .then(async () => {
      const reply = await ask(await request);
      const error = reply.error ?? (await save(reply.file));
      if (error) faults.show(error, root);
    })
    .catch(reportError)
    .finally(() => {
      downloading -= 1;
      showBusy();
    });
}

function command(button) {
  const { action } = button;
  if (action.download) return download(action.download);
  if (action.page) {
    onArrival = action.on_arrival;
    return channel.goTo(action.page);
  }
  if (action.command === "copy") return drained.then(() => copy(button)); // a note just typed belongs in the link
  faults.clear();
  if (action.command === "forget") return submit({ prepare: uploads.forget });
  submit({
    prepare() {
      store.travel(action.command);
      Object.assign(this, { edits: painted.afterUndo, quiet: true });
    },
  });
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

function start(appRoot) {
  address = forVisitors(appRoot);
  channel.connect(appRoot);
  const waiting = "Preparing the plot. A server that has just woken takes a few seconds longer.";
  root.append(Object.assign(document.createElement("p"), { className: "loading", role: "status", textContent: waiting }));
  closeMenuOnChoice();
  listenForGestures(root, { submit, showUi, abandon });
  listenForPointing(root, { showUi, ui });
  listenForTableCopies(root);
  keepTurning = listenForCamera(root, { submit, showUi, ui });
  listenForControls(root, { submit, showUi, command, isPending, isHeld });
  new MutationObserver(followTheme).observe(document.querySelector(".stApp"), { attributeFilter: ["class"] });
  followTheme();
}

// Streamlit calls this on every run of the page. The same root moves from page to page.
export function mount(component, appRoot) {
  const before = page;
  page = component.data.page;
  if (!before) start(appRoot);
  if (root.parentElement !== component.parentElement) component.parentElement.append(root);
  channel.attach(component);
  if (painted) store.writeAddress();
  if (page === before) return;
  faults.clear();
  submit(onArrival ? { edits: [onArrival], page, arriving: true } : { refreshing: true });
  onArrival = null;
}
