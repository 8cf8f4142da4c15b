"""Formats that can't be read, each named with the way to get a table out of it."""

import re

from discrim_core.base.errors import InputError

_AS_CSV = "Export the table from it as CSV."
_UNPACK = "Unpack it and choose the table's file."
_BY_START = {
    rb"MATLAB \d\.\d MAT-file": ("a MATLAB file", 'In MATLAB, export it with writetable(T, "table.csv").'),
    rb"RD[ABX][23]\n|[BX]\n\0\0\0|A\n[23]\n\d{6}\n": (
        "an R data file",
        'In R, export it with write.csv(x, "table.csv", row.names = FALSE).',
    ),
    rb"\x89HDF\r\n": ("an HDF5 file", _AS_CSV),
    rb"SQLite format 3\0": ("an SQLite database", _AS_CSV),
    rb"ARROW1\0|FEA1\0": ("a Feather file", "Save the table as Parquet or CSV."),
    rb"\x93NUMPY": ("a NumPy file", "Save the array with numpy.savetxt."),
    rb"\x80[\x04\x05]\x95": ("a Python pickle", "Save the table with to_csv."),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": ("a picture", "Choose the file that holds the table."),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": ("a 7z, RAR or Zstandard archive", _UNPACK),
    rb"(?s).{257}ustar[\0 ]|\x1f\x8b|BZh\d1AY|\xfd7zXZ": (
        "an archive within an archive, or a tar file",
        _UNPACK,
    ),
}
_BY_MEMBER = {
    r"xdata\.json|internal\.sqlite": (
        "a jamovi or JASP file",
        "Open it there, and export the data as CSV from the main menu.",
    ),
    r"word/document\.xml": ("a Word document", "Copy the table's cells, and paste them."),
    r"Index/Document\.iwa": ("a Numbers file", _AS_CSV),
    r".*\.npy": ("a NumPy file", "Save the array with numpy.savetxt."),
}


def foreign_file(data: bytes) -> InputError | None:
    """The refusal of a file that starts as one of these formats does."""
    return next((_refusal(*words) for start, words in _BY_START.items() if re.match(start, data)), None)


def foreign_archive(members: list[str]) -> InputError | None:
    """The refusal of a zip file whose members show it to be one of these formats."""
    for pattern, words in _BY_MEMBER.items():
        if any(re.fullmatch(pattern, member) for member in members):
            return _refusal(*words)
    return None


def _refusal(kind: str, remedy: str) -> InputError:
    return InputError(f"This is {kind}, which Discrim doesn't read. {remedy}")
