"""The Sampling page's charts."""

import numpy as np

from discrim_core.app.study.study import Study
from discrim_core.app.views.sampling.run import Results
from discrim_core.app.views.shared.slicing import slice_of
from discrim_core.base.arrays import Floats
from discrim_core.base.pausing import checkpoint
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import kind_of
from discrim_core.plot.figure import Figure, Panel
from discrim_core.plot.line import cut_lines, draw_densities, heights, tops
from discrim_core.plot.plane import (
    FLAT,
    draw_centres,
    draw_ellipses,
    draw_regions,
    trace_outlines,
)
from discrim_core.plot.style import Look, fade
from discrim_core.samples import experiment

_BAND_OPACITY = 0.13
_FOR_NAMES = 50  # pixels, beyond those for ticks
_FOR_A_TICK = 60  # pixels
_THICKEST_BOX = 52  # pixels


def _band(
    panel: Panel, x: Floats, summary: Floats, rule: str, colour: str, opacity: float = _BAND_OPACITY
) -> None:
    known = np.isfinite(summary[0])
    x = x[known]
    mean, low, high = summary[:, known]
    panel.fill([np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])], colour, opacity)
    panel.lines([np.column_stack([x, mean])], colour, 2.4, rule)


def _floor(panel: Panel, floor: float | None) -> None:
    if floor is not None:
        panel.lines([[(x, floor) for x in panel.area.x]], panel.look.rule_colour("bayes"), 1.4)


def _range(summary: Floats, floor: float | None, from_zero: bool) -> tuple[float, float]:
    known = summary[np.isfinite(summary)].tolist()
    if floor is not None:
        known.append(floor)
    if from_zero:
        known.append(0.0)
    low = min(known, default=0.0)
    high = max(known, default=1.0)
    margin = 0.05 * (high - low) or 0.05
    return low - (0.2 * margin if from_zero else margin), high + margin


def draw_learning_curves(
    figure: Figure, results: Results, floor: float | None, estimate: str, measure: str
) -> None:
    """The axes are the same for every estimate, so that switching between them compares them."""
    sizes = results.design.sizes
    x = np.log(sizes)
    across = (x[0], x[-1] + 0.04 * np.ptp(x))  # with room for the last tick's label
    # The smallest samples' bands run off the top, to leave room for where the lines cross.
    window = [across, _range(1.1 * results.costs[0], floor, from_zero=True)]
    panel = Panel(figure, window, ("Points a class", f"{estimate.capitalize()} {measure}"))
    panel.x_axis |= {"tickvals": x[::2].tolist(), "ticktext": [str(size) for size in sizes[::2]]}
    costs = results.costs[..., experiment.ESTIMATES.index(estimate)]
    names = results.design.names
    opacity = _BAND_OPACITY * min(1, 3 / len(names))  # many bands would add up to mud
    for index, rule in enumerate(names):
        _band(panel, x, costs[:, :, index], rule, figure.look.rule_colour(rule), opacity)
    _floor(panel, floor)


def _box(panel: Panel, costs: Floats, level: float, half: float, colour: str) -> None:
    """Tukey's: the quartiles, whiskers to the last costs within 1.5 boxes of them, and dots beyond."""
    first, median, third = np.percentile(costs, (25, 50, 75))
    reach = 1.5 * (third - first)
    is_near = (first - reach <= costs) & (costs <= third + reach)
    low, high = level - half, level + half
    outline = np.array([(first, low), (third, low), (third, high), (first, high), (first, low)])
    whiskers = [
        [(costs[is_near].min(), level), (first, level)],
        [(third, level), (costs[is_near].max(), level)],
    ]
    panel.fill([outline], colour, 0.2)
    panel.lines([outline], colour, 1.5, name="box")
    panel.lines(whiskers, colour, 1.5, name="whiskers")
    panel.lines([[(median, low), (median, high)]], colour, 3, name="median")
    panel.marks([(cost, level) for cost in costs[~is_near]], fade(colour, 0.6), 4.5, name="far")
    panel.dots([(costs.mean(), level)], panel.look.ink, 9, "diamond", name="average")


