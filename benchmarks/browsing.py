"""Timing inside a real page."""

import numpy as np

IDLE = ".discrim[aria-busy=false]"

# Measures from the next `trigger` event until the watched text has changed and been painted.
_ARM = """([selector, trigger]) => {
  const text = () => {
    const element = document.querySelector(selector);
    return element?.matches(".handles") ? element.innerHTML : element?.textContent;
  };
  const before = text();
  let start = null;
  addEventListener(trigger, (event) => (start = event.timeStamp), { once: true, capture: true });
  window.painted = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (start === null || !text() || text() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => {
        const afterPaint = new MessageChannel();
        afterPaint.port1.onmessage = () => {
          const gl = document.querySelector(".gl-container canvas")?.getContext("webgl");
          gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)); // waits for the scene
          resolve(performance.now() - start);
        };
        afterPaint.port2.postMessage(0);
      });
    });
    const everything = { subtree: true, childList: true, characterData: true, attributes: true };
    observer.observe(document.body, everything);
  });
}"""


def new_page(browser):
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.set_default_timeout(180_000)
    return page


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def input_to_paint(page, selector, trigger, act):
    page.evaluate(_ARM, [selector, trigger])
    act()
    return page.evaluate("Promise.race([painted, new Promise((_, fail) => setTimeout(fail, 20000))])") / 1000


def wander(random, steps, reach=40):
    """Offsets in pixels, each well away from the last."""
    return random.uniform(0.3 * reach, reach, (steps, 2)) * np.resize([[1], [-1]], (steps, 1))


def drag_latency(page, random, handle, watched, steps=30, pause=120):
    """The median over moves of one held handle, the first few left out."""
    start, times = centre(handle), []
    page.mouse.move(*start)
    page.mouse.down()
    for offset in wander(random, steps):
        times.append(
            input_to_paint(page, watched, "pointermove", lambda to=start + offset: page.mouse.move(*to))
        )
        page.wait_for_timeout(pause + random.uniform(0, 17))
    page.mouse.up()
    page.wait_for_selector(IDLE, state="attached")
    return np.median(times[steps // 6 :])
