"""How many cores and how much memory this process may use, which in a container is less than there is.

References
----------
The Linux kernel's guides to control groups, versions 1 and 2, for the files and their formats.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

CONTROL_GROUPS = Path("/sys/fs/cgroup")
MEMBERSHIPS = Path("/proc/self/cgroup")


@cache
def cores() -> int:
    """The cores that this process may run on, or its processor quota rounded up if that is less."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    settings = (
        _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _groups("cpu")
    )
    quotas = [math.ceil(numbers[0] / numbers[1]) for numbers in settings if len(numbers) == 2]
    return min([allowed, *quotas])


@cache
def memory() -> int:
    """The machine's memory in bytes, or the container's limit if that is less."""
    limits = [psutil.virtual_memory().total]
    for group in _groups("memory"):
        limits += _numbers(group, "memory.max", "memory.high", "memory.limit_in_bytes")
    return min(limits)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, since each one's limit binds."""
    for line in _text(MEMBERSHIPS).splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        top = CONTROL_GROUPS / controller if controllers else CONTROL_GROUPS  # version 2 names none
        group = Path(name.lstrip("/"))
        # A container may be told its group's full name, yet see that group as the top.
        yield from (top / folder for folder in (group, *group.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """The numbers in these files. "max" and −1, which mean that there is no limit, are left out."""
    return [int(word) for file in files for word in _text(group / file).split() if word.isdigit()]


def _text(file: Path) -> str:
    with suppress(OSError):
        return file.read_text(encoding="utf-8")
    return ""
