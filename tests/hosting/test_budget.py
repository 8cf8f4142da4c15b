"""A small server sizes itself by its limits, and refuses a table before it spends the memory."""

import gzip
import io
import json
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest

from discrim_core.app.server import startup
from discrim_core.app.state import budget
from discrim_core.app.state.budget import MB
from discrim_core.app.state.files import Files, Unavailable
from discrim_core.app.state.sources import TableFile
from discrim_core.base import machine
from tests.hosting.visitor import table
from tests.hosting.wire import wired
from tests.serving import Server, confined


@pytest.mark.parametrize(
    ("megabytes", "largest", "helpers"), [(700, 28, 0), (1024, 69, 0), (2700, 100, 1), (16000, 100, 3)]
)
def test_what_is_shared_out_fits_in_the_memory(monkeypatch, megabytes, largest, helpers):
    monkeypatch.setattr(machine, "memory", lambda: megabytes * MB)
    monkeypatch.setattr(startup, "cores", lambda: 8)
    assert (budget.largest_file() / MB, startup.most_helpers()) == (largest, helpers)
    assert budget.uploads() + budget.shared_cache() + (helpers + 2) * 200 * MB < megabytes * MB


def test_a_mistaken_setting_is_named(monkeypatch):
    monkeypatch.setenv("DISCRIM_MEMORY_MB", "700 MB")
    with pytest.raises(ValueError, match="DISCRIM_MEMORY_MB must be a plain number"):
        startup.most_helpers()


def far_off_cell():
    book = openpyxl.Workbook()
    book.active.append(["a", "b"])
    book.active.cell(100_000, 150, 1)
    book.save(file := io.BytesIO())
    return file.getvalue()


SWELLING = {
    "digits": lambda: b"a,b,c,d\n" + b"1,2,3,4\n" * 400_000,
    "gzip": lambda: gzip.compress(b"a,b\n" + b"1.000000000000000000,2\n" * 1_900_000, 1),
    "parquet": lambda: pd.DataFrame(np.zeros((500_000, 8), np.int8)).add_prefix("v").to_parquet(),
    "workbook": far_off_cell,
}


@pytest.mark.parametrize("kind", SWELLING)
def test_a_small_file_that_swells_is_refused_until_there_is_room(monkeypatch, kind):
    monkeypatch.setenv("DISCRIM_UPLOAD_BUDGET_MB", "30")
    monkeypatch.setattr("discrim_core.app.state.files._everyones", set())
    files = Files()
    file = TableFile(name=kind, digest=files.add(SWELLING[kind]()))
    tracemalloc.start()
    try:
        with pytest.raises(Unavailable, match="too large for the memory that this server has free"):
            files.table(file)
        assert tracemalloc.get_traced_memory()[1] < 30 * MB
    finally:
        tracemalloc.stop()
    assert len(files.table(TableFile(name="small", digest=files.add(table(200)))).reading.frame) == 200
    if kind == "digits":
        monkeypatch.setenv("DISCRIM_UPLOAD_BUDGET_MB", "300")
        assert len(files.table(file).reading.frame) == 400_000


@pytest.mark.slow
@pytest.mark.parametrize(("secrets", "largest"), [("", 28), ("DISCRIM_MEMORY_MB = 550", 10)])
def test_the_limit_comes_from_the_container_or_from_secrets(tmp_path, secrets, largest):
    (tmp_path / "secrets.toml").write_text(secrets)
    command = [*confined(tmp_path, 700), f"--secrets.files={tmp_path / 'secrets.toml'}"]
    with Server(command) as server, wired(server) as wire:
        assert f"up to {largest} MB" in json.dumps(wire.ask("data"))
        assert f"limit of {largest} MB" in wire.announce(largest * MB + 1)["error"]
