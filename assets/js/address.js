// The address that the visitor sees. On Streamlit Community Cloud that belongs to a wrapper page,
// which holds the app in a frame under a prefix. Only the wrapper can wake a sleeping app.

const INNER_PREFIX = "/~/+/";

// The wrapper has the app's own origin, or else there would be no frame element to see.
const wrapper = location.pathname.includes(INNER_PREFIX) && frameElement ? parent : null;

const codeIn = (part) => new URLSearchParams(part.slice(1)).get("s");

// A link to an upload's scenario is in the fragment, which browsers don't send to servers or their logs.
const privateCode = () => codeIn(wrapper?.location.hash ?? "") ?? codeIn(location.hash);

export const linkedCode = () => privateCode() ?? codeIn(location.search);

export const forVisitors = (root) => root.replace(INNER_PREFIX, "/");

// These messages are the ones that Streamlit itself sends to its host.
const tellWrapper = (news) => wrapper.postMessage({ stCommVersion: 1, ...news }, location.origin);

function rewrite(view, code) {
  const address = new URL(view.location.href);
  address.hash = "";
  if (code) address.searchParams.set("s", code);
  else address.searchParams.delete("s");
  if (address.href === view.location.href) return;
  if (view === wrapper) {
    tellWrapper({ type: "SET_QUERY_PARAM", queryParams: address.search });
    if (view.location.hash) tellWrapper({ type: "UPDATE_HASH", hash: "" });
  }
  view.history.replaceState(view.history.state, "", address);
}

let retry = null;

// A fragment is cleared once it has been opened, or a reload would open it again over later work.
export function showCode(code) {
  clearTimeout(retry);
  try {
    rewrite(window, code);
    if (wrapper) rewrite(wrapper, code);
  } catch {
    retry = setTimeout(showCode, 1000, code); // Safari limits how often the address may change
  }
}

// A link that differs from this page only in its fragment loads nothing by itself.
for (const view of [window, wrapper]) view?.addEventListener("hashchange", () => privateCode() && location.reload());
