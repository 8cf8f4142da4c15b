"""Users' files in, numbers ready for analysis out, and results back to CSV."""

from discrim_core.tables.cases import Cases, PreparedCases, match_cases, match_columns, prepare_cases
from discrim_core.tables.export import Dialect, to_csv
from discrim_core.tables.guessing import (
    class_candidates,
    guess_columns,
    passed_over,
    rival_classes,
    variable_candidates,
)
from discrim_core.tables.options import ENCODINGS, SEPARATORS, Reading, ReadOptions
from discrim_core.tables.preparing import Keep, LeaveOut, Recipe, Rename, Transform
from discrim_core.tables.reading import read_as_written, read_bytes, read_table
from discrim_core.tables.selection import Selection, select

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "Cases",
    "Dialect",
    "Keep",
    "LeaveOut",
    "PreparedCases",
    "ReadOptions",
    "Reading",
    "Recipe",
    "Rename",
    "Selection",
    "Transform",
    "class_candidates",
    "guess_columns",
    "match_cases",
    "match_columns",
    "passed_over",
    "prepare_cases",
    "read_as_written",
    "read_bytes",
    "read_table",
    "rival_classes",
    "select",
    "to_csv",
    "variable_candidates",
]
