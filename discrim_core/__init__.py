"""Exact decision regions and misclassification probabilities for Gaussian rules."""

from typing import TYPE_CHECKING, Any

from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.risk import Risk
from discrim_core.samples.held_out import leave_one_out
from discrim_core.samples.validation import cross_validate

if TYPE_CHECKING:
    from discrim_core.samples.classifier import DiscriminantClassifier
    from discrim_core.tables import read_table

__all__ = [
    "DiscriminantClassifier",
    "InputError",
    "Problem",
    "Risk",
    "Rule",
    "cross_validate",
    "leave_one_out",
    "read_table",
]


def __getattr__(name: str) -> Any:
    # The reader brings in pandas and Arrow, which would double the import time of everything else.
    if name == "read_table":
        from discrim_core.tables import read_table

        return read_table
    if name == "DiscriminantClassifier":  # and this brings in scikit-learn
        from discrim_core.samples.classifier import DiscriminantClassifier

        return DiscriminantClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
