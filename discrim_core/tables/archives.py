"""Compressed files and zip archives that hold one table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

from discrim_core.base.allowance import check_allowance
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_FILE_BYTES
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.child_process import OPEN_DOCUMENT, damaged
from discrim_core.tables.foreign import foreign_archive
from discrim_core.tables.size import check_unpacked, megabytes

_ZIP = b"PK\x03\x04"
_COMPRESSIONS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_NO_TABLE = re.compile(
    r"(^|/)(\.|__MACOSX/|readme|licen[cs]e|index$)|(/|\.(md|pdf|names|docx?|html?|png|jpe?g))$", re.IGNORECASE
)
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_READING_WEIGHT = 6  # times a file's size, at the peak of reading it
_PIECE_BYTES = 2**20


def unpacked(data: bytes) -> bytes:
    """The file inside a gz, bz2, xz or zip file. Any other file is its own contents."""
    contents = io.BytesIO()
    try:
        stream = _opened(data)
        if stream is None:
            return data
        while piece := stream.read(_PIECE_BYTES):
            checkpoint()
            contents.write(piece)
            _check_size(contents.tell())  # the size that an archive declares may be false
    except InputError:
        raise
    except _DAMAGE:
        raise damaged("compressed file") from None
    return contents.getvalue()


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = megabytes(MAX_FILE_BYTES)
        raise InputError(f"The file unpacks to more than the limit of {limit}. Use a part of it.")
    check_allowance(_READING_WEIGHT * size)


def workbook_kind(data: bytes) -> str | None:
    """What kind of workbook a zip file is, if it is one."""
    members = _zip(data).infolist()
    names = {member.filename for member in members}
    if any(name.startswith(("xl/", "xl\\")) for name in names):
        kind = "Excel workbook"
    elif "content.xml" in names:
        kind = OPEN_DOCUMENT
    else:
        return None
    check_unpacked(sum(member.file_size for member in members))
    return kind


def _zip(data: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE:
        raise damaged("workbook or archive") from None


def _opened(data: bytes) -> Any:
    if not data.startswith(_ZIP):
        opener = next((opener for start, opener in _COMPRESSIONS.items() if re.match(start, data)), None)
        return opener and opener(io.BytesIO(data))
    if workbook_kind(data):
        return None
    archive = _zip(data)
    if refusal := foreign_archive(archive.namelist()):
        raise refusal
    names = [name for name in archive.namelist() if not _NO_TABLE.search(name)]
    if not names:
        raise InputError("This zip archive holds no table.")
    if len(names) > 1:
        some = ", ".join(name[-60:] for name in names[:5]) + ("…" if len(names) > 5 else "")
        raise InputError(f"This zip archive holds {len(names):,} files: {some}. Unpack it and choose one.")
    return archive.open(names[0])
