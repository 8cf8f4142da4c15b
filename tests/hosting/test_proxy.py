"""deploy/nginx.conf in front of two processes, each started as the container starts one."""

import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from discrim_core.base.limits import MAX_FILE_BYTES
from tests.hosting.nginx import nginx
from tests.hosting.visitor import (
    MS,
    SECRET,
    classified_rows,
    download,
    drag,
    error,
    eventually,
    go_to,
    idle,
    route,
    upload,
    visit,
)
from tests.hosting.wire import wired
from tests.serving import ROOT, Server, free_port

pytestmark = pytest.mark.slow

DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text()


def container_command(instruction):
    program, *arguments = json.loads(re.search(rf"^{instruction} .*?(\[.*\])$", DOCKERFILE, re.M)[1])
    assert program == "python"
    return [sys.executable, *arguments]


def replica():
    settings = dict(re.findall(r"^ENV (STREAMLIT_\w+)=(.*)$", DOCKERFILE, re.M))
    settings |= {"STREAMLIT_SERVER_ADDRESS": "127.0.0.1", "STREAMLIT_SERVER_BASE_URL_PATH": "discrim"}
    return Server([*container_command("CMD"), "--server.port={port}"], settings, base="/discrim")


def start_together(servers):
    with ThreadPoolExecutor() as starters:
        list(starters.map(Server.start, servers))


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    with ExitStack() as stack:
        replicas = [replica(), replica()]
        for server in replicas:
            stack.push(server)
        start_together(replicas)
        # Only the addresses differ from the deployed configuration.
        ours = {"replica1:8501": replicas[0].port, "replica2:8501": replicas[1].port, "8080": port}
        text = (ROOT / "deploy" / "nginx.conf").read_text()
        text = re.sub("|".join(ours), lambda found: f"127.0.0.1:{ours[found[0]]}", text)
        url = f"http://127.0.0.1:{port}/discrim/"
        read_log = stack.enter_context(nginx(text, folder, f"{url}_stcore/health"))
        for name in ("body", "proxy"):
            (folder / name).rmdir()  # from here on, a request that needs the disk fails
        yield SimpleNamespace(url=url, port=port, log=read_log, replicas=replicas)


@pytest.fixture
def site(proxied):
    """With any replica that a test has stopped running again."""
    start_together([server for server in proxied.replicas if server.process.poll() is not None])
    return proxied


def test_a_visitor_drags_uploads_and_downloads_under_the_sub_path(site, new_visitor):
    page = visit(new_visitor(), site.url)
    drag(page)
    assert route(page) == "live"
    page.get_by_role("button", name="Share").click()
    assert page.get_by_label("Link", exact=True).input_value().startswith(f"{site.url}?s=")
    assert download(page, page.get_by_role("button", name="Sample as CSV")).count("\n") > 100
    page.get_by_role("button", name="Close").click()
    upload(go_to(page, "data"), rows=60_000)
    assert classified_rows(page) == 60_000
    assert "?" not in site.log()
    assert SECRET not in site.log()


def test_the_largest_file_passes_and_a_larger_one_does_not(site):
    with wired(site) as wire:
        assert wire.send_file(bytes(MAX_FILE_BYTES))
        assert "limit of 100 MB" in wire.announce(MAX_FILE_BYTES + 1)["error"]


def test_a_room_behind_one_address_is_spread_over_the_replicas(site):
    stream = f"ws://127.0.0.1:{site.port}/discrim/_stcore/stream"
    with ExitStack() as stack:
        for _ in range(10):  # each tab has both websockets
            stack.enter_context(connect(stream, subprotocols=["streamlit"]))
            stack.enter_context(wired(site))
        logged = len(site.log())

    def served_by(server):
        return len(re.findall(rf'/live 101 \d+ "127.0.0.1:{server.port}"', site.log()[logged:]))

    eventually(lambda: all(served_by(server) >= 4 for server in site.replicas), site.log)


@pytest.mark.parametrize("path", ["/", "/discrim"])
def test_a_link_to_the_bare_address_keeps_its_scenario(site, path):
    with urlopen(f"http://127.0.0.1:{site.port}{path}?s=code") as response:
        assert response.url == f"{site.url}?s=code"


def test_the_health_check_tells_a_running_server_from_none(site):
    def check(port):
        settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_BASE_URL_PATH": "discrim"}
        command = container_command("HEALTHCHECK")
        return subprocess.run(command, cwd=ROOT, env=os.environ | settings, capture_output=True).returncode

    assert check(site.replicas[0].port) == 0
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert check(deaf.getsockname()[1]) == 1


def test_work_and_rows_outlive_the_loss_of_either_replica_and_of_both(site, new_visitor):
    """One story, since each start of a replica takes seconds."""
    first, second = site.replicas
    second.stop()  # so the tab is on the first
    page = visit(new_visitor(), f"{site.url}data")
    upload(page)
    fitted = error(idle(go_to(page, "explore")))
    second.start()
    first.stop()
    moved = drag(page)
    assert classified_rows(page) == 200

    handle = idle(go_to(page, "explore")).get_by_label("Mean of").first
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    second.stop()
    page.mouse.move(box["x"] + 40, box["y"] + 25, steps=3)
    page.mouse.up()
    first.start()
    shown = expect(page.get_by_test_id("error-qda"))
    shown.not_to_have_text(moved, timeout=MS)
    for _ in range(3):  # the two drags, and the choice of cases between them
        idle(page).get_by_role("button", name="Undo").click()
    shown.to_have_text(fitted, timeout=MS)
    go_to(page, "data").get_by_text("200 rows, 3 columns").wait_for()
    upload(page, label="Sedge")
    assert "?" not in site.log()
