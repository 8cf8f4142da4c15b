"""What a visitor does in the browser."""

import time
from contextlib import suppress

import numpy as np
from playwright.sync_api import expect

PATIENCE = 120  # seconds; a server's first start compiles its kernels
MS = 1000 * PATIENCE
SECRET = "Quillwort"  # a class name that occurs nowhere but in the uploaded file


def eventually(condition, describe=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise AssertionError(f"It never happened. {describe()}")


def idle(page):
    page.locator(".discrim[aria-busy=false][data-route]").wait_for(state="attached")
    return page


def visit(page, url):
    page.goto(url)
    return idle(page)


def go_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()


def error(page):
    return page.get_by_test_id("error-qda").text_content()


def drag(page):
    """Moves the first mean, and checks that the error follows before the button is released."""
    handle = page.get_by_label("Mean of").first
    handle.hover()
    before, box = error(idle(page)), handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 40, box["y"] + 25, steps=3)
    expect(page.get_by_test_id("error-qda")).not_to_have_text(before, timeout=MS)
    page.mouse.up()
    return error(idle(page))


def table(rows, label=SECRET):
    points = np.random.RandomState(0).normal(size=(rows, 2)) + np.arange(rows)[:, None] % 2
    lines = (f"{x:.12f},{y:.12f},{label if row % 2 else 'Other'}\n" for row, (x, y) in enumerate(points))
    return ("length,width,kind\n" + "".join(lines)).encode()


def offer(page, contents, name="plants.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": contents}
    page.locator("input[type=file]").first.set_input_files(file)


def in_key(page, label):
    """A class's entry in the key of the Data page's plot."""
    return page.locator(".discrim .key").get_by_text(label)


def upload(page, rows=200, label=SECRET):
    """On the Data page."""
    offer(page, table(rows, label))
    in_key(page, label).wait_for()
    idle(page)


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path().read_text(encoding="utf-8")
