"""The parts of a picture in one dimension: weighted densities, with the error areas shaded.

Throughout, `colours` is each class's index to the `Look`, and `margin` is the share of the panel's
width that is drawn beyond each side.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import kind_of
from discrim_core.model.problem import Problem
from discrim_core.plot.decisions import decisions_of
from discrim_core.plot.figure import Panel, under
from discrim_core.plot.plane import boundary_pen
from discrim_core.regions.outlines import intervals
from discrim_core.samples.rows import Rows

_RUG = 0.13  # the share of the height, below zero, that holds the sample points
_STRIP = 0.06  # the share of the height, at the top, that holds a ragged rule
_LEAST_MARGIN = 0.25  # of the densities and regions, which cost little to draw
_STEPS = np.linspace(-4.5, 4.5, 91)  # standard deviations, at which a bell is drawn
_FARTHEST = 40  # standard deviations; the density is 0 there, and a square can't yet overflow


class _Span(NamedTuple):
    start: float
    end: float
    decision: int


def deviations(problem: Problem) -> Floats:
    """(g,), each class's standard deviation."""
    return np.sqrt(problem.covariances[:, 0, 0])


def peaks(problem: Problem) -> Floats:
    """(g,), the height of each weighted density; 0 for a class with no spread."""
    if not problem.gaussian:
        return np.array([y.max() for _, y in _curves(problem, np.empty(0))])
    spread = deviations(problem)
    return problem.priors / np.where(spread > 0, spread, np.inf) / np.sqrt(2 * np.pi)


def tops(problem: Problem) -> Floats:
    """(c,), the height of each class's weighted density over the centre of each of its clusters."""
    if problem.gaussian:
        return peaks(problem)
    clusters = problem.clusters
    densities = np.exp(clusters.log_densities(clusters.means.T)[clusters.owners].diagonal())
    return np.asarray(problem.priors[clusters.owners] * densities)


def weighted_density(problem: Problem, owner: int, x: Floats) -> Floats:
    """One class's prior × density at (n,) values of the variable; 0 for a class with no spread."""
    if not problem.gaussian:
        log_density = problem.clusters.of_classes([owner]).log_densities(x[None])[0]
        return np.asarray(problem.priors[owner] * np.exp(log_density))
    distances = np.abs(x - problem.means[owner]) / (deviations(problem)[owner] or np.inf)
    return np.asarray(peaks(problem)[owner] * np.exp(-0.5 * np.minimum(distances, _FARTHEST) ** 2))


