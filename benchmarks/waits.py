"""How long each page and action keeps a user waiting, in Chromium."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.browsing import IDLE, drag_latency, new_page
from benchmarks.common import duration, seconds, write_table
from tests.serving import NO_CHROMIUM, Server, chromium

SIZES = [(classes, rows) for rows in (150, 1_000_000) for classes in (2, 5, 12, 30)]


def _await(page, selector):
    page.wait_for_function(
        "([shown, idle]) => document.querySelector(shown) && document.querySelector(idle)",
        arg=[selector, IDLE],
    )


def _start(browser):
    """Seconds from launching a server to the first picture, and for a second visitor's first picture."""
    pages, server = [new_page(browser), new_page(browser)], Server()

    def visit(page):
        page.goto(server.url)
        _await(page, ".handle.mean")

    try:
        cold = seconds(lambda: (server.start(), visit(pages[0])))
        pages[0].wait_for_timeout(4000)
        return cold, seconds(visit, pages[1])
    finally:
        server.stop()
        for page in pages:
            page.close()


def _journey(browser, server, path, random):
    page = new_page(browser)
    page.goto(f"{server.url}data")
    page.wait_for_selector("input[type=file]", state="attached")
    page.wait_for_timeout(500)

    def upload():
        page.locator("input[type=file]").set_input_files(path)
        _await(page, ".plot.matrix .main-svg")

    def switch(name, selector):
        page.get_by_role("link", name=name, exact=True).dispatch_event("click")
        _await(page, selector)

    def press(name, selector):
        page.get_by_role("button", name=name, exact=True).dispatch_event("click")
        _await(page, selector)

    def download(name):
        with page.expect_download():
            page.get_by_role("button", name=name).first.dispatch_event("click")

    def sampling():
        page.get_by_role("link", name="Sampling", exact=True).dispatch_event("click")
        page.wait_for_selector("[aria-label$='against sample size'] .main-svg", state="attached")

    times = {"Upload, to the scatter plots": seconds(upload)}
    times["Explore, in 3-D"] = seconds(switch, "Explore", ".gl-container canvas")
    times["Switch to 2-D"] = seconds(press, "2-D", ".rims")
    handle = page.get_by_label("Mean of c01", exact=True)
    times["One move of a drag"] = drag_latency(page, random, handle, ".handles", 12)
    times["Share dialog"] = seconds(press, "Share", "dialog[open]")
    times |= {f"Export {name}": seconds(download, name) for name in ("PNG", "HTML page")}
    page.keyboard.press("Escape")
    steps = {
        "Report": partial(switch, "Report", ".answer"),
        "Export the report": partial(download, "Download as HTML"),
        "Fisher": partial(switch, "Fisher", "[aria-label='Projection direction']"),
        "Trade-offs": partial(switch, "Trade-offs", "[aria-label='Cut-off on the chart']"),
        "Lessons": partial(switch, "Lessons", ".lesson .rims"),
        "Sampling, to the first curves": sampling,
    }
    times |= {name: seconds(step) for name, step in steps.items()}
    page.close()
    return times


def run(random):
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        if browser is None:
            raise SystemExit(NO_CHROMIUM)
        starts = _start(browser)
        with Server() as server:
            # The first journey only warms the server up.
            journeys = [
                _journey(
                    browser, server, write_table(random, Path(folder) / "table.csv", rows, classes, 3), random
                )
                for classes, rows in [SIZES[1], *SIZES]
            ][1:]
    names = ["Launch to first picture", "A visitor's first picture"]
    return [
        ["Classes × rows", *(f"{classes} × {rows:,}" for classes, rows in SIZES)],
        *([name, *(duration(times[name]) for times in journeys)] for name in journeys[0]),
        *(
            [name, duration(value), *[""] * (len(SIZES) - 1)]
            for name, value in zip(names, starts, strict=True)
        ),
    ]
