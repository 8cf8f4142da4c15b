"""A process that compiles one stage of the kernels, until it has grown to so many bytes."""

import os
import sys
import threading

import psutil

from discrim_core.app.server.compiling import UNFINISHED
from discrim_core.app.server.warm_up import STAGES
from discrim_core.kernels.compiler import CACHE_FOLDER, delegate_compiling


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing comes, but the pipe closes however the server ends
    os._exit(0)


def _kernels_saved() -> int:
    return len(list(CACHE_FOLDER.glob("*.nbc")))


def main(stage: str, most_memory: int) -> None:
    saved_before = _kernels_saved()

    def leave_to_another() -> bool:
        """Asked for each kernel that isn't on disk. Every process saves at least one, so the work ends."""
        if _kernels_saved() > saved_before and psutil.Process().memory_full_info().uss > most_memory:
            os._exit(UNFINISHED)
        return False

    threading.Thread(target=_end_with_the_server, daemon=True).start()
    delegate_compiling(leave_to_another)
    STAGES[stage]()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
