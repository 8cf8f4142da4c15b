// Hands figures to Plotly, and reports their sizes and zooms back.

import { withLiveCamera } from "./camera.js";
import { lighten, pixelRatio, suitResolution } from "./scenes.js";
import { reshape, restack, skeletonOf } from "./shapes.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, scrollZoom: true, doubleClick: false, showTips: false, typesetMath: false };
const SMALLEST = 60;

let Plotly = null;

export const ready = new Promise((resolve, reject) => {
  const script = Object.assign(document.createElement("script"), { src: new URL("../plotly.js", import.meta.url) });
  script.onload = () => resolve((Plotly = window.Plotly));
  script.onerror = reject;
  document.head.append(script);
});

// A canvas outlives its page, so that a return needs no new WebGL context.
const canvases = new Map();

export function canvas(name) {
  if (!canvases.has(name)) canvases.set(name, document.createElement("div"));
  return canvases.get(name);
}

const onPage = () => [...canvases].filter(([, element]) => element.isConnected);

export const sizes = {};
export const drawn = {}; // Python leaves out a figure whose digest is here

// For a request that is sent just before these figures are drawn.
export function expect(figures) {
  for (const [name, figure] of Object.entries(figures)) if (figure) drawn[name] = figure.digest;
}

// Returns whether a plot is now of another size than Python was last told.
export function measure(observer) {
  let changed = false;
  for (const [name, element] of onPage()) {
    const { clientWidth: width, clientHeight: height } = element.parentElement;
    if (element.watched !== element.parentElement) {
      if (element.watched) observer.unobserve(element.watched);
      observer.observe((element.watched = element.parentElement));
    }
    if (Math.min(width, height) < SMALLEST || (sizes[name]?.[0] === width && sizes[name][1] === height)) continue;
    sizes[name] = [width, height];
    changed = true;
  }
  return changed;
}

function listen(name, element, onZoom) {
  element.on("plotly_relayouting", (change) => {
    if (!element.layout.scene && change) element.parentElement.classList.add("panning");
    element.skeleton = null;
  });
  element.on("plotly_relayout", () => {
    const { xaxis, yaxis, dragmode } = element.layout;
    drawn[name] = element.skeleton = null;
    if (dragmode !== "pan") return;
    onZoom({ picture: element.picture, x: xaxis.range, y: yaxis.range });
  });
}

function show(element, figure, turning) {
  const skeleton = skeletonOf(figure);
  if (skeleton && skeleton === element.skeleton) return reshape(element, figure);
  element.skeleton = skeleton;
  const { data, layout } = figure;
  const config = { ...CONFIG, staticPlot: !layout.dragmode && !layout.scene, plotGlPixelRatio: pixelRatio() };
  Plotly.react(element, data, turning ? withLiveCamera(layout, element) : layout, config).then(() => {
    lighten(element);
    restack(element);
  });
}

// While `turning`, the camera on screen is newer than the figure's.
export function draw(figures, turning, onZoom) {
  for (const [name, element] of onPage()) {
    const figure = figures[name];
    if (!turning) element.parentElement.classList.remove("turning");
    suitResolution(element, Boolean(element.closest(".moving")));
    if (!figure) continue;
    element.parentElement.classList.remove("panning");
    const fresh = element.picture === undefined;
    element.picture = figure.picture;
    drawn[name] = turning && figure.layout.scene ? null : figure.digest;
    show(element, figure, turning);
    if (fresh) listen(name, element, onZoom);
  }
}

export function toImage(figure, format) {
  const { width, height } = figure.layout;
  return Plotly.toImage({ ...figure, config: CONFIG }, { format, width, height, scale: format === "png" ? 2 : 1 });
}
