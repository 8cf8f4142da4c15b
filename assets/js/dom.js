// Brings the page into line with the tree that Python sent, touching only what differs,
// so that focus and drags survive. Strings only ever become text nodes.

const NAMESPACES = { svg: "http://www.w3.org/2000/svg", math: "http://www.w3.org/1998/Math/MathML" };
const NOT_ATTRIBUTES = new Set(["on", "key", "stale", "plot", "value", "checked"]);

function patchAttributes(element, attributes) {
  const before = element.attributesGiven ?? {};
  for (const name in before) {
    // Python may open a fold, but only the user closes one.
    if (!(name in attributes) && !NOT_ATTRIBUTES.has(name) && name !== "open") element.removeAttribute(name);
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (NOT_ATTRIBUTES.has(name) || before[name] === value) continue;
    element.setAttribute(name, value === true ? "" : value);
  }
  element.attributesGiven = attributes;
  element.action = attributes.on;
}

function patchValue(element, value) {
  if (element.localName !== "option" && element.value === value) return;
  element.value = value;
  // The caret would land at the end, and the next key be added to a number that the user never typed.
  if (element.type === "text" && element === document.activeElement) element.select();
}

function patchElement(element, [, attributes, children], hooks) {
  const held = hooks.isHeld(element);
  if (held && !element.type.startsWith("text")) return; // a slider's ends hold still too
  const keep = attributes.stale && element.attributesGiven;
  if (keep || element.attributesGiven?.stale) element.toggleAttribute("data-stale", Boolean(keep));
  patchAttributes(element, attributes);
  if (!keep && !attributes.plot) patchChildren(element, children, hooks);
  if ("value" in attributes && !held) patchValue(element, attributes.value);
  if (attributes.type === "checkbox") element.checked = Boolean(attributes.checked);
}

function identify(node) {
  if (typeof node === "string") return "";
  const [tag, attributes] = node;
  return `${tag} ${attributes.type ?? ""} ${attributes.key ?? attributes.plot ?? ""}`;
}

function create(node, parent, hooks) {
  if (typeof node === "string") return document.createTextNode(node);
  const [tag, { plot }] = node;
  return plot ? hooks.canvas(plot) : document.createElementNS(NAMESPACES[tag] ?? parent.namespaceURI, tag);
}

export function patchChildren(parent, nodes, hooks) {
  const spare = new Map();
  for (const child of parent.childNodes) {
    if (!spare.has(child.identity)) spare.set(child.identity, []);
    spare.get(child.identity).push(child);
  }
  const children = nodes.map((node) => {
    const identity = identify(node);
    return Object.assign(spare.get(identity)?.shift() ?? create(node, parent, hooks), { identity });
  });
  // What has no identity was put there by other code, which also takes it away.
  spare.forEach((unused, identity) => identity !== undefined && unused.forEach((child) => child.remove()));
  let place = parent.firstChild;
  children.forEach((child, index) => {
    while (place && place.identity === undefined) place = place.nextSibling;
    if (child === place) place = place.nextSibling;
    else parent.insertBefore(child, place);
    const node = nodes[index];
    if (typeof node !== "string") patchElement(child, node, hooks);
    else if (child.data !== node) child.data = node;
  });
}
