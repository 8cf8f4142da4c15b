"""The server's copies of one tab's files, by the digest of their contents.

The tab owns the files. Any copy here may be dropped, since the tab sends it again when it is wanted.
"""

import hashlib
import io
import threading
import weakref
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from discrim_core.app.state import budget
from discrim_core.app.state.dataset import Dataset, Table, identity_of
from discrim_core.app.state.examples import example_table
from discrim_core.app.state.links import Saved
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Source, TableChoice, TableFile
from discrim_core.app.state.teaching import WITHHELD
from discrim_core.base.errors import InputError

if TYPE_CHECKING:
    from discrim_core.tables import Recipe

_READING_WEIGHT = 4  # times a file's size, at the peak of reading it


class Wanted(Exception):
    """The tab has a file that the server needs and lacks."""

    def __init__(self, digest: str) -> None:
        self.digest = digest


class Unavailable(InputError):
    """The rows can't be had, through no fault of the file's."""


_everyones: "weakref.WeakSet[Files]" = weakref.WeakSet()
_lock = threading.RLock()  # over every visitor's files, and never held while one is read


def _promised() -> int:
    with _lock:
        return sum(files.weight for files in _everyones)


def _check_room(size: int, unspent: int = 0) -> None:
    if _promised() + size > budget.uploads() or unspent > budget.unused():
        raise Unavailable(
            "Sorry, this server has no room for that file just now, because its memory for uploads is "
            "in use. Try a smaller file, try again later, or run Discrim on your own computer."
        )


def _absence(file: TableFile) -> Unavailable:
    if file.digest == WITHHELD:
        return Unavailable("A lesson holds none of its table's rows.")
    if file.part:
        return Unavailable(
            f"The rows of {file.name} aren't in this tab. They came in a link or a scenario file: "
            "open that again, or ask for it."
        )
    page = "Data" if isinstance(file, TableChoice) else "Report"
    return Unavailable(
        f"The rows of {file.name} aren't in this tab. If you have that file, upload it on the {page} page. "
        "If not, ask for a link with its rows."
    )


class Files:
    def __init__(self) -> None:
        self.offered: set[str] = set()  # the digests of the files that the tab has
        self._contents: dict[str, bytes] = {}
        self._tables: dict[str, dict[Hashable, Table | str]] = {}  # a reading that failed leaves its reason
        self._arriving = io.BytesIO()
        self._arriving_digest = hashlib.sha256()
        self._announced = 0

    @property
    def weight(self) -> int:
        """The memory that these files are reckoned to take, in bytes."""
        with _lock:
            return _READING_WEIGHT * self._announced + sum(map(self._weight_of, self._contents))

    def _weight_of(self, digest: str) -> int:
        size = len(self._contents[digest])
        tables = {table for table in self._tables[digest].values() if isinstance(table, Table)}
        return max(_READING_WEIGHT * size, size + sum(table.weight for table in tables))

    def announce(self, size: int) -> None:
        """Make room for a file that is about to arrive in pieces."""
        if size > budget.largest_file():
            raise InputError(
                f"The file is larger than this server's limit of {budget.largest_file() // budget.MB} MB. "
                "Use a part of it."
            )
        with _lock:
            self.abandon_arrival()
            _check_room(_READING_WEIGHT * size, unspent=_READING_WEIGHT * size)
            _everyones.add(self)
            self._announced = size

    def receive(self, piece: bytes) -> str | None:
        """The file's digest, once it is whole."""
        if self._arriving.tell() + len(piece) > self._announced:
            raise Unavailable("The file didn't arrive whole. Try again.")
        self._arriving.write(piece)
        self._arriving_digest.update(piece)
        if self._arriving.tell() < self._announced:
            return None
        return self._keep(self._arriving.getvalue(), self._arriving_digest.hexdigest())

    def _keep(self, data: bytes, sha256: str) -> str:
        digest = sha256[:32]
        with _lock:
            self._contents.setdefault(digest, data)
            self._tables.setdefault(digest, {})
            self.abandon_arrival()
        return digest

    def abandon_arrival(self) -> None:
        self._arriving = io.BytesIO()
        self._arriving_digest = hashlib.sha256()
        self._announced = 0

    def add(self, data: bytes) -> str:
        """Take a whole file, and give its digest."""
        self.announce(len(data))
        return self._keep(data, hashlib.sha256(data).hexdigest())

    def keep_only(self, files: Iterable[TableFile]) -> bool:
        """Drop every other file and reading, and say whether any file went."""
        files = list(files)
        identities = set(map(identity_of, files))
        with _lock:
            unused = self._contents.keys() - {file.digest for file in files}
            for digest in unused:
                del self._contents[digest]
                del self._tables[digest]
            for tables in self._tables.values():
                for identity in tables.keys() - identities:
                    del tables[identity]
        return bool(unused)

    def has(self, file: TableFile) -> bool:
        return file.digest is None or file.digest in self._contents or file.digest in self.offered

    def contents(self, file: TableFile) -> bytes:
        if (data := self._contents.get(file.digest or "")) is not None:
            return data
        if file.digest in self.offered:
            raise Wanted(file.digest)
        raise _absence(file)

    def table(self, file: TableFile) -> Table:
        if file.digest is None:
            return example_table(file.name)
        data = self.contents(file)
        readings = self._tables.get(file.digest, {})
        table = readings.get(identity_of(file))
        if table is None:
            set_aside = (_READING_WEIGHT - 1) * len(data)
            with budget.reading(lambda: _promised() - set_aside, Unavailable):
                table = _read(file, data)
            with _lock:
                if isinstance(table, Table):
                    _check_room(max(table.weight - set_aside, 0))
                    readings[table.identity] = table
                readings[identity_of(file)] = table
        if isinstance(table, str):
            raise InputError(table)
        return table

    def dataset(self, choice: TableChoice) -> Dataset:
        return self.table(choice).dataset(choice)

    def recipe_and_columns(self, source: Source) -> tuple["Recipe", list[str]]:
        """What other tables are matched by. Without the training rows, its other columns are unknown."""
        if not self.has(source):
            return source.recipe, []
        return self.dataset(source).selection.recipe, self.table(source).columns


def _read(file: TableFile, data: bytes) -> Table | str:
    from discrim_core.app.state import carried
    from discrim_core.tables import ReadOptions, read_bytes

    try:
        if file.part:
            return Table(file, carried.read(data, file.part))
        return Table(file, read_bytes(data, ReadOptions(**file.read_as.model_dump())))
    except InputError as reason:
        return str(reason)


def with_carried_rows(saved: Saved, carrier: str) -> Scenario:
    """The saved scenario, with each table that came along named as a part of the file `carrier`."""
    changes: dict[str, object] = {}
    for role, file in saved.scenario.tables.items():
        if file.digest is None or role not in saved.rows:
            continue
        part = {"name": file.name, "digest": carrier, "part": role, "read_as": {}}
        field = {"table": "source", "test": "testing", "cases": "cases"}[role]
        changes[field] = part if role == "table" else {"file": part}
    if saved.model and saved.scenario.source:
        changes["analysis"] = {"model_file": {"name": "the saved model", "digest": carrier}}
    return saved.scenario.changed(changes)
