// Carries a request to Python and brings back the reply: over the live route where the host passes it,
// and otherwise, or when uploaded rows are needed, over Streamlit's own connection.

const PATIENCE_MS = 1500;
const REPOST_MS = 4000; // should a request be lost in any other way
const LONGEST_RETRY_MS = 30000;

let socket = null;
let opening = null;
const onSocket = new Map();

export function connect(root, retryMs = 500) {
  const attempt = new WebSocket(`${root.replace(/^http/, "ws")}discrim/live`);
  const settled = new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS);
    attempt.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      // Only a greeting proves that the route, and not some proxy, has accepted us.
      if (reply.ready) {
        socket = attempt;
        retryMs = 250;
        resolve();
      }
      onSocket.get(reply.id)?.(reply);
      onSocket.delete(reply.id);
    };
    attempt.onclose = () => {
      socket = null;
      resolve();
      onSocket.forEach((finish) => finish(null));
      onSocket.clear();
      setTimeout(() => connect(root, Math.min(2 * retryMs, LONGEST_RETRY_MS)), retryMs);
    };
  });
  opening ??= settled;
}

let component = null;
let awaited = null;
let turn = Promise.resolve();

function post() {
  component.setStateValue("message", awaited && { ...awaited.message, posted: Date.now() });
}

// Streamlit drops what is posted while it is disconnected, and doesn't rerun the page when it reconnects.
// Posting again recovers a lost request, and lets a new process learn of this tab.
function postOnReconnecting() {
  const app = document.querySelector(".stApp");
  const observer = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && post());
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  setInterval(() => awaited && app.dataset.testScriptState === "notRunning" && post(), REPOST_MS);
}

export function attach(next) {
  if (!component) postOnReconnecting();
  const moved = component?.data.visit !== next.data.visit;
  component = next;
  if (awaited && next.data.answered === awaited.message.id) {
    awaited.finish(JSON.parse(next.data.reply));
    awaited = null;
  } else if (awaited && moved) post();
}

// Streamlit keeps one value for the component, so its requests take turns.
function overStreamlit(request, seen) {
  const message = { id: request.id, text: JSON.stringify(request), seen };
  turn = turn.then(
    () =>
      new Promise((finish) => {
        awaited = { message, finish };
        post();
      }),
  );
  return turn;
}

export async function send(request, { tables, seen }) {
  if (!tables) await opening;
  if (!tables && socket) {
    const reply = await new Promise((finish) => {
      onSocket.set(request.id, finish);
      socket.send(JSON.stringify(request));
    });
    if (reply) return reply;
  }
  return overStreamlit(request, seen);
}

export const isLive = () => socket !== null;
