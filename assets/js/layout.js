// The little layout that CSS can't do by itself.

const SMALLEST_FORMULA = 0.7;

let sought = null;
let nextPlace = null;
const STEP_HEADING = ".lesson .body > header";

// Browsers don't break lines of MathML, so a long formula shrinks to its panel.
export function fitFormulas(root) {
  for (const formula of root.querySelectorAll(".formula:has(math)")) {
    formula.style.fontSize = "";
    const share = formula.clientWidth / formula.scrollWidth;
    if (share < 1) formula.style.fontSize = `${Math.max(0.96 * share, SMALLEST_FORMULA)}em`;
  }
}

// On a phone Streamlit's menu covers the page, and would stay open after a choice.
export function closeMenuOnChoice() {
  document.addEventListener("click", ({ target }) => {
    if (target.closest?.("[data-testid=stSidebarNavLink]")) {
      document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
    }
  });
}

// Names the place to bring into view as soon as it is painted.
export function seek(place) {
  nextPlace = place;
}

function showNextPlace(root) {
  const place = nextPlace && root.querySelector(`[data-place="${nextPlace}"]`);
  if (!place) return;
  nextPlace = null;
  const fold = place.closest("details");
  if (fold) fold.open = true;
  (fold ?? place.closest("section")).scrollIntoView({ block: "nearest" });
}

// Runs `patch` without stranding the user: if the focused control goes, the keyboard carries on from
// the same panel, and an answer that appears below the fold is brought into view. A new step starts at its top.
export function keepingPlace(root, patch) {
  const focused = root.querySelector(":focus");
  const side = focused?.closest(".side");
  const outcome = root.querySelector(".question [role=status]:empty");
  const wasPainted = root.querySelector(".workspace");
  const heading = root.querySelector(STEP_HEADING);
  patch();
  const newHeading = root.querySelector(STEP_HEADING);
  if (wasPainted && newHeading !== heading) newHeading?.scrollIntoView({ block: "end" });
  if (side?.isConnected && (!focused.isConnected || focused.disabled)) {
    Object.assign(side, { tabIndex: -1 }).focus({ preventScroll: true });
  }
  if (outcome?.textContent) outcome.scrollIntoView({ block: "nearest" });
  showNextPlace(root);
  // What was asked for on another page is followed until the results above it have arrived.
  sought = root.querySelector("[data-reveal]")?.closest("details").firstElementChild ?? sought;
  if (sought?.isConnected) sought.scrollIntoView({ block: "center" });
  if (!root.querySelector("progress")) sought = null;
}
