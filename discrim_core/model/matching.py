"""Lining a rule up with true classes that it may not have been built from.

Classes, and variables, go by name where both sides have the same names. They go by position where the
names are wholly different or one side has none. Names that only partly overlap are refused.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.base.wording import counted, quoted
from discrim_core.model.classifier import Classifier
from discrim_core.model.population import Population

_Kind = TypeVar("_Kind", bound=Classifier)


def decision_columns(truth: Population, rule: Classifier) -> list[int]:
    """The truth's column for each of the rule's m decisions. Refuses a rule of another shape."""
    if not isinstance(rule, Classifier):
        raise InputError(f'A rule such as problem.rule("lda") is needed, not a {type(rule).__name__}.')
    true_classes = truth.classes
    own_classes = rule.classes
    count = len(true_classes)
    if len(own_classes) != count or rule.variables.count != truth.variables.count:
        raise InputError(
            f"The rule has {counted(len(own_classes), 'class', 'classes')} and "
            f"{counted(rule.variables.count, 'variable')}, but this problem has {count} and "
            f"{truth.variables.count}. They must agree."
        )
    columns = list(range(rule.costs.shape[1]))
    if own_classes == true_classes:
        return columns
    if set(own_classes) == set(true_classes):
        columns[:count] = [true_classes.index(label) for label in own_classes]
    elif rule.labelled and truth.class_names is not None:
        _check_disjoint(own_classes, true_classes, "classes")
    return columns


def on_true_variables(truth: Population, rule: _Kind) -> _Kind:
    """The same rule, taking its variables in the truth's order."""
    own_names = rule.variables.names
    true_names = truth.variables.names
    if own_names is None or true_names is None or own_names == true_names:
        return rule
    if set(own_names) == set(true_names):
        order = [own_names.index(name) for name in true_names]
        return replace(
            rule, variables=truth.variables, centre=rule.centre[order], projection=rule.projection[order]
        )
    # A DataFrame that was given no column names has these.
    if tuple(range(len(own_names))) not in (own_names, true_names):
        _check_disjoint(own_names, true_names, "variables")
    return rule


def costs_of_decisions(truth: Population, costs: Floats, rule: Classifier) -> Floats:
    """The true `costs`, with a column for each extra decision that only the rule knows the cost of."""
    known = costs.shape[1]
    if rule.costs.shape[1] <= known:
        return costs
    rows = np.argsort(decision_columns(truth, rule)[: len(costs)])
    return np.hstack([costs, rule.costs[rows, known:]])


def _check_disjoint(own_names: Sequence[Any], true_names: Sequence[Any], what: str) -> None:
    if set(own_names).isdisjoint(true_names):
        return
    only_own = [name for name in own_names if name not in true_names]
    only_true = [name for name in true_names if name not in own_names]
    raise InputError(
        f"The rule and this problem share only some of their {what}: the rule has {quoted(only_own)} "
        f"where the problem has {quoted(only_true)}. Give both the same {what}."
    )
