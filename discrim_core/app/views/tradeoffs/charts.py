"""The charts of the score, of cost against the prior, and of not deciding."""

import numpy as np

from discrim_core.app.views.tradeoffs.lettering import fitting
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.base.arrays import Floats
from discrim_core.plot.figure import Figure, Panel, under
from discrim_core.plot.style import shorten
from discrim_core.risk.tradeoffs import priors_at


def _names(pair: Pair) -> list[str]:
    return [shorten(name, 14) for name in pair.study.truth.classes]


def draw_scores(figure: Figure, pair: Pair) -> Panel:
    look = figure.look
    curves = pair.curves
    x = curves.scores
    top = 1.25 * curves.peak
    window = [(x[0], x[-1]), (0, top)]
    panel = Panel(figure, window, ("Score U = ln f₁ / f₂", ""), heading="The score in each class")
    panel.y_axis |= {"showticklabels": False, "showgrid": False}
    cut = float(np.clip(pair.threshold, x[0], x[-1]))
    colours = [look.colour(index) for index in pair.study.colours]
    tails = curves.mistaken(pair.threshold)
    for density, colour, tail in zip(curves.densities, colours, tails, strict=True):
        panel.fill([under(tail, np.interp(tail, x, density))], colour, 0.55)
        panel.lines([np.column_stack([x, density])], colour, 2.4)
    panel.upright(cut, look.ink)
    gap = 14 * look.scale * panel.area.scale[0]
    first, second = _names(pair)
    panel.labels([(cut + gap, 0.92 * top)], [f"{first} →"], "middle right", colours[0])
    panel.labels([(cut - gap, 0.92 * top)], [f"← {second}"], "middle left", colours[1])
    return panel


def draw_costs(figure: Figure, pair: Pair, true_prior: float) -> Panel:
    look = figure.look
    costs = pair.study.truth.costs
    bayes = pair.bayes_curve
    floor = min(costs.min(), 0)
    highest = pair.class_risks.max() if bayes is None else bayes[:, 1].max()
    span = 2.2 * (highest - floor) if highest > floor else 1
    needed = 1.04 * (pair.class_risks.max() - floor)
    if needed > span:  # it grows by doubling, so that it seldom moves while the threshold slides
        doublings = np.ceil(np.log2(needed) - np.log2(span))
        span = min(np.exp2(np.log2(span) + doublings), 1.04 * (costs.max() - floor))
    top = floor + float(span)
    first = pair.study.truth.classes[0]
    titles = (fitting(figure, f"True prior of {first}", f"Prior of {first}", "True prior"), "Expected cost")
    panel = Panel(figure, [(0, 1), (floor, top)], titles, heading="Expected cost against the prior")
    panel.upright(true_prior, look.muted, 1.4, "fisher")
    if bayes is not None:
        panel.lines([bayes], look.accent, 2.6)
    panel.lines([[(0, pair.cost_under(0)), (1, pair.cost_under(1))]], look.ink, 2, "lda")
    assumed = float(priors_at(pair.threshold, costs)[0])
    panel.dots([(assumed, pair.cost_under(assumed))], look.ink, 10)
    return panel


def draw_rejection(figure: Figure, curve: Floats, now: tuple[float, float] | None) -> None:
    top = 1.15 * curve[:, 1].max() or 1
    window = [(-0.02, 1.02), (-0.04 * top, top)]
    panel = Panel(figure, window, ("Probability of not deciding", "Error"), heading="Error against rejection")
    panel.lines([curve], figure.look.accent, 2.6)
    panel.dots([now] if now else [], figure.look.ink, 13)
    if now:
        beside = np.add(now, 8 * figure.look.scale * panel.area.scale * (1 if now[0] < 0.7 else -1, 0))
        panel.labels([beside], ["This rule"], "top right" if now[0] < 0.7 else "top left")
