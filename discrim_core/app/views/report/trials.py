"""The rules learned from all the rows, and their decisions on test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.grouping import Groups
from discrim_core.app.study.trial import Split, Test, TestFile
from discrim_core.app.ui.numbers import listed
from discrim_core.app.views.report.design import Design, Layout
from discrim_core.base.arrays import Integers
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.samples.folds import group_codes
from discrim_core.samples.recipes import Learned
from discrim_core.samples.repeats import row_digests
from discrim_core.samples.rows import Rows
from discrim_core.samples.training import Training
from discrim_core.tables.values import as_labels

_FEW_SHARED = 0.05  # of the test rows, beyond what chance explains


@dataclass(frozen=True, eq=False)
class Tested:
    codes: Integers
    decisions: dict[str, Integers | Missing]
    groups: Integers | None = None
    flaw: str = ""  # why it flatters the rules, or leaves something untested


def learn_all(
    design: Design, basis: Problem, rows: Rows, groups: Integers | None
) -> dict[str, Learned | Missing]:
    training = Training.of(
        basis, rows, groups, design.settings.seed
    )  # the rules share its sums and selection
    found: dict[str, Learned | Missing] = {}
    for name, recipe in design.recipes.items():
        try:
            found[name] = recipe.learn(training)
        except InputError as reason:
            found[name] = Missing(str(reason))
    return found


def run_test(
    design: Design, layout: Layout, learned: dict[str, Learned | Missing], test: Test
) -> Tested | Missing:
    """A split selects and tunes again, without the rows that it holds back."""
    rows = design.sample.rows
    try:
        trial = test.trial(design.basis, rows)
    except InputError as reason:
        return Missing(str(reason))
    if trial.kept is not None:
        groups = layout.groups.of_row[trial.kept] if layout.groups else None
        learned = learn_all(design, trial.basis, rows.take(trial.kept), groups)
    decisions = {
        name: found if isinstance(found, Missing) else found.decide(trial.rows.points)
        for name, found in learned.items()
    }
    if isinstance(test, Split):
        return Tested(trial.rows.codes, decisions, flaw="it divides the groups" if layout.groups else "")
    labels = _group_labels(test, layout.groups)
    overlap = _seen_before(rows, trial.rows, layout) or _same_groups(test, layout.groups, labels)
    flaw = ", and ".join(filter(None, [overlap, _lacking(design.truth, trial.rows)]))
    groups = None if labels is None else group_codes(labels, len(labels))
    return Tested(trial.rows.codes, decisions, groups, flaw)


def _seen_before(training: Rows, test: Rows, layout: Layout) -> str:
    """Coarse values recur by chance, about as often as among the training rows themselves."""
    columns = tuple(range(training.points.shape[1]))
    known = pd.Series(row_digests(training.points, columns))
    count = len(test.codes)
    seen = int(pd.Series(row_digests(test.points, columns)).isin(known).sum())
    chance = 0.0 if layout.likeness.repeats else float(known.duplicated(keep=False).mean())
    if seen / count <= chance + _FEW_SHARED + 2 * np.sqrt(chance * (1 - chance) / count):
        return ""
    return f"the training table has {seen:,} of its {count:,} rows too"


def _group_labels(test: TestFile, groups: Groups | None) -> pd.Series | None:
    frame = test.table.reading.frame
    if groups is None or groups.column not in frame.columns:
        return None
    return frame[groups.column].iloc[test.training.match(test.table).rows - 1]


def _same_groups(test: TestFile, groups: Groups | None, labels: pd.Series | None) -> str:
    if groups is None or groups.column is None or labels is None:
        return ""
    codes, names = as_labels(labels)
    known_codes, known_names = as_labels(test.training.column(groups.column))
    known = {known_names[code] for code in np.unique(known_codes[known_codes >= 0])}
    seen = int(np.array([*(name in known for name in names), False])[codes].sum())
    if seen <= _FEW_SHARED * len(codes):
        return ""
    return f"{seen:,} of its {len(codes):,} rows are from groups that the rules were fitted to"


def _lacking(truth: Problem, test: Rows) -> str:
    counts = np.bincount(test.codes, minlength=len(truth.priors))
    absent = np.flatnonzero((counts == 0) & (truth.priors > 0))
    names = [f"“{truth.classes[index]}”" for index in absent]
    return f"it has no row of {listed(names, 4)}" if names else ""
