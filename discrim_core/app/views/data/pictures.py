"""The lower part of the Data page: choosing what to picture."""

import numpy as np

from discrim_core.app.state.dataset import MOST_RANKED, Dataset
from discrim_core.app.state.summary import Likeness
from discrim_core.app.study.absent import Pending
from discrim_core.app.study.grouping import find_groups
from discrim_core.app.ui.actions import edit
from discrim_core.app.ui.controls import button, flag
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import significant
from discrim_core.app.ui.parts import note, section, table, warning
from discrim_core.app.views.data.charts import draw_matrix
from discrim_core.app.views.shared.dots import row_dots
from discrim_core.app.views.shared.matrices import class_names
from discrim_core.base.arrays import Integers
from discrim_core.plot.figure import Figure
from discrim_core.samples.pairs import separation

_IN_THE_MATRIX = 5  # variables
_MATRIX_ROWS = 350
_PAIRS_LISTED = 8
_FEW_VARIABLES = 6
_QUICK_CELLS = 5000


def _likeness(dataset: Dataset) -> Likeness:
    return find_groups(dataset, None)[1]


def _flattery(frame: Frame, dataset: Dataset) -> Child:
    """The pairs are ranked by leaving out one row at a time, whatever groups there are."""
    likeness = frame.study.effort.later(_likeness, dataset, slow=dataset.rows.points.size > _QUICK_CELLS)
    if isinstance(likeness, Pending) or not (likeness.column or likeness.repeats):
        return None
    sign = "some rows repeat others"
    if likeness.column:
        sign = f"rows with the same “{dataset.selection.recipe.name_of(likeness.column)}” are alike"
    return warning(f"These errors are flattered, as {sign}. The report can leave such rows out together.")


def best_pairs(frame: Frame, dataset: Dataset) -> Node:
    names = dataset.selection.variables
    source = frame.scenario.source
    shown = set() if source and source.projected else set(frame.scenario.axis_names)

    def row(first: int, second: int, error: float) -> tuple[Child, list[Child]]:
        pair = [names[first], names[second]]
        chosen = flag(set(pair) == shown)
        chip = button(" · ".join(pair), edit("picture", shown=pair), "chip.pairing", aria_pressed=chosen)
        return chip, [significant(error, 3)]

    rows = (row(*entry) for entry in dataset.ranked_pairs[:_PAIRS_LISTED])
    return section(
        "The best pairs",
        table(["Click a pair to picture it", "Error"], rows, "Pairs of variables"),
        note(
            "LDA's leave-one-out error, with the sample proportions as priors.",
            len(names) > _FEW_VARIABLES and " The best of many pairs looks better than it is.",
            len(dataset.rows.codes) > MOST_RANKED
            and f" It is counted on a subsample of about {MOST_RANKED:,} rows.",
        ),
        _flattery(frame, dataset),
    )


def _in_the_matrix(dataset: Dataset) -> tuple[Integers, list[int]]:
    """Its rows and columns. Each column's extremes are among the rows, so that an outlier can be seen."""
    places = dataset.chosen_places(_MATRIX_ROWS)
    rows = dataset.rows.take(places)
    best = [column for first, second, _ in dataset.ranked_pairs for column in (first, second)]
    strongest = np.argsort(-separation(rows.points, rows.codes)).tolist()
    columns = sorted(list(dict.fromkeys(best + strongest))[:_IN_THE_MATRIX])
    extremes = [find(dataset.rows.points[:, column]) for column in columns for find in (np.argmin, np.argmax)]
    return np.union1d(places, extremes), columns


def scatter_matrix(frame: Frame, dataset: Dataset) -> Node:
    places, columns = frame.study.effort.now(_in_the_matrix, dataset)
    rows = dataset.rows.take(places)
    names = dataset.selection.variables

    def draw(figure: Figure) -> Child:
        pixels = draw_matrix(figure, rows, columns, names)
        return row_dots(frame, "matrix", pixels, np.resize(dataset.selection.rows[places], len(pixels)))

    plot = frame.plot("matrix", "Scatter-plot matrix", draw, "matrix")
    explanation = note(
        len(columns) < len(names) and f"The {len(columns)} variables of the best pairs. ",
        len(rows.codes) < len(dataset.rows.codes)
        and f"{len(rows.codes):,} of the rows: a random subsample, and each variable's extremes.",
    )
    return h("section", h("p.key", class_names(frame)), plot, explanation)
