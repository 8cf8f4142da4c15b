"""A diagnostic test's charts: both errors against the cut-off, and every rule's ROC."""

from typing import NamedTuple

import numpy as np

from discrim_core.app.study.absent import Absent
from discrim_core.app.views.tradeoffs.curves import ScoreCurves, written_area
from discrim_core.app.views.tradeoffs.diagnostic import Diagnostic
from discrim_core.app.views.tradeoffs.lettering import fits, fitting
from discrim_core.base.arrays import Floats
from discrim_core.model.kinds import kind_of
from discrim_core.plot.figure import Figure, Panel, under
from discrim_core.risk.tradeoffs import Diagnosis, Score, thresholds_at

# Closer together at the ends, where a rare class's error changes fastest.
_CUTOFFS = np.clip((1 - np.cos(np.linspace(0, np.pi, 45))) / 2, 1e-12, 1 - 1e-12)
_FINE_CUTOFFS = np.linspace(1e-12, 1 - 1e-12, 300)  # for errors that move in steps
_THRESHOLDS = 70
_TICKS = {"tickvals": [0, 0.5, 1]}
_DENSITY_HEIGHT = 0.6
# In pixels, at a scale of 1.
_NAMES_HEIGHT = 24
_AXES_HEIGHT = 72  # of the heading, ticks and title
_KEY_ROW = 17
_KEY_LINE = 30
_BESIDE_THE_KEY = 80  # for its line, and the curves to its left


def _shade_scores(panel: Panel, test: Diagnostic) -> None:
    """Each class's density of scores. The tail beyond the threshold is that class's error."""
    curves = test.pair.curves
    x = curves.scores
    heights = np.minimum(_DENSITY_HEIGHT * curves.densities / curves.peak, 1)
    tails = curves.mistaken(test.pair.threshold)
    for height, index, tail in zip(heights, test.study.colours, tails, strict=True):
        panel.fill([under(x, height)], panel.look.colour(index), 0.14)
        panel.fill([under(tail, np.interp(tail, x, height))], panel.look.colour(index), 0.45)


def _ceiling(figure: Figure) -> float:
    """The top of the y axis, which leaves room for the curves' names above an error of 1."""
    below_names = figure.height / figure.look.scale - _AXES_HEIGHT - _NAMES_HEIGHT
    return 1 + _NAMES_HEIGHT / max(below_names, _NAMES_HEIGHT)


def error_names(test: Diagnostic, short: bool = False) -> list[str]:
    """In the order of the classes that suffer them."""
    names = ["False neg.", "False pos."] if short else ["False negative rate", "False positive rate"]
    return names[::-1] if test.positive else names


def draw_errors(figure: Figure, test: Diagnostic) -> tuple[Panel, float]:
    """Gives the panel, and where the cut-off is on its x axis."""
    look = figure.look
    pair = test.pair
    heading = "Both errors, by the model" if test.study.scenario.source else "Both errors"
    exact = isinstance(pair.score, Score)
    if test.by_posterior:
        x = _CUTOFFS if exact else _FINE_CUTOFFS
        thresholds = thresholds_at(x, test.priors, test.positive)
        now = test.cutoff
        sought = test.positive_name
        title = fitting(
            figure, f"Posterior cut-off for {sought}", f"Cut-off for {sought}", "Posterior cut-off"
        )
    else:
        count = _THRESHOLDS if exact else len(_FINE_CUTOFFS)
        x = thresholds = np.linspace(pair.curves.scores[0], pair.curves.scores[-1], count)
        now = float(np.clip(pair.threshold, -1e6, 1e6))
        title = "ln k (scores are shaded)"
    panel = Panel(figure, [(x[0], x[-1]), (-0.05, _ceiling(figure))], (title, "Probability"), heading=heading)
    panel.y_axis |= _TICKS
    if not test.by_posterior:
        _shade_scores(panel, test)

    errors = pair.errors_at(thresholds)
    cut = float(np.clip(now, x[0], x[-1]))
    panel.lines([[(cut, 0), (cut, 1)]], look.ink, 1.6, name="cut-off")
    inset = 4 * panel.area.scale[0]
    names = error_names(test, short=not fits(figure, "   ".join(error_names(test))))
    # Each error is named at the end that it climbs towards. One neighbour's errors are level, so it goes by
    # the axis: a higher cut-off misses more of the class sought, and a higher ln k more of the first.
    rising = test.positive if test.by_posterior else 0
    for place, (index, name) in enumerate(zip(test.study.colours, names, strict=True)):
        colour = look.colour(index)
        panel.lines([np.column_stack([x, errors[:, place]])], colour, 2.4, name=name)
        panel.dots([(now, pair.errors[place])], colour, 10)
        if place == rising:
            panel.labels([(x[-1] - inset, 1.02)], [name], "top left", colour)
        else:
            panel.labels([(x[0] + inset, 1.02)], [name], "top right", colour)
    return panel, now


