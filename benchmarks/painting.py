"""Input to paint in Chromium, beside the baseline app."""

import time

import numpy as np

from benchmarks.browsing import IDLE, centre, drag_latency, input_to_paint, new_page, wander
from benchmarks.common import HEAD, baseline_server, compared, random_costs, verdict
from discrim_core.app.state.links import encode
from discrim_core.app.state.presets import opening, preset
from tests.serving import NO_CHROMIUM, Server, chromium

_ERRORS = ".tiles"
# It watches the first class's region, as the errors' digits needn't change with every frame.
_COUNT_FRAMES = """() => {
  window.frames_ = 0;
  let last = null;
  (function look() {
    const region = document.querySelector(".shape-group[data-index='0'] path").getAttribute("d");
    window.frames_ += region !== last;
    last = region;
    requestAnimationFrame(look);
  })();
}"""


def _listen(page):
    """The sizes of the websocket messages that arrive."""
    sizes = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda data: sizes.append(len(data))))
    return sizes


def open_scenario(page, server, scenario):
    page.goto(f"{server.url}?s={encode(scenario)}")
    page.wait_for_selector(IDLE, state="attached")
    page.wait_for_timeout(2000)
    return page.get_by_label("Mean of A", exact=True)


def _baseline(browser, server, random, spatial):
    """Seconds from letting go of its slider to the new picture, and the bytes of one change."""
    page, steps, times = new_page(browser), 8 if spatial else 24, []
    sizes = _listen(page)
    page.goto(server.url + "?3d=1" * spatial)
    page.wait_for_selector(".gtitle")
    page.wait_for_timeout(3000)
    thumb = page.get_by_test_id("stSliderThumbValue")
    home, sizes[:] = centre(thumb) + np.array([0, 18]), []
    for offset in wander(random, steps, 300):
        page.mouse.move(*centre(thumb) + np.array([0, 18]))
        page.mouse.down()
        page.mouse.move(home[0] + offset[0], home[1])
        page.wait_for_timeout(300)
        times.append(input_to_paint(page, ".gtitle", "pointerup", page.mouse.up))
        page.wait_for_timeout(300)
    page.close()
    return np.median(times[steps // 6 :]), sum(sizes) / steps


def frame_rate(page, handle):
    start = centre(handle)
    page.mouse.move(*start)
    page.mouse.down()
    page.evaluate(_COUNT_FRAMES)
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < 4:
        page.mouse.move(*start + 70 * np.array([np.sin(3 * elapsed), np.cos(3 * elapsed) - 1]))
    frames = page.evaluate("frames_")
    page.mouse.up()
    return frames / elapsed


def _flat(browser, server, random, baseline):
    costly = opening().changed({"costs": random_costs(random, 3).round(1).tolist()})
    for name, scenario, target in [("the opening example", opening(), 4), ("general costs", costly, 3)]:
        page = new_page(browser)
        handle = open_scenario(page, server, scenario)
        yield compared(
            f"Input to paint, {name}",
            "the baseline",
            drag_latency(page, random, handle, _ERRORS),
            baseline,
            target,
        )
        rate = frame_rate(page, handle)
        yield [
            f"Frames a second in a drag, {name}",
            "the baseline",
            f"{rate:.0f}",
            "none until release",
            "",
            verdict("30", rate >= 30),
        ]
        page.close()
    page = new_page(browser)
    page.route_web_socket("**/discrim/live", lambda socket: socket.close())
    latency = drag_latency(page, random, open_scenario(page, server, opening()), _ERRORS)
    yield [*compared("Input to paint, without the live route", "the baseline", latency, baseline, 1)[:-1], ""]
    page.close()


def _spatial(browser, server, random, baseline, baseline_bytes):
    page = new_page(browser)
    sizes = _listen(page)
    handle = open_scenario(page, server, preset("space"))
    sizes.clear()
    latency = drag_latency(page, random, handle, _ERRORS, 18, 400)
    page.wait_for_timeout(2000)
    peer = "a 48³ `go.Isosurface`"
    yield compared("Input to paint, three classes in 3-D", peer, latency, baseline, 16)
    # The last move, and the sharp surfaces that follow its release.
    yield compared(
        "Bytes for that change, sharpened",
        peer,
        sum(sizes[-2:]),
        baseline_bytes,
        10,
        lambda n: f"{n / 1000:,.0f} kB",
    )
    page.close()


def run(random):
    with chromium() as browser:
        if browser is None:
            raise SystemExit(NO_CHROMIUM)
        with baseline_server() as server:
            flat, spatial = (
                _baseline(browser, server, random, False),
                _baseline(browser, server, random, True),
            )
        with Server() as server:
            return [
                HEAD,
                *_flat(browser, server, random, flat[0]),
                *_spatial(browser, server, random, *spatial),
            ]
