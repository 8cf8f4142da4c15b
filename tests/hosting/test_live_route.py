"""The websocket's guards."""

import json
from types import SimpleNamespace

import pytest
import streamlit
from streamlit.testing.v1.util import patch_config_options
from websockets.exceptions import ConnectionClosed, InvalidStatus

from discrim_core.app.server import live
from discrim_core.base.limits import MAX_FILE_BYTES
from tests.hosting.visitor import PATIENCE
from tests.hosting.wire import dial

REQUEST = {"id": 1, "page": "explore"}


def exchange(server, message, origin=None):
    with dial(server, origin) as connection:
        assert json.loads(connection.recv(PATIENCE)) == {"ready": True}
        connection.send(message)
        return json.loads(connection.recv(PATIENCE))


def close_code(server, message):
    with pytest.raises(ConnectionClosed) as closed:
        exchange(server, message)
    return closed.value.rcvd and closed.value.rcvd.code


def test_the_apps_own_origin_is_answered(server):
    assert "view" in exchange(server, json.dumps(REQUEST), server.url.rstrip("/"))


@pytest.mark.parametrize("origin", ["https://other.example", "http://127.0.0.1:1", "null", "http://[", ""])
def test_any_other_origin_is_refused(server, origin):
    with pytest.raises(InvalidStatus, match="403"), dial(server, origin):
        pass


@pytest.mark.parametrize(
    ("option", "value", "origin", "allowed"),
    [
        ("server.enableCORS", False, "https://other.example", True),
        ("server.allowedHosts", ["*.example"], "https://stats.example", True),
        ("server.allowedHosts", ["course.example"], "https://stats.example", False),
    ],
)
def test_streamlits_settings_for_origins_and_hosts_hold_here_too(monkeypatch, option, value, origin, allowed):
    with patch_config_options({option: value}):
        monkeypatch.setattr(streamlit, "get_option", streamlit.config.get_option)
        socket = SimpleNamespace(headers={"origin": origin, "host": "stats.example"})
        assert live.origin_is_ours(socket) == allowed


def test_the_size_of_a_message_is_bounded(server):
    assert "view" in exchange(server, json.dumps(REQUEST).ljust(live.MAX_MESSAGE))
    assert close_code(server, json.dumps(REQUEST).ljust(live.MAX_MESSAGE + 1)) == 1009


@pytest.mark.parametrize(
    "message",
    [
        "",
        "hello",
        "null",
        "[]",
        "{}",
        pytest.param("[" * 50_000, id="deep"),
        '{"id": NaN, "page": "explore"}',
        '{"id": 1, "transfer": "unheard of"}',
        '{"id": 1, "transfer": "announce", "size": -1}',
        '{"id": 1, "transfer": "piece", "piece": "a"}',
        json.dumps(REQUEST | {"page": "é" * 200}),
        json.dumps(REQUEST | {"é" * 200: 1}),
        json.dumps(REQUEST | {"sizes": {"regions": [1e9, -1]}}),
    ],
    ids=lambda message: repr(message[:40]),
)
def test_garbage_closes_only_its_own_connection(server, message):
    with dial(server) as bystander:
        bystander.recv(PATIENCE)
        assert close_code(server, message) == 1008
        bystander.send(json.dumps(REQUEST))
        assert "view" in json.loads(bystander.recv(PATIENCE))


@pytest.mark.parametrize("fault", [{"state": "garbage"}, {"edits": [{"op": "unheard of"}]}, {"edits": [{}]}])
def test_a_request_that_makes_no_sense_gets_a_reason(server, fault):
    assert exchange(server, json.dumps(REQUEST | fault)).keys() == {"id", "error"}


def test_an_id_too_large_to_send_back_is_refused(server):
    assert close_code(server, json.dumps(REQUEST | {"id": str(10**30)})) == 1008


def test_a_piece_that_was_not_announced_is_refused(server, new_wire):
    wire = new_wire(server)
    assert "didn't arrive whole" in wire.send_piece(b"\xff\x00")["error"]
    assert "view" in wire.ask()


def test_the_size_of_a_piece_is_bounded(server, new_wire):
    wire = new_wire(server)
    wire.announce(3 * live.MAX_PIECE)
    assert wire.send_piece(bytes(live.MAX_PIECE)) == {"digest": None}
    with pytest.raises(ConnectionClosed) as closed:
        wire.send_piece(bytes(live.MAX_PIECE + 1))
    assert closed.value.rcvd.code == 1009


def test_more_than_was_announced_is_refused(server, new_wire):
    wire = new_wire(server)
    wire.announce(5)
    wire.send_piece(b"abc")
    assert "error" in wire.send_piece(b"def")
    assert wire.send_file(b"abcdef") == new_wire(server).send_file(b"abcdef")  # nothing of the first is left
    assert "error" in wire.send_piece(b"g")


def test_a_file_over_the_limit_is_refused_before_it_is_sent(server, new_wire):
    wire = new_wire(server)
    assert "limit of 100 MB" in wire.announce(MAX_FILE_BYTES + 1)["error"]
    assert "error" in wire.send_piece(b"a")


def test_a_part_of_no_download_is_refused(server, new_wire):
    wire = new_wire(server)
    assert "interrupted" in wire.reply_to(wire.send(transfer="fetch"))["error"]


def test_a_flood_is_answered_in_full_at_the_bounded_rate(monkeypatch):
    """On a clock that moves only when the route waits."""
    clock, replies = [100.0], []
    messages = [{"type": "websocket.receive", "text": json.dumps(REQUEST)}] * (3 * live.MAX_RATE)

    async def sleep(seconds):
        clock[0] += seconds

    def run_at_once(_):
        replies.append(clock[0])
        return Done()

    class Done:
        def __await__(self):
            yield from ()

    async def receive():
        return messages.pop() if messages else {"type": "websocket.disconnect"}

    async def ignore(*_):
        pass

    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(live, "asyncio", SimpleNamespace(sleep=sleep, create_task=run_at_once))
    monkeypatch.setattr(live, "_reply", lambda *_: None)
    monkeypatch.setattr(live, "imported", SimpleNamespace(is_set=lambda: True))
    socket = SimpleNamespace(headers={}, accept=ignore, send_text=ignore, receive=receive)
    with pytest.raises(StopIteration):
        live.serve_live(socket).send(None)  # nothing really waits, so it needs no event loop
    assert len(replies) == 3 * live.MAX_RATE
    assert replies[10] == 100
    assert replies[-1] - replies[-1 - 2 * live.MAX_RATE] == pytest.approx(2)