class _Roc(NamedTuple):
    title: str
    points: Floats  # rows (P(1|2), P(1|1))
    auc: str
    colour: str
    width: float
    dashes: str  # the rule whose pattern it has


def _rules_by_curve(test: Diagnostic) -> list[tuple[list[str], ScoreCurves]]:
    """Rules that rank all points alike share a curve, as LDA and Fisher always do."""
    groups: list[tuple[list[str], ScoreCurves]] = []
    for name in (*test.study.rule_names, *(["bayes"] if test.study.floor else [])):
        curves = test.pair.curves_of(name)
        if curves is None:
            continue
        same = (names for names, other in groups if _alike(curves.roc, other.roc))
        if names := next(same, None):
            names.append(name)
        else:
            groups.append(([name], curves))
    return groups


def _alike(first: Floats, second: Floats) -> bool:
    return first.shape == second.shape and np.allclose(first, second, rtol=0, atol=1e-7)


def _rocs(figure: Figure, test: Diagnostic) -> list[_Roc]:
    look = figure.look
    chosen = test.pair.rule.name
    groups = _rules_by_curve(test)
    any_sampled = any(curves.tolerance for _, curves in groups)
    rocs = []
    for names, curves in groups:
        title = ", ".join(kind_of(name).title for name in names)
        leading = chosen if chosen in names else names[0]
        width = 2.6 if chosen in names else 1.6
        area = written_area(curves.auc, curves.tolerance, any_sampled)
        rocs.append(_Roc(title, curves.roc, area, look.rule_colour(leading), width, leading))
    sample = test.pair.sample_roc
    if test.study.scenario.source and not isinstance(sample, Absent):
        title = f"{kind_of(chosen).title} on the rows"
        area = written_area(sample.auc, 0, any_sampled)
        rocs.append(_Roc(title, sample.roc, area, look.muted, 1, "qda"))
    return rocs


def _key_texts(figure: Figure, rocs: list[_Roc], concealed: bool) -> list[str]:
    """The areas are given if they all fit."""
    with_areas = [f"{roc.title}: area {roc.auc}" for roc in rocs]
    has_room = all(fits(figure, text, beside=_BESIDE_THE_KEY) for text in with_areas)
    return with_areas if has_room and not concealed else [roc.title for roc in rocs]


def _draw_key(panel: Panel, rocs: list[_Roc], texts: list[str]) -> None:
    """In the lower right corner, where no useful rule's curve goes."""
    across, up = panel.area.scale * panel.look.scale
    start = 1 - _KEY_LINE * across
    for row, (roc, text) in enumerate(zip(rocs[::-1], texts[::-1], strict=True)):
        y = (row + 0.4) * _KEY_ROW * up
        panel.lines([[(start, y), (1, y)]], roc.colour, roc.width, roc.dashes)
        panel.labels([(start - 5 * across, y)], [text], "middle left", roc.colour)


def _mark_the_cutoff(panel: Panel, diagnosis: Diagnosis) -> None:
    """Its label keeps inside the axes, and clear of the key."""
    point = (1 - diagnosis.specificity, diagnosis.sensitivity)
    panel.dots([point], panel.look.ink, 12, name="operating point")
    below = point[1] > 0.6
    right = point[0] < (0.6 if below else 0.3)
    gap = panel.area.scale * panel.look.scale * (8 if right else -8, -3 if below else 3)
    position = f"{'bottom' if below else 'top'} {'right' if right else 'left'}"
    panel.labels([point + gap], ["This cut-off"], position)


def draw_roc(figure: Figure, test: Diagnostic) -> None:
    sought = test.positive_name
    heading = fitting(figure, f"ROC for finding {sought}", f"ROC for {sought}", "ROC")
    panel = Panel(figure, [(-0.02, 1.02), (-0.03, 1.04)], ("1 − specificity", "Sensitivity"), heading=heading)
    panel.y_axis |= _TICKS
    rocs = _rocs(figure, test)
    for roc in reversed(rocs):
        points = 1 - roc.points[:, ::-1] if test.positive else roc.points
        panel.lines([points], roc.colour, roc.width, roc.dashes, name=f"ROC of {roc.title}")
    _draw_key(panel, rocs, _key_texts(figure, rocs, test.study.scenario.view.concealed))
    _mark_the_cutoff(panel, test.modelled)
