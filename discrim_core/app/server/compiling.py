"""Compiling the kernels in other processes, if they aren't on disk.

Numba never gives back the memory that compiling takes, and it would compete with visitors for the GIL.
So each stage has a process of its own, and on a small host a fresh one takes over whenever that has grown.
"""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import discrim_core
from discrim_core.app.server.warm_up import STAGES
from discrim_core.app.state import budget
from discrim_core.app.state.budget import compiler_at_work
from discrim_core.kernels.compiler import CACHE_FOLDER
from discrim_core.kernels.interpreter import compiling

UNFINISHED = 75  # the exit status of a process that leaves the rest of its stage to another


def child_command(module: str) -> list[str]:
    """Runs a module of this package. With -P, no file in the current folder can pass for a library."""
    return [sys.executable, "-P", "-m", f"discrim_core.app.server.{module}"]


def child_environment() -> dict[str, str]:
    """For a Python process that is to import this same copy of the package."""
    paths = [str(Path(discrim_core.__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"}


class Compiler:
    """Starts if a kernel is missed while the server warms up, provided that there is somewhere to write."""

    def __init__(self) -> None:
        self._started = False
        self.in_this_process = False

    def is_at_work(self) -> bool:
        """Numba's lock lets only one thread ask at a time."""
        if compiling.is_set() and not self._started:
            self._started = True
            self.in_this_process = not _can_save()
            if not self.in_this_process:
                compiler_at_work.set()
                threading.Thread(target=_compile, name="discrim-compiling", daemon=True).start()
        return compiler_at_work.is_set()


def _can_save() -> bool:
    try:
        CACHE_FOLDER.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=CACHE_FOLDER).close()
    except OSError:
        return False
    return True


def _run(stage: str) -> int:
    """Gives the exit status of a process that works on this stage."""
    command = [*child_command("compile_stage"), stage, str(budget.compiler())]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env=child_environment()
    ) as process:
        return process.wait()


def _compile() -> None:
    """Whatever this fails to compile, the server then compiles for itself, and reports any fault."""
    try:
        for stage in STAGES:
            while _run(stage) == UNFINISHED:
                pass
    finally:
        compiler_at_work.clear()
