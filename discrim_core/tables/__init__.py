"""Users' files in, numbers ready for analysis out, and results back to CSV."""

from .cases import Cases, match_cases
from .export import to_csv
from .guessing import class_candidates, guess_columns, variable_candidates
from .options import ENCODINGS, SEPARATORS, Reading, ReadOptions
from .reading import read_bytes, read_table
from .selection import Selection, select

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "Cases",
    "ReadOptions",
    "Reading",
    "Selection",
    "class_candidates",
    "guess_columns",
    "match_cases",
    "read_bytes",
    "read_table",
    "select",
    "to_csv",
    "variable_candidates",
]
