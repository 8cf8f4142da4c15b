"""Under either command, Discrim keeps to this computer, works under a base path, and stops on Ctrl+C."""

import signal
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from discrim_core.app.views import PAGE_TITLES
from tests.hosting.visitor import PATIENCE, arrive, drag, error, eventually, go_to, idle, route, visit
from tests.hosting.wire import heavy_state, wired
from tests.serving import Server

pytestmark = pytest.mark.slow

# Runs a module with every look-up of, or connection to, another host stopped and reported.
WATCHED = """
import runpy, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        target = arguments[0] if event.startswith("socket.get") else arguments[1][0]
        if target not in ("127.0.0.1", "localhost"):
            print("OUTSIDE", event, target, flush=True)
            raise OSError

sys.addaudithook(watch)
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
"""
COMMANDS = {
    "discrim": ["discrim_core.app.server.launcher", "--no-browser", "--port={port}"],
    "streamlit": ["streamlit", "run", "app.py", "--server.headless=true", "--server.port={port}"],
}
# Each is named like a page, which the page mustn't mistake it for.
BASES = {"discrim": "/lessons", "streamlit": "/explore"}
ALLOWED_ORIGIN = "https://course.example"
# The tests behind a proxy take a browser to `streamlit run`.
under_one_command = pytest.mark.parametrize("started", ["discrim"], indirect=True)


@pytest.fixture(scope="module", params=COMMANDS)
def started(request):
    base = BASES[request.param]
    settings = {
        "STREAMLIT_SERVER_BASE_URL_PATH": base.strip("/"),
        "STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS": ALLOWED_ORIGIN,
    }
    with Server([sys.executable, "-c", WATCHED, *COMMANDS[request.param]], settings, base) as running:
        yield running


@pytest.fixture
def watched(started):
    """Started again if a test has stopped it."""
    return started if started.process.poll() is None else started.start()


def test_it_listens_on_loopback_only(watched):
    connections = psutil.Process(watched.process.pid).net_connections()
    listening = {tuple(found.laddr) for found in connections if found.status == psutil.CONN_LISTEN}
    assert listening == {("127.0.0.1", watched.port)}


def test_an_unknown_origin_makes_the_server_ask_nobody(watched):
    stream = f"ws://127.0.0.1:{watched.port}{watched.base}/_stcore/stream"
    with pytest.raises(InvalidStatus), connect(stream, origin="https://other.example"):
        pass
    assert "OUTSIDE" not in watched.log


def test_a_host_can_allow_another_origin(watched):
    with wired(watched, ALLOWED_ORIGIN) as wire:
        assert "view" in wire.ask()


def test_the_command_prints_its_address_with_the_base_path(watched):
    eventually(lambda: watched.url.rstrip("/") in watched.log, lambda: watched.log)
    assert "room" not in watched.log


@under_one_command
def test_no_page_contacts_another_host_or_sends_statistics(watched, new_visitor):
    page, addresses, frames = new_visitor(), [], []

    def listen(connection):
        addresses.append(connection.url)
        if connection.url.endswith("/_stcore/stream"):
            connection.on("framereceived", lambda frame: frames.append(ForwardMsg.FromString(frame)))

    page.context.route(lambda url: not url.startswith(watched.url), lambda outside: outside.abort())
    page.context.on("request", lambda request: addresses.append(request.url))
    page.on("websocket", listen)
    visit(page, watched.url)
    for name in list(PAGE_TITLES)[1:]:
        go_to(page, name)
    hosts = {urlsplit(address).netloc for address in addresses if not address.startswith(("blob:", "data:"))}
    assert hosts == {f"127.0.0.1:{watched.port}"}
    greetings = [frame.new_session for frame in frames if frame.HasField("new_session")]
    assert {greeting.config.gather_usage_stats for greeting in greetings} == {False}
    assert "OUTSIDE" not in watched.log


@under_one_command
def test_links_work_under_a_base_path_named_like_a_page(watched, new_visitor):
    page = arrive(visit(new_visitor(), watched.url.rstrip("/")), "explore")
    moved = drag(page)
    assert route(page) == "live"
    page.get_by_role("button", name="Share").click()
    link = page.get_by_label("Link", exact=True).input_value()
    assert link.startswith(f"{watched.url}?s=")

    arrive(visit(page, link.replace("?s=", "lessons?s=")), "lessons")
    assert error(idle(go_to(page, "explore"))) == moved
    assert page.url.startswith(watched.url)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C can't be sent to one process there")
def test_ctrl_c_ends_the_server_during_heavy_work(watched, new_wire):
    for seed in range(4):
        wire = new_wire(watched)
        state = heavy_state(seed)
        working = wire.begin("sampling", state=state, thorough=True)
        wire.ask("sampling", state=state)  # so the work has been taken up
        assert not wire.has_reply_to(working)
    logged = len(watched.log)
    watched.process.send_signal(signal.SIGINT)
    watched.process.wait(PATIENCE)
    assert 'File "' not in watched.log[logged:]
