"""Long work over the live route: when it is cancelled, when it is shared, and whom it can't hold up."""

import json
import socket
import threading
from types import SimpleNamespace

import pytest
import uvicorn
from sklearn.linear_model import LogisticRegression
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute

from discrim_core.app.server import live
from discrim_core.app.server.answer import answer_in_turn
from discrim_core.app.state.links import decode, encode
from discrim_core.app.state.presets import opening
from discrim_core.app.study.jobs import Cancelled, Job
from discrim_core.app.views.sampling import page as sampling
from discrim_core.base.pausing import checkpoint
from discrim_core.rivals import search
from tests.hosting.visitor import PATIENCE, eventually, table
from tests.hosting.wire import heavy_state

pytestmark = pytest.mark.slow

PUBLIC = {"state": encode(opening())}


@pytest.fixture(scope="module")
def inside():
    """The live route, served from this process so that its work can be watched."""
    app = Starlette(routes=[WebSocketRoute("/discrim/live", live.serve_live)])
    running = uvicorn.Server(uvicorn.Config(app, log_config=None))
    live.imported.set()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = threading.Thread(target=running.run, args=([listener],), daemon=True)
        serving.start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}/")
        running.should_exit = True
        serving.join(PATIENCE)


@pytest.fixture
def work(monkeypatch):
    """Makes the Sampling page's first repeat last until `finish` is set, and counts what befalls it."""
    work = SimpleNamespace(begun=[], waiting=set(), cancelled=threading.Event(), finish=threading.Event())
    one_repeat = sampling.one_repeat
    wait_for = Job.wait_for

    def held_repeat(design, index):
        if index == 0:
            work.begun.append(design)
            try:
                while not work.finish.wait(0.002):
                    checkpoint()
                checkpoint()
            except Cancelled:
                work.cancelled.set()
                raise
        return one_repeat(design, index)

    def counted_wait(job, flight):
        flight.waiting.add(job)
        work.waiting.add(job)
        wait_for(job, flight)

    held_repeat.__qualname__ = "held_repeat"  # being new, it has no results in the cache
    monkeypatch.setattr(sampling, "one_repeat", held_repeat)
    monkeypatch.setattr(Job, "wait_for", counted_wait)
    yield work
    work.finish.set()


def start_sampling(wire, work, about=PUBLIC):
    """Gives the request's id, once it is working or waiting for another's work."""
    under_way = len(work.begun) + len(work.waiting)
    request = wire.begin("sampling", thorough=True, **about)
    eventually(lambda: len(work.begun) + len(work.waiting) > under_way)
    return request


def action_of(node, label):
    if isinstance(node, str):
        return None
    tag, attributes, children = node
    if tag == "button" and children == [label]:
        return attributes["on"]
    return next(filter(None, (action_of(child, label) for child in children)), None)


def test_work_is_cancelled_when_its_tab_closes(inside, new_wire, work):
    wire = new_wire(inside)
    start_sampling(wire, work)
    wire.close()
    assert work.cancelled.wait(PATIENCE)


@pytest.mark.parametrize(
    "replacement",
    [
        pytest.param({"page": "sampling", "edits": [{"op": "prior", "index": 0, "value": 0.6}]}, id="edit"),
        pytest.param({"page": "fisher"}, id="another page"),
        pytest.param({"page": "sampling", "state": encode(opening().changed({"seed": 2}))}, id="undo"),
        pytest.param({"page": "fisher", "thorough": True}, id="the same lane"),
    ],
)
def test_work_is_cancelled_when_something_replaces_it(inside, new_wire, work, replacement):
    wire = new_wire(inside)
    request = start_sampling(wire, work)
    assert "view" in wire.ask(**PUBLIC | replacement)
    assert wire.reply_to(request) == {"cancelled": True}
    assert work.cancelled.is_set()


def test_stop_cancels_sampling_in_the_middle_of_a_step(inside, new_wire, work):
    wire = new_wire(inside)
    stop = action_of(wire.ask("sampling", **PUBLIC)["view"], "Stop")
    request = start_sampling(wire, work)
    assert action_of(wire.ask("sampling", **PUBLIC, **stop)["view"], "Continue")
    assert wire.reply_to(request) == {"cancelled": True}
    assert work.cancelled.is_set()


