"""Running `unpacker.py` in a process of its own, and turning its failures into refusals."""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from discrim_core.base.allowance import allowance
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.base.threads import result_of
from discrim_core.tables.layout import SAMPLE_ROWS
from discrim_core.tables.size import MAX_PACKED_CELLS, MAX_UNPACKING_MEMORY, check_shape, megabytes

OPEN_DOCUMENT = "OpenDocument spreadsheet"
_PYTHONS_OWN = 48 * 2**20  # bytes, with the libraries that unpack


def unpack(kind: str, job: str, *arguments: object) -> Generator[tuple[str, Any], None, None]:
    """The messages of `unpacker.py` as it does `job` for a file, whose `kind` is named in refusals.

    The process is ended as soon as it reports a table past the limits, the work is cancelled, or the
    generator is closed.
    """
    most_memory = int(min(MAX_UNPACKING_MEMORY, _PYTHONS_OWN + 0.75 * allowance()))
    with (
        subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("unpacker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"},
        ) as process,
        # Pipes can't be waited on with a timeout on every system, so a thread does the waiting.
        ThreadPoolExecutor(1) as waiter,
    ):
        assert process.stdin and process.stdout
        try:
            result_of(waiter.submit(_send, (job, arguments, most_memory), process.stdin))
            while received := result_of(waiter.submit(_receive, process.stdout)):
                checkpoint()
                _check(kind, *received)
                yield received
            if result_of(waiter.submit(process.wait)):
                raise MemoryError if most_memory < MAX_UNPACKING_MEMORY else _damaged_or_huge(kind)
        finally:
            process.kill()


def _send(request: object, pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:  # a process that has died is noticed by its exit code
        pickle.dump(request, pipe)


def _receive(pipe: IO[bytes]) -> tuple[str, Any] | None:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None


def _check(kind: str, message: str, content: Any) -> None:
    if message == "uninstalled":
        raise ImportError(f"The package that reads this {kind} is not installed.")
    if message == "refused":
        raise InputError(f"This {kind} can't be read: {content}")
    if message == "damaged":
        # The library reports an oversized OpenDocument sheet as an unknown format.
        raise _damaged_or_huge(kind) if kind == OPEN_DOCUMENT else damaged(kind)
    if message == "shape":
        rows, columns = content
        check_shape(rows, columns, MAX_PACKED_CELLS, spare_rows=SAMPLE_ROWS)


def damaged(kind: str) -> InputError:
    """The refusal of a file of this kind that can't be read."""
    return InputError(
        f"This {kind} is damaged, incomplete or protected by a password. Save it again, or as CSV."
    )


def _damaged_or_huge(kind: str) -> InputError:
    return InputError(
        f"This {kind} unpacks past the limit of {MAX_PACKED_CELLS:,} cells or "
        f"{megabytes(MAX_UNPACKING_MEMORY)} of memory, or is damaged. "
        "Delete any stray far-off cells, or save the table as CSV."
    )