def draw_boxes(figure: Figure, results: Results, floor: float | None, measure: str) -> None:
    """One box a rule, lying down so that its name has room."""
    names = results.design.names
    costs = results.true_costs[:, 0]
    window = [_range(costs, floor, from_zero=False), (-0.5, len(names) - 0.5)]
    for_names = _FOR_NAMES * figure.look.scale
    box = (for_names, 0, figure.width - for_names, figure.height)
    panel = Panel(figure, window, (f"True {measure}", ""), box)
    levels = list(reversed(range(len(names))))
    titles = [kind_of(name).title for name in names]
    panel.x_axis |= {"nticks": int(np.clip(panel.area.width / (_FOR_A_TICK * figure.look.scale), 3, 6))}
    panel.y_axis |= {"tickvals": levels, "ticktext": titles, "tickfont": {"color": figure.look.ink}}
    panel.y_axis |= {"showgrid": False, "ticklabelstandoff": 6}
    if floor is not None:
        panel.upright(floor, figure.look.rule_colour("bayes"), 1.4)
    half = min(0.3, _THICKEST_BOX * figure.look.scale * panel.area.scale[1] / 2)
    for name, level, own in zip(names, levels, costs.T, strict=True):
        if np.isfinite(own).any():
            _box(panel, own[np.isfinite(own)], level, half, figure.look.rule_colour(name))
        else:
            panel.labels([(sum(panel.area.x) / 2, level)], ["Too few points"], colour=figure.look.muted)


def draw_regularisation(figure: Figure, results: Results, floor: float | None, measure: str) -> None:
    window = [(-0.02, 1.02), _range(results.regularised, floor, from_zero=False)]
    ends = "0 is none, 1 is full" if results.design.shrink else "0 is QDA, 1 is LDA"
    panel = Panel(figure, window, (f"Pooling λ ({ends})", f"True {measure}"))
    blends = np.array(experiment.BLENDS)
    panel.x_axis |= {"tickvals": blends.tolist(), "tickangle": 0}  # the verdict names them
    colour = figure.look.rule_colour("regularised")
    _band(panel, blends, results.regularised, "regularised", colour)
    means = np.column_stack([blends, results.regularised[0]])
    panel.dots(means[np.isfinite(means[:, 1])], colour, name="tried")
    _floor(panel, floor)


def fan_colour(look: Look, rule: str) -> str:
    """The neighbours' few boundaries are stronger, and grey, since their brown is lost among the classes."""
    return fade(look.muted, 0.8) if rule == "neighbours" else fade(look.rule_colour(rule), 0.45)


def draw_fan(figure: Figure, study: Study, fitted: list[Classifier], bayes: Classifier | None) -> None:
    scenario = study.scenario
    truth = study.truth
    colour = fan_colour(figure.look, scenario.rule.name)
    if scenario.dimensions == 1:
        window = [scenario.framing.window[0], (0, heights(truth)[1])]
        panel = Panel(figure, window, (scenario.axis_names[0], "Prior × density"))
        panel.y_axis |= {"showticklabels": False, "showgrid": False}
        panel.lines([cut for rule in fitted for cut in cut_lines(panel, rule)], colour, 1)
        draw_densities(panel, truth, bayes, study.colours)
        draw_centres(panel, truth, np.column_stack([truth.clusters.means, tops(truth)]), study.colours)
        return
    if scenario.dimensions == 3:
        sight = scenario.framing.sight
        truth = sight.problem(truth)
        fitted = [sight.rule(rule) for rule in fitted]
        bayes = bayes and sight.rule(bayes)
        cut = slice_of(study)
        plane = cut.plane
        panel = Panel(figure, cut.window, cut.titles, equal=scenario.framing.equal_scales)
    else:
        plane = FLAT
        panel = Panel(figure, scenario.framing.window, scenario.axis_names, equal=scenario.source is None)
    best = []
    if bayes:
        shapes = trace_outlines(panel, bayes, plane, margin=0)
        draw_regions(panel, bayes, shapes, study.colours, plane)
        best = shapes.boundaries
    if scenario.dimensions == 2:
        draw_ellipses(panel, truth, study.colours, 1)
        for index, group in enumerate(scenario.classes):
            places = [point.to for point in group.moved]
            panel.dots(places, figure.look.colour(index), 12, "diamond-open", name="moved")
    curves = []
    for rule in fitted:
        checkpoint()
        curves += trace_outlines(panel, rule, plane, margin=0).boundaries
    panel.lines(curves, colour, 1)
    panel.lines(best, figure.look.ink, 2.4)
    draw_centres(panel, truth, plane.project(truth.clusters.means), study.colours)