def test_a_change_of_interface_alone_cancels_nothing(inside, new_wire, work):
    wire = new_wire(inside)
    request = start_sampling(wire, work)
    assert "view" in wire.ask("sampling", **PUBLIC, ui={"sharing": True}, dark=True)
    work.finish.set()
    assert "view" in wire.reply_to(request)


def test_identical_work_is_done_once_and_outlives_its_first_asker(inside, new_wire, work):
    first, *others = (new_wire(inside) for _ in range(5))
    start_sampling(first, work)
    requests = [start_sampling(wire, work) for wire in others]
    visits = len(live._visits)
    first.close()
    eventually(lambda: len(live._visits) < visits)
    work.finish.set()
    assert all("view" in wire.reply_to(request) for wire, request in zip(others, requests, strict=True))
    assert len(work.begun) == 1
    assert not work.cancelled.is_set()


def test_a_tab_that_moves_on_does_not_wait_for_work_kept_for_others(inside, new_wire, work):
    first = new_wire(inside)
    request = start_sampling(first, work)
    start_sampling(new_wire(inside), work)
    first.ask("fisher", **PUBLIC)
    assert first.reply_to(request) == {"cancelled": True}
    assert "view" in first.ask("fisher", thorough=True, **PUBLIC)
    assert not work.cancelled.is_set()


def test_work_on_an_upload_is_never_shared(inside, new_wire, work):
    first, second, late = (new_wire(inside) for _ in range(3))
    about = first.open_table(table(200))
    assert second.open_table(table(200)) == late.open_table(table(200)) == about
    request = start_sampling(first, work, about)
    start_sampling(second, work, about)
    assert (len(work.begun), len(work.waiting)) == (2, 0)
    work.finish.set()
    first.reply_to(request)
    late.ask("sampling", thorough=True, **about)
    assert len(work.begun) == 3


@pytest.mark.parametrize(
    ("rival", "owner", "step"), [("logistic", LogisticRegression, "fit"), ("neighbours", search, "_counted")]
)
def test_a_rivals_long_step_holds_nobody_up_and_is_its_last_once_the_tab_closes(
    inside, new_wire, monkeypatch, rival, owner, step
):
    """A step has no checkpoint inside it."""
    wire = new_wire(inside)
    about = wire.open_table(table(20_000))
    about["state"] = encode(decode(about["state"]).scenario.changed({"rule": {"name": rival}}))
    steps = []
    finish = threading.Event()
    ended = threading.Event()
    take_step = getattr(owner, step)

    def held_step(*arguments):
        steps.append(step)
        finish.wait(PATIENCE)
        return take_step(*arguments)

    def watched(request, visit, job):
        reply = answer_in_turn(request, visit, job)
        if request.state == about["state"] and json.loads(reply).get("cancelled"):
            ended.set()
        return reply

    monkeypatch.setattr(owner, step, held_step)
    monkeypatch.setattr(live, "answer_in_turn", watched)
    wire.begin("report", thorough=True, **about)
    eventually(lambda: steps)
    assert "view" in new_wire(inside).ask("report", thorough=True, **PUBLIC)
    visits = set(live._visits)
    wire.close()
    eventually(lambda: visits - live._visits)
    finish.set()
    assert ended.wait(PATIENCE)
    assert len(steps) == 1


def test_a_bystanders_report_finishes_before_thirty_tabs_heavy_work(server, new_wire):
    crowd = [new_wire(server) for _ in range(30)]
    requests = [
        wire.begin("sampling", state=heavy_state(seed), thorough=True) for seed, wire in enumerate(crowd)
    ]
    # Enough rows that the Report outlasts its free turn, and has to queue.
    classes = [group.model_dump() | {"size": 20_000} for group in opening().classes]
    state = encode(opening().changed({"classes": classes}))
    bystander = new_wire(server)
    while bystander.ask("report", state=state, thorough=True)["unfinished"]:
        pass
    assert not any(wire.has_reply_to(request) for wire, request in zip(crowd, requests, strict=True))