def _curves(problem: Problem, shared: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each class's prior × density, at the `shared` places and at enough more. With no spread it has none."""
    clusters = problem.clusters
    for owner, (own, spread) in enumerate(zip(clusters.members, deviations(problem), strict=True)):
        places = [clusters.place(index, _STEPS[:, None]) for index in own]
        x = np.union1d(shared, places) if spread else np.empty(0)
        yield x, weighted_density(problem, owner, x)


def heights(problem: Problem) -> tuple[float, float]:
    """A vertical range with room for names above the densities, and for points below them."""
    top = 1.25 * float(peaks(problem).max() or 1)
    return -_RUG * top, top


def draw_densities(
    panel: Panel,
    problem: Problem,
    rule: Classifier | None,
    colours: Sequence[int],
    margin: float = 0,
    lit: tuple[int, int] | None = None,
) -> None:
    """Each class's prior × density and, with a rule, its regions, its cuts and the areas it gets wrong.

    With a `lit` true class and decision, theirs is the only area.
    """
    low, high = _reach(panel, max(margin, _LEAST_MARGIN))
    spans = _spans(rule, low, high) if rule else []
    if rule:
        _draw_regions(panel, rule, spans, colours)
    # The edges are among the points, so that the shading ends exactly at a cut.
    shared = np.r_[np.linspace(low, high, 120), [edge for span in spans for edge in (span.start, span.end)]]
    for index, ((x, y), place) in enumerate(zip(_curves(problem, shared), colours, strict=True)):
        if not len(x):
            continue
        lost = [span for span in spans if span.decision != index and span.decision < len(colours)]
        if lit:
            lost = [span for span in spans if (index, span.decision) == lit]
        parts = [(x >= span.start) & (x <= span.end) for span in lost]
        colour = panel.look.colour(place)
        panel.fill([under(x[part], y[part]) for part in parts], colour, 0.55, group=place)
        panel.lines([np.column_stack([x, y])], colour, 2.4, group=place)
    if rule:
        _draw_cuts(panel, rule, _cuts(panel, rule, margin), leading=True)


def _reach(panel: Panel, margin: float) -> tuple[float, float]:
    low, high = panel.area.x
    beyond = margin * (high - low)
    return low - beyond, high + beyond


def _spans(rule: Classifier, low: float, high: float) -> list[_Span]:
    edges, decisions = intervals(rule, low, high)
    return list(map(_Span, edges[:-1].tolist(), edges[1:].tolist(), decisions.tolist()))


def _block(left: float, right: float, bottom: float, top: float) -> Floats:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


def _draw_regions(panel: Panel, rule: Classifier, spans: list[_Span], colours: Sequence[int]) -> None:
    left, right = panel.area.x
    bottom, top = panel.area.y
    for index, decision in enumerate(decisions_of(rule, colours, panel.look)):
        own = [(span.start, span.end) for span in spans if span.decision == index]
        strips = [_block(start, end, bottom, top) for start, end in own]
        opacity = 0.1 if decision.is_class else 0.25
        panel.fill(strips, decision.colour, opacity, name=f"region {index}", group=decision.group)
        in_view = [(max(start, left), min(end, right)) for start, end in own if start < right and end > left]
        if in_view and not decision.is_class:
            place = (sum(in_view[0]) / 2, 0.94 * top)
            panel.labels(place, [decision.title], colour=panel.look.muted, group=decision.group)


def _is_ragged(rule: Classifier, cuts: Floats) -> bool:
    """Whether it has more cuts than Gaussian classes could give, as nearest neighbours do where rows mix."""
    return rule.name == "neighbours" and len(cuts) > 2 * (len(rule.classes) - 1)


def _strip(panel: Panel) -> tuple[float, float]:
    """The heights between which a ragged rule is drawn, clear of the densities."""
    bottom, top = panel.area.y
    return top - _STRIP * (top - bottom), top


def _cuts(panel: Panel, rule: Classifier, margin: float = 0) -> Floats:
    edges, _ = intervals(rule, *_reach(panel, margin))
    return edges[1:-1]


def _uprights(cuts: Floats, ends: Sequence[float]) -> list[Floats]:
    return [np.column_stack([(x, x), ends]) for x in cuts]


def cut_lines(panel: Panel, rule: Classifier) -> list[Floats]:
    """A (2, 2) line wherever the decision changes. A ragged rule's are short, to hide nothing."""
    cuts = _cuts(panel, rule)
    return _uprights(cuts, _strip(panel) if _is_ragged(rule, cuts) else panel.area.y)


def _draw_cuts(panel: Panel, rule: Classifier, cuts: Floats, leading: bool) -> None:
    colour, width = boundary_pen(panel, rule, leading)
    lines = _uprights(cuts, panel.area.y)
    if _is_ragged(rule, cuts):
        lines = _uprights(cuts, _strip(panel))
        width = 1
    panel.lines(lines, colour, width, rule.name, name=f"boundary {rule.name}", group="boundary")


def draw_overlaid(panel: Panel, rule: Classifier, colours: Sequence[int]) -> None:
    """A further rule's cuts. A ragged one gets a named strip of its regions, along the top."""
    cuts = _cuts(panel, rule)
    if _is_ragged(rule, cuts):
        low, high = _strip(panel)
        spans = _spans(rule, *_reach(panel, _LEAST_MARGIN))
        panel.fill([_block(spans[0].start, spans[-1].end, low, high)], panel.look.paper, 1)
        for index, decision in enumerate(decisions_of(rule, colours, panel.look)):
            blocks = [_block(span.start, span.end, low, high) for span in spans if span.decision == index]
            panel.fill(blocks, decision.colour, 0.45, name=f"strip {index}", group=decision.group)
        left = panel.area.x[0] + 4 * panel.area.scale[0]
        panel.labels((left, (low + high) / 2), [kind_of(rule.name).title], "middle right", group="boundary")
    _draw_cuts(panel, rule, cuts, leading=False)


def draw_posteriors(panel: Panel, rule: Classifier, colours: Sequence[int]) -> None:
    """Each class's posterior, on a scale that puts 1 just under the top of the panel."""
    x = np.linspace(*panel.area.x, 400)
    certain = 0.97 * panel.area.y[1]
    for posterior, index in zip(rule.posterior(x).T, colours, strict=True):
        panel.lines([np.column_stack([x, certain * posterior])], panel.look.colour(index), 1, group=index)


def rug(panel: Panel, rows: Rows, classes: int) -> Floats:
    """(n, 2) places for rows of one variable: below zero, on a line for each of the `classes`."""
    depths = 0.35 + 0.55 * (rows.codes + 0.5) / classes
    return np.column_stack([rows.points, panel.area.y[0] * depths])
