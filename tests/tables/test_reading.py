"""Open files, and cancelling a read."""

import io
import subprocess
import sys
import threading

import pytest

from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoints
from discrim_core.tables import read_bytes, read_table, text
from tests.core.helpers import Cancelled, cancelled_at

CSV = b"x,g\n1.5,a\n2.5,b\n"
TABLE = {"x": [1.5, 2.5], "g": ["a", "b"]}


def test_an_open_file_can_be_read_again(tmp_path):
    (tmp_path / "table").write_bytes(CSV)
    with (tmp_path / "table").open("rb") as file:
        assert read_table(file).to_dict("list") == TABLE
        assert read_table(file).to_dict("list") == TABLE
        assert file.read() == CSV
        assert read_table(file).to_dict("list") == TABLE


def test_an_open_file_is_read_from_where_it_stands():
    file = io.BytesIO(b"9,9\n" + CSV)
    file.readline()
    assert read_table(file).to_dict("list") == read_table(file).to_dict("list") == TABLE


def test_a_spent_stream_says_so():
    class Stream(io.BytesIO):
        def seekable(self):
            return False

    stream = Stream(CSV)
    assert read_table(stream).to_dict("list") == TABLE
    with pytest.raises(InputError, match="read already"):
        read_table(stream)


def test_what_is_no_binary_file_is_refused():
    with pytest.raises(InputError, match="read_bytes"):
        read_table(CSV)
    with pytest.raises(InputError, match='"rb"'):
        read_table(io.StringIO(CSV.decode()))


def test_reading_text_can_be_cancelled_anywhere(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", 200)
    data = CSV + b"$3.5,a\n" * 400
    calls = []
    with checkpoints(lambda: calls.append(threading.current_thread())):
        read_bytes(data)
    assert len(set(calls)) > 1
    for count in range(len(calls), 0, -97):
        with cancelled_at(count):
            read_bytes(data)


@pytest.mark.parametrize("size", [0, 2**20], ids=["while it works", "while it is sent the file"])
def test_cancelling_ends_a_silent_child_process(monkeypatch, size):
    children = []
    start = subprocess.Popen

    def start_a_sleeper(_command, **options):
        children.append(start([sys.executable, "-c", "import time; time.sleep(100)"], **options))
        return children[-1]

    def cancel_once_started():
        if children:
            raise Cancelled

    monkeypatch.setattr(subprocess, "Popen", start_a_sleeper)
    with checkpoints(cancel_once_started), pytest.raises(Cancelled):
        read_bytes(b"\xd0\xcf\x11\xe0" + bytes(size))
    assert children[0].returncode not in (None, 0)
