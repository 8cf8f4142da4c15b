// Keeps Plotly's 3-D scenes quick to redraw. It reaches into them, as Plotly has no settings for this.

const FINEST = 2; // pixels drawn for each of the page's. Plotly takes 2 even where the screen has 1
const COARSE = 0.5; // of that
const SLOW_FRAME_MS = 40;

let struggling = false; // as without a graphics card

export const pixelRatio = () => Math.min(devicePixelRatio, FINEST);

export function scenesOf(canvas) {
  const layouts = Object.entries(canvas?._fullLayout ?? {}).filter(([name]) => name.startsWith("scene"));
  return layouts.map(([, layout]) => layout._scene).filter(Boolean);
}

// A scene frees its picking buffers only when its objects change, so a blank one comes and goes.
function stopPicking(glplot) {
  for (const object of glplot.objects) object.pickSlots = 0;
  const blank = {};
  glplot.add(blank);
  glplot.remove(blank);
}

// At each redraw Plotly sets a scene's drag mode anew, which locks its camera for half a second.
// It also draws everything a second time to find what is under the pointer, which nothing here asks.
export function lighten(canvas) {
  for (const scene of scenesOf(canvas)) {
    scene.updateFx = () => {};
    scene.glplot.mouseListener.enabled = false;
    if (scene.glplot.objects.some((object) => object.pickSlots)) stopPicking(scene.glplot);
  }
}

// A machine that has once fallen behind draws fewer pixels in mid-gesture. Call it before a redraw.
export function suitResolution(canvas, moving) {
  const scenes = scenesOf(canvas);
  for (const { glplot } of scenes) glplot.pixelRatio = pixelRatio() * (moving && struggling ? COARSE : 1);
  if (!moving || struggling || !scenes.length) return;
  const began = performance.now();
  requestAnimationFrame(() => setTimeout(() => (struggling ||= performance.now() - began > SLOW_FRAME_MS)));
}
