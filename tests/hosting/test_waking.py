"""A server with nothing compiled, or with nowhere to write, draws at once and gives the same numbers."""

import gc
import json
import os
import shutil
import subprocess
import sys
import threading

import numpy as np
import psutil
import pytest

from discrim_core.app.server import compiling
from discrim_core.app.server.answer import respond
from discrim_core.app.server.visit import Visit
from discrim_core.app.server.warm_up import warm_up, warm_up_flat
from discrim_core.app.state import budget
from discrim_core.app.state.links import encode
from discrim_core.app.state.presets import preset
from discrim_core.app.ui.nodes import to_json
from discrim_core.app.ui.request import Request
from discrim_core.kernels import compiler, interpreter
from discrim_core.kernels.contest import decide
from discrim_core.kernels.interpreter import without_waiting_to_compile
from tests.core.helpers import random_problem
from tests.hosting.visitor import eventually
from tests.hosting.wire import SIZES, wired
from tests.serving import ROOT, Server


def kernels():
    return [found for found in gc.get_objects() if type(found) is compiler._Kernel]


class Uncompiled:
    """Stands in for a kernel's machine code, and counts the calls that would have waited for it."""

    overloads = ()

    def __init__(self, compiled, waits):
        self._compiled = compiled
        self._waits = waits

    def __call__(self, *arguments):
        self._waits.append(self._compiled.__name__)
        return self._compiled(*arguments)


@pytest.fixture
def waits(monkeypatch):
    """The kernels waited for, on a server that has yet to compile any."""
    waited = []
    for kernel in kernels():
        monkeypatch.setattr(kernel, "compiled", Uncompiled(kernel.compiled, waited))
    monkeypatch.setattr(interpreter, "compiling", threading.Event())
    monkeypatch.setattr(interpreter, "_PATIENCE", 600)
    interpreter.compiling.set()
    return waited


@pytest.mark.parametrize("general", [False, True])
@pytest.mark.parametrize(("classes", "dimensions"), [(2, 2), (2, 5), (4, 1), (3, 2)])
def test_interpreted_probabilities_are_the_compiled_ones(waits, classes, dimensions, general):
    problem = random_problem(classes, classes, dimensions, general=general)
    for name in ("lda", "qda"):
        interpreted = without_waiting_to_compile(lambda name=name: problem.risk(problem.rule(name)))
        assert waits == []
        assert interpreted.confusion == pytest.approx(problem.risk(problem.rule(name)).confusion, abs=1e-14)
        waits.clear()


@pytest.mark.parametrize("key", ["own", "line", "middle", "space"])
def test_an_interpreted_page_is_the_compiled_one(waits, monkeypatch, key):
    monkeypatch.setattr(Visit, "cache_for", lambda visit, _: visit._cache)
    request = Request(id=0, page="explore", state=encode(preset(key)), sizes=SIZES)
    interpreted = without_waiting_to_compile(lambda: respond(request, Visit()))
    assert waits == []
    assert to_json(interpreted) == to_json(respond(request, Visit()))
    assert waits


def test_work_that_takes_too_long_is_done_again_compiled(waits, monkeypatch):
    monkeypatch.setattr(interpreter, "_PATIENCE", -1)
    decisions = without_waiting_to_compile(lambda: decide(np.eye(3)[::-1].copy(), np.zeros((0, 0))))
    assert (decisions.tolist(), waits) == ([2, 1, 0], ["decide"])


def test_single_precision_is_never_interpreted():
    assert not interpreter._is_full_width((np.zeros(2), (1, np.zeros(2, np.float32))))
    assert not interpreter._is_full_width(np.zeros(2, [("x", float), ("place", np.int32, 3)]))


def test_warming_up_leaves_no_kernel_for_a_visitor_to_compile(waits, monkeypatch):
    monkeypatch.setattr(Visit, "cache_for", lambda visit, _: visit._cache)
    warm_up()
    assert set(waits) == {kernel.__name__ for kernel in kernels()}


@pytest.mark.slow
def test_a_compiler_that_has_grown_leaves_the_next_kernel_to_a_fresh_one(tmp_path, monkeypatch):
    warm_up_flat()
    shutil.copytree(compiler.CACHE_FOLDER, folder := tmp_path / compiler.CACHE_FOLDER.name)
    for file in [*folder.glob("contest.decide-*"), *folder.glob("rounding.blur-*")]:
        file.unlink()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(budget, "compiler", lambda: 0)
    assert [compiling._run("flat"), compiling._run("flat")] == [compiling.UNFINISHED, 0]
    assert list(folder.glob("contest.decide-*")) and list(folder.glob("rounding.blur-*"))


@pytest.mark.slow
@pytest.mark.parametrize("writable", [True, False])
def test_a_server_with_nothing_compiled_draws_meanwhile(tmp_path, writable):
    folder = tmp_path / "kernels"
    if not writable:
        folder.touch()  # not even root can make a folder inside a file
    with Server(env={"NUMBA_CACHE_DIR": str(folder)}) as server, wired(server) as wire:
        reply = wire.ask()
        assert not list(folder.glob("*/sweep.*"))
        expected = respond(Request(id=0, page="explore", sizes=SIZES), Visit())
        assert reply == json.loads(to_json(expected))
        process = psutil.Process(server.process.pid)
        compilers = eventually(process.children) if writable else process.children()
        assert len(compilers) == writable
        assert "Traceback" not in server.log
    eventually(lambda: not any(map(is_alive, compilers)))


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


# As a user who has no home, and to whom every write is refused.
READ_ONLY = """
import os, pwd, sys

def refuse(event, arguments):
    if event == "os.mkdir" or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        raise OSError(30, "Read-only file system")

sys.addaudithook(refuse)
os.access = lambda *_, **__: False
os.environ.pop("HOME", None)
pwd.getpwuid = {}.__getitem__

import numpy as np
from discrim_core.kernels.contest import decide

print(decide(np.eye(2), np.zeros((0, 0))), len(decide.compiled.stats.cache_hits))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="users are looked up in another way there")
@pytest.mark.parametrize("compiled", [True, False])
def test_read_only_code_runs_and_uses_whatever_was_compiled_for_it(tmp_path, compiled):
    decide(np.eye(2), np.zeros((0, 0)))
    settings = os.environ | ({} if compiled else {"NUMBA_CACHE_DIR": str(tmp_path)})
    ran = subprocess.run(
        [sys.executable, "-c", READ_ONLY], cwd=ROOT, env=settings, capture_output=True, text=True
    )
    assert (ran.stdout, ran.stderr) == (f"[0 1] {int(compiled)}\n", "")
    assert list(tmp_path.iterdir()) == []
