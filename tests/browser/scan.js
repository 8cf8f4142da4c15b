// Lists the text on the page that is cut short, broken inside a word, covered or overlapping.
() => {
  const root = document.querySelector("dialog[open], .menu:popover-open") ?? document.querySelector(".discrim");
  const SLACK = 1.5;
  const findings = new Set();
  const quoted = (words) => `"${words.trim().slice(0, 48)}"`;
  const shared = (a, b) => ({
    left: Math.max(a.left, b.left), right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top), bottom: Math.min(a.bottom, b.bottom),
  });
  const isEmpty = (box) => box.right - box.left <= SLACK || box.bottom - box.top <= SLACK;

  // A line's box is taller than its letters.
  function inked(line, element) {
    const { left, right, top, bottom, width, height } = line;
    const turned = element.closest("text[transform*='rotate(-90']");
    const [x, y] = turned ? [0.2 * width, 0] : [0, 0.2 * height];
    return { left: left + x, right: right - x, top: top + y, bottom: bottom - y };
  }

  function frameOf(element, style) {
    const id = style.clipPath.match(/#([^")]+)/)?.[1];
    const clip = id && document.getElementById(id)?.firstElementChild;
    if (!clip) return element.getBoundingClientRect();
    const { e: x, f: y } = element.getScreenCTM();
    const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => clip[name].baseVal.value);
    return { left: x + left, right: x + left + width, top: y + top, bottom: y + top + height };
  }

  // The words around a plot have a box each. Past its edge they run under the side panel or a neighbour.
  function spills(box, element) {
    const home = !element.closest(".definition") && element.closest(".lead, .about")?.getBoundingClientRect();
    return home && (box.right - home.right > SLACK || box.bottom - home.bottom > SLACK);
  }

  // The part of a box that shows. What can be scrolled to isn't cut.
  function showing(box, element, words) {
    for (let holder = element; holder && root.contains(holder); holder = holder.parentElement) {
      const style = getComputedStyle(holder);
      if (style.clipPath.startsWith("inset")) return null; // only for screen readers
      const clips = style.overflowX !== "visible" || style.clipPath !== "none";
      if (!clips || ["inline", "contents"].includes(style.display) && holder instanceof HTMLElement) continue;
      const part = shared(box, frameOf(holder, style));
      const lost = (from, to) => part[from] - box[from] > SLACK || box[to] - part[to] > SLACK;
      const scrolls = (overflow) => ["auto", "scroll"].includes(overflow);
      const cut = lost("left", "right") && !scrolls(style.overflowX)
        || lost("top", "bottom") && (!scrolls(style.overflowY) || holder.matches(".about"));
      if (cut) findings.add(`cut: ${quoted(words)}`);
      if (isEmpty((box = part))) return null;
    }
    if (spills(box, element)) findings.add(`spills: ${quoted(words)}`);
    if (box.left < -SLACK || box.right > innerWidth + SLACK) findings.add(`off the screen: ${quoted(words)}`);
    return box;
  }

  const texts = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data: words, parentElement: element } = walker.currentNode;
    if (!words.trim() || element.closest("option, math, textarea")) continue;
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    if (element.closest("svg") && words.includes("…")) findings.add(`shortened: ${quoted(words)}`);
    const range = new Range();
    for (const { 0: word, index } of words.matchAll(/\p{L}{2,20}/gu)) {
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + word.length);
      const parts = [...range.getClientRects()].filter((part) => part.width);
      if (parts.length > 1 && !element.closest("svg, .marked")) findings.add(`broken: ${quoted(word)}`);
    }
    range.selectNodeContents(walker.currentNode);
    for (const line of range.getClientRects()) {
      const box = line.width && showing(inked(line, element), element, words);
      if (box) texts.push({ words, box, element, node: walker.currentNode });
    }
  }

  // These lie over the page by design, on a background of their own.
  const layer = ({ element }) => element.closest(".tip, .definition, .banner, .toolbar, .tiles, tr > :first-child");
  for (const [place, one] of texts.entries()) {
    for (const other of texts.slice(0, place)) {
      if (one.node === other.node || isEmpty(shared(one.box, other.box)) || layer(one) !== layer(other)) continue;
      findings.add(`overlap: ${quoted(other.words)} and ${quoted(one.words)}`);
    }
  }
  for (const cover of root.querySelectorAll(".callout, .zoom button, .badge")) {
    for (const { words, box, element } of texts) {
      if (cover.contains(element) || layer({ element }) || isEmpty(shared(box, cover.getBoundingClientRect()))) continue;
      findings.add(`covered: ${quoted(words)} by ${quoted(cover.textContent)}`);
    }
  }

  const ruler = document.createElement("canvas").getContext("2d");
  for (const control of root.querySelectorAll("select, input[type=text]:not([readonly])")) {
    if (!control.checkVisibility()) continue;
    const style = getComputedStyle(control);
    const words = control.selectedOptions?.[0]?.text ?? control.value;
    const arrow = control.matches("select") ? 18 : 0;
    const room = control.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - arrow;
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    if (ruler.measureText(words).width > room + SLACK) findings.add(`cut: ${quoted(words)} in its box`);
  }
  return [...findings];
};
