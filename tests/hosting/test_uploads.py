"""One visitor's data is theirs alone, and only for as long as they stay."""

import json
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.hosting.visitor import SECRET, eventually, idle, in_key, offer, table, upload, visit
from tests.serving import Server

pytestmark = pytest.mark.slow

MB = 2**20
BUDGET_MB = 150
LARGEST_MB = BUDGET_MB // 6

# Runs the app with every file that it opens for writing reported, nameless temporary ones included.
WATCHED = """
import os, sys
from discrim_core.app.server.launcher import main

def watch(event, arguments):
    if event == "open" and isinstance(arguments[0], str) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        print("WRITES", arguments[0], flush=True)

sys.addaudithook(watch)
main()
"""


@pytest.fixture(scope="module")
def watched():
    command = [sys.executable, "-c", WATCHED, "--no-browser", "--port={port}"]
    with Server(command, {"DISCRIM_UPLOAD_BUDGET_MB": str(BUDGET_MB)}) as running:
        yield running


def test_an_upload_reaches_no_disk_no_log_and_no_other_visitor(watched, new_visitor):
    owner = visit(new_visitor(), f"{watched.url}data")
    assert len(table(50_000)) > MB
    upload(owner, rows=50_000)
    written = [line for line in watched.log.splitlines() if line.startswith("WRITES")]
    assert [line for line in written if "__pycache__" not in line] == []
    assert SECRET not in watched.log
    assert "plants" not in watched.log
    assert owner.url == f"{watched.url}data"

    other = visit(new_visitor(), owner.url)
    assert SECRET not in other.content()
    assert "plants" not in other.content()

    # The owner's link carries the fitted classes, but doesn't unlock the rows.
    owner.get_by_role("button", name="Share").click()
    link = owner.get_by_label("Link", exact=True).input_value()
    other.goto("about:blank")
    guest = visit(other, link)
    guest.get_by_text("The rows of plants.csv aren't in this tab").first.wait_for()
    first_cell = table(1).splitlines()[1][:5].decode()
    assert first_cell in owner.content()
    assert first_cell not in guest.locator("body").inner_text()


def test_knowing_a_files_digest_does_not_unlock_its_rows(watched, new_wire):
    owner = new_wire(watched)
    about_the_table = owner.open_table(table(200))
    assert "200 rows" in json.dumps(owner.ask("data", **about_the_table))
    (digest,) = about_the_table["files"]
    assert new_wire(watched).ask("data", **about_the_table) == {"wanted": digest}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take freed memory back when they choose")
def test_the_process_gives_the_memory_back_after_the_visitor_leaves(watched, new_wire):
    def memory():
        return psutil.Process(watched.process.pid).memory_info().rss / MB

    new_wire(watched).open_table(table(50_000))  # loads the libraries
    before = memory()
    wire = new_wire(watched)
    header, rows = table(50_000).split(b"\n", 1)
    wire.open_table(header + b"\n" + 9 * rows)
    taken = memory() - before
    assert taken > 25
    wire.close()
    eventually(lambda: memory() - before < taken / 4, lambda: f"{memory() - before} MB of {taken} are kept.")


def test_the_shared_budget_refuses_politely_until_someone_leaves(watched, new_visitor, new_wire):
    page = visit(new_visitor(), f"{watched.url}data")
    upload(page, label="Sedge")
    first = new_wire(watched)
    nearly_half = (BUDGET_MB - 1) * MB // 8  # a file is reckoned at four times its size
    for filler in b"ab":
        eventually(lambda: first.announce(nearly_half) == {})  # once the last test's visitors have gone
        first.send_file(bytes([filler]) * nearly_half)

    contents = table(10_000, "Rush")
    offer(page, contents, "more.csv")
    page.get_by_role("alert").filter(has_text="no room for that file").wait_for()
    expect(in_key(idle(page), "Sedge")).to_have_count(1)
    page.get_by_text("200 rows, 3 columns").wait_for()

    first.close()
    probe = new_wire(watched)
    eventually(lambda: probe.announce(len(contents)) == {})
    offer(page, contents, "more.csv")
    in_key(page, "Rush").wait_for()


def test_a_file_over_the_limit_is_refused_and_the_last_one_stays(watched, new_visitor, tmp_path):
    page = visit(new_visitor(), f"{watched.url}data")
    upload(page)
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(LARGEST_MB * MB + 1)
    page.locator("input[type=file]").set_input_files(file.name)
    page.get_by_role("alert").filter(has_text=f"limit of {LARGEST_MB} MB").wait_for()
    expect(in_key(idle(page), SECRET)).to_have_count(1)
