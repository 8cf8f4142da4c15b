"""Any supported file to a table. Formats are told by content, since names mislead or are absent."""

import io
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_FILE_BYTES
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.archives import unpacked
from discrim_core.tables.columns import Cells, build_reading, written_frame
from discrim_core.tables.foreign import foreign_file
from discrim_core.tables.options import Progress, Reading, ReadOptions
from discrim_core.tables.packed import read_parquet, read_statistical, read_workbook
from discrim_core.tables.size import megabytes
from discrim_core.tables.text import read_text

_GUESS_EVERYTHING = ReadOptions()
_PARSING_SHARE = 0.6
_SIGNATURES: dict[bytes, Callable[[bytes, ReadOptions, Progress], Cells]] = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": read_workbook,
    rb"PAR1[\x00-\x08\x15-\x1f]": read_parquet,
    rb"\$FL[23]": partial(read_statistical, "SPSS file"),
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": partial(read_statistical, "Stata file"),
    rb"\0{12}\xc2\xea\x81\x60": partial(read_statistical, "SAS file"),
    rb"HEADER RECORD\*{7}LIB": partial(read_statistical, "SAS transport file"),
}


def read_table(source: str | os.PathLike[str] | BinaryIO, **options: Any) -> pd.DataFrame:
    """Read a table from text, a workbook, or a Parquet, SPSS, Stata, SAS or ARFF file, zipped or not.

    Parameters
    ----------
    source : path or open binary file
        An open file is read from where it stands, or from its start if it stands at its end. It is
        left where it stood, so it can be read again.
    **options
        The fields of `ReadOptions`. Whatever is left out is guessed.

    Returns
    -------
    DataFrame
        Its columns are numbers or categoricals.

    Raises
    ------
    InputError
        Naming the cause, and the line or column where there is one.
    """
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return read_table(file, **options)
    return read_bytes(_contents(source), ReadOptions(**options)).frame


def _contents(file: BinaryIO) -> bytes:
    if not hasattr(file, "read"):
        raise InputError("Give a path or an open binary file. For a file's contents, use `read_bytes`.")
    if isinstance(file, io.TextIOBase):
        raise InputError('The file is open as text. Open it with mode "rb", or give its path.')
    if not (hasattr(file, "seekable") and file.seekable()):
        if data := file.read(MAX_FILE_BYTES + 1):
            return data
        raise InputError("The stream is empty, or has been read already. Open it again.")
    position = file.tell()
    data = file.read(MAX_FILE_BYTES + 1)
    if not data:
        file.seek(0)
        data = file.read(MAX_FILE_BYTES + 1)
    file.seek(position)
    return data


def read_bytes(
    data: bytes, options: ReadOptions = _GUESS_EVERYTHING, progress: Progress | None = None
) -> Reading:
    """Read a file's contents, and say how.

    Parameters
    ----------
    data : bytes
    options : ReadOptions
    progress : callable, optional
        Called in the caller's thread, with fractions that rise to 1.

    Returns
    -------
    Reading
    """

    furthest = 0.0  # a file may have to be parsed a second time

    def report(fraction: float) -> None:
        nonlocal furthest
        checkpoint()
        furthest = max(furthest, fraction)
        if progress is not None:
            progress(furthest)

    cells = _cells(data, options, lambda fraction: report(_PARSING_SHARE * fraction))
    reading = build_reading(cells, lambda fraction: report(_PARSING_SHARE + (1 - _PARSING_SHARE) * fraction))
    del cells
    pa.default_memory_pool().release_unused()  # or the cells' memory would stay with Arrow during the fit
    return reading


def read_as_written(data: bytes, options: ReadOptions = _GUESS_EVERYTHING) -> pd.DataFrame:
    """The rows of `read_bytes`, with each cell and name as it stands in the file, and empty columns kept.

    The index counts from 0 under the header, and so jumps where a row was skipped.
    """
    return written_frame(_cells(data, options, lambda _: checkpoint(), as_written=True))


def _cells(data: bytes, options: ReadOptions, progress: Progress, as_written: bool = False) -> Cells:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {megabytes(MAX_FILE_BYTES)}. Use a part of it."
        )
    data = unpacked(data)
    if not data:
        raise InputError("The file is empty. Export it again.")
    if refusal := foreign_file(data):
        raise refusal
    for signature, read in _SIGNATURES.items():
        if re.match(signature, data):
            return read(data, options, progress)
    return read_text(data, options, progress, as_written)
