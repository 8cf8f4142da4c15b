"""The limits of a container, read from stand-ins for the kernel's files."""

import os

import psutil
import pytest

from discrim_core.base import machine

MB = 2**20
WHOLE = psutil.virtual_memory().total
NO_QUOTA = {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}
CONTAINERS = {
    "version 2": ("0::/", {"cpu.max": "150000 100000", "memory.max": 700 * MB}, 2, 700 * MB),
    "version 2, unlimited": ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 16, WHOLE),
    "a parent's limit binds": (
        "0::/pod/app",
        {"pod/cpu.max": "7800 100000", "pod/memory.max": 690 * MB, "pod/app/memory.max": 900 * MB},
        1,
        690 * MB,
    ),
    "version 1, whose own group is mounted as the top": (
        "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n1:name=systemd:/\n0::/",
        NO_QUOTA | {"cpu/cpu.cfs_quota_us": 300000, "memory/memory.limit_in_bytes": 512 * MB},
        3,
        512 * MB,
    ),
    "version 1, unlimited": (
        "4:memory:/\n3:cpu:/",
        NO_QUOTA | {"memory/memory.limit_in_bytes": 2**63 - 4096},
        16,
        WHOLE,
    ),
    "a quota above the affinity": ("0::/", {"cpu.max": "6400000 100000"}, 16, WHOLE),
    "no control groups": (None, {}, 16, WHOLE),
}


@pytest.mark.parametrize(("memberships", "files", "cores", "memory"), CONTAINERS.values(), ids=CONTAINERS)
def test_the_least_limit_counts(tmp_path, monkeypatch, memberships, files, cores, memory):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    if memberships:
        (tmp_path / "memberships").write_text(f"{memberships}\n")
    monkeypatch.setattr(machine, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    assert (machine.cores.__wrapped__(), machine.memory.__wrapped__()) == (cores, memory)
