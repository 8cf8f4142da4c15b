"""Tuning λ, γ, k and Fisher's rank: the switch, the curves, and what was chosen."""

from typing import NamedTuple

import numpy as np

from discrim_core.app.study.full import FullStudy
from discrim_core.app.ui.actions import assign
from discrim_core.app.ui.controls import checkbox
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number
from discrim_core.app.ui.parts import dash_sample, note, section
from discrim_core.app.views.report.wording import Report, options_of
from discrim_core.base.arrays import Floats
from discrim_core.plot.figure import Figure, Panel
from discrim_core.samples.tuning import Curve

_TITLES = {
    "regularised": "The regularised rule",
    "fisher": "Fisher's rule",
    "neighbours": "Nearest neighbours",
}
_AXES = {"rank": "Discriminants used", "k": "Neighbours k", "shrink": "γ, shrinkage towards the diagonal"}


def controls(study: FullStudy) -> Node:
    k = "k, " if "neighbours" in study.rule_names else ""
    label = f"Choose {k}λ, γ and Fisher's rank by cross-validation"
    return checkbox(label, study.scenario.analysis.tune, assign("analysis", "tune"))


class _Line(NamedTuple):
    label: str
    dashes: str  # the rule whose pattern it has
    costs: Floats


def _lines(curve: Curve) -> list[_Line]:
    """The chosen one comes last."""
    if "blend" not in curve.axes:
        return [_Line("Each value", "qda", curve.costs)]
    blends = list(curve.axes["blend"])
    best = curve.best["blend"]
    ends = {0.0: ("λ = 0, as in QDA", "fisher"), 1.0: ("λ = 1, as in LDA", "lda")}
    ends.pop(best, None)
    styles = ends | {best: (f"λ = {number(best, 3)}, the chosen one", "qda")}
    lines = [
        _Line(label, dashes, curve.costs[blends.index(blend)]) for blend, (label, dashes) in styles.items()
    ]
    return [line for line in lines if np.isfinite(line.costs).any()]


def _draw(figure: Figure, curve: Curve, measure: str) -> None:
    option = next(option for option in _AXES if option in curve.axes)
    across = np.array(curve.axes[option], float)
    lines = _lines(curve)
    heights = np.array([line.costs for line in lines])
    pad = 0.04 * (np.ptp(across) or 1)
    span = max(np.nanmax(heights) - min(np.nanmin(heights), 0), 0.01)
    low = min(np.nanmin(heights), 0) - 0.04 * span
    titles = (_AXES[option], measure)
    panel = Panel(figure, [(across[0] - pad, across[-1] + pad), (low, low + 1.12 * span)], titles)
    if option == "rank":
        panel.x_axis["dtick"] = 1 + len(across) // 12
    for place, (_, dashes, costs) in enumerate(lines, 1):
        colour = figure.look.accent if place == len(lines) else figure.look.muted
        panel.lines([np.column_stack([across, costs])[np.isfinite(costs)]], colour, 2, dashes)
    panel.dots([(curve.best[option], np.nanmin(curve.costs))], figure.look.accent, 11)


def _agreement(report: Report, name: str) -> str:
    assert report.findings is not None
    chosen = report.summary.fits[name].options
    choices = report.findings.choices[name]
    if not choices:
        return ""
    alike = sum(choice.options == chosen for choice in choices)
    return f" Tuning again within each of {len(choices):,} folds chose the same in {alike or 'none'}."


def _chart(frame: Frame, report: Report, name: str, curve: Curve) -> Node:
    measure = "Expected cost" if report.with_costs else "Error"
    lines = _lines(curve)
    colours = [frame.look.muted] * (len(lines) - 1) + [frame.look.accent]
    entries = (
        h("span", dash_sample(dashes, colour), label)
        for (label, dashes, _), colour in zip(lines, colours, strict=True)
    )
    plot = f"tuning-{name}"
    return section(
        f"{_TITLES[name]}: {options_of(report.summary.fits[name])}",
        frame.plot(plot, f"{_TITLES[name]}, tuned", lambda figure: _draw(figure, curve, measure)),
        len(lines) > 1 and h("p.key", entries, data_plot=plot),
        note(f"The curve is from {curve.folds} folds.", _agreement(report, name)),
    )


def results(frame: Frame, report: Report) -> Child:
    if not report.scenario.analysis.tune:
        return note(
            "Untuned, the ", term("regularised rule"), " and Fisher's are as set on Explore's Rule tab."
        )
    learned = report.findings.learned if report.findings else {}
    charts = [
        _chart(frame, report, name, found.curve) for name, found in reversed(learned.items()) if found.curve
    ]
    if not charts:
        return note("There is nothing to tune.")
    caution = note(
        "A curve's lowest point is flattered by having been picked. The table of errors isn't: "
        "there the tuning is done again without the rows that are counted."
    )
    return h("div.cards", charts), caution
