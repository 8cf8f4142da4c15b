"""From launching a server with nothing compiled to its first picture in Chromium, beside the release."""

import base64
import compileall
import json
import tempfile
import zlib
from pathlib import Path

import numpy as np

from benchmarks.browsing import IDLE, new_page
from benchmarks.common import HEAD, compared, duration, random_classes, seconds
from benchmarks.heavy import _RELEASE as RELEASE
from benchmarks.heavy import scenario_of, unpack_release
from tests.serving import NO_CHROMIUM, ROOT, STREAMLIT_RUN, Server, chromium

RUNS = 3


def wake_seconds(browser, checkout, query, picture):
    page = new_page(browser)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as kernels:
        server = Server(STREAMLIT_RUN, {"NUMBA_CACHE_DIR": kernels}, cwd=checkout)

        def wake():
            page.goto(server.start().url + query)
            page.wait_for_selector(picture, state="attached")

        try:
            return seconds(wake)
        finally:
            server.stop()
            page.close()


def _link_in_space(random):
    """In the release's format, which both versions open."""
    contents = json.dumps({"scenario": scenario_of(*random_classes(random, 3, 3))}).encode()
    return f"?s=1.{base64.urlsafe_b64encode(zlib.compress(contents)).rstrip(b'=').decode()}"


def run(random):
    visits = {
        "the opening example": ("", f"{IDLE} .handle.mean"),
        "a link in 3-D, before its last digits": (_link_in_space(random), ".gl-container canvas"),
    }
    rows = [HEAD]
    with chromium() as browser, tempfile.TemporaryDirectory() as release:
        if browser is None:
            raise SystemExit(NO_CHROMIUM)
        checkouts = [ROOT, Path(release)] if unpack_release(release) else [ROOT]
        for checkout in checkouts:
            compileall.compile_dir(checkout / "discrim_core", quiet=1)
        for name, visit in visits.items():
            runs = [[wake_seconds(browser, checkout, *visit) for checkout in checkouts] for _ in range(RUNS)]
            ours, *released = np.median(runs, axis=0)
            work = f"Launch with nothing compiled to the first picture: {name}"
            peer = f"commit {RELEASE}"
            absent = [work, peer, duration(ours), "not in this checkout", "", "2×"]
            rows.append(compared(work, peer, ours, released[0], 2) if released else absent)
    return rows
