// Carries a message to Python and brings back the reply: over the live route where the host passes it,
// and otherwise over Streamlit's own connection.

const PATIENCE_MS = 1500;
const REPOST_MS = 4000; // should a message be lost in any other way
const LONGEST_RETRY_MS = 30000;
const PIECE_ID = 0; // a binary message has no room for an id, and only one is under way at a time

let lastId = Math.floor(Math.random() * 2 ** 40);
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

// Gives null if there is no live route, or if it closes first.
async function overSocket(id, data) {
  if (!socket) await opening;
  if (!socket) return null;
  return new Promise((finish) => {
    onSocket.set(id, finish);
    socket.send(data);
  });
}

let component = null;
const posted = []; // Streamlit keeps one value for the component, so only the first is under way

function post() {
  if (posted.length) component.setStateValue("message", { id: posted[0].id, text: posted[0].text, at: Date.now() });
}

function finishFirst(reply) {
  posted.shift().finish(reply);
  post();
}

// Streamlit drops what is posted while it is disconnected, and doesn't rerun the page when it reconnects.
function postOnReconnecting() {
  const app = document.querySelector(".stApp");
  const observer = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && post());
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  setInterval(() => app.dataset.testScriptState === "notRunning" && post(), REPOST_MS);
}

export function attach(next) {
  if (!component) postOnReconnecting();
  const moved = component?.data.page !== next.data.page;
  component = next;
  if (posted.length && next.data.answered === posted[0].id) finishFirst(JSON.parse(next.data.reply));
  else if (moved) post();
}

function overStreamlit(message) {
  return new Promise((finish) => {
    posted.push({ id: message.id, text: JSON.stringify(message), thorough: message.thorough, finish });
    if (posted.length === 1) post();
    else if (posted[0].thorough) finishFirst({ cancelled: true }); // nothing waits behind slow work
  });
}

export async function send(contents) {
  const message = { ...contents, id: ++lastId };
  return (await overSocket(message.id, JSON.stringify(message))) ?? overStreamlit(message);
}

function asBase64(blob) {
  return new Promise((onload, onerror) => {
    Object.assign(new FileReader(), { onload, onerror }).readAsDataURL(blob);
  }).then(({ target }) => target.result.split("base64,")[1] ?? "");
}

export async function sendPiece(blob) {
  const reply = await overSocket(PIECE_ID, await blob.arrayBuffer());
  return reply ?? overStreamlit({ id: ++lastId, transfer: "piece", piece: await asBase64(blob) });
}

export const goTo = (page) => component.setTriggerValue("page", page);

export const isLive = () => socket !== null;
