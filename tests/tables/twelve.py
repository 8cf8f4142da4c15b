"""One small table, to be written in many ways."""

import numpy as np

from discrim_core.tables import guess_columns, read_bytes, select

LENGTHS = [4.1, 5.3, 4.6, 5.9, 5.0, 6.4, 6.1, 7.4, 6.8, 8.0, 7.1, 5.7]
WIDTHS = [2.2, 3.1, 3.4, 2.5, 1.8, 3.3, 3.9, 4.2, 5.1, 4.6, 3.5, 4.4]
TREES = ["oak"] * 6 + ["elm"] * 6
HEADER = ["length", "width", "tree"]
ROWS = [list(row) for row in zip(LENGTHS, WIDTHS, TREES, strict=True)]
CLASS_FIRST = [[tree, length, width] for length, width, tree in ROWS]


def written(rows, separator=","):
    """Semicolons go with decimal commas."""
    text = "".join(separator.join(map(str, row)) + "\n" for row in rows)
    return text.replace(".", ",") if separator == ";" else text


def columns(**cells):
    """The lengths and widths, then these columns."""
    rows = zip(LENGTHS, WIDTHS, *cells.values(), strict=True)
    return read_bytes(written([["length", "width", *cells], *rows]).encode())


def assert_is_twelve(data, variables=("length", "width"), trees=TREES):
    reading = read_bytes(data.encode() if isinstance(data, str) else data)
    chosen = select(reading.frame, *guess_columns(reading.frame))
    assert chosen.variables == tuple(variables)
    assert [chosen.classes[code] for code in chosen.codes] == trees
    np.testing.assert_array_equal(chosen.X, np.transpose([LENGTHS, WIDTHS]))
    assert chosen.dropped == 0
    return reading
