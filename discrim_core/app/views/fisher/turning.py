"""The topic "Turn a direction"."""

from contextlib import suppress

import numpy as np

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.pair import PairStudy
from discrim_core.app.ui.actions import assign_number, edit
from discrim_core.app.ui.controls import button, field, flag, slider
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import error_of, linear_form, number, significant
from discrim_core.app.ui.parts import dash_sample, fold, note, readings, section
from discrim_core.app.views.fisher import charts, edits  # noqa: F401 (it registers the edits named here)
from discrim_core.app.views.fisher.projection import FishersFunction, Projection
from discrim_core.app.views.shared.about import about, hint
from discrim_core.app.views.shared.dots import drawn_numbers, row_dots
from discrim_core.app.views.shared.handles import area_of, centre_handles, knob
from discrim_core.app.views.shared.panels.equations import legend, symbols
from discrim_core.app.views.shared.panels.point import probe_fields
from discrim_core.app.views.shared.stages import board, concealable, empty_stage, pair_picker, stage, stats
from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.plot.figure import Figure, Panel
from discrim_core.plot.plane import draw_overall_means
from discrim_core.plot.style import fade


def _dots(frame: Frame, projection: Projection, panel: Panel) -> Child:
    study = projection.study
    if "points" not in study.scenario.view.layers or not study.drawn or isinstance(study.sample, Missing):
        return None
    pixels = panel.area.to_pixels(study.drawn.points @ projection.to_plane)
    return row_dots(frame, "direction", pixels, drawn_numbers(study.sample))


def _plane(frame: Frame, projection: Projection, figure: Figure) -> Child:
    scenario = projection.study.scenario
    own_axes = scenario.dimensions == 2 and scenario.source is None
    window = scenario.framing.window if own_axes else charts.window_around(projection.flat)
    panel = Panel(figure, window, projection.titles, equal=True)
    charts.draw_direction(panel, projection)
    if frame.exporting:  # on screen, their handles mark them
        draw_overall_means(panel, projection.flat, projection.flat.means, projection.study.colours)
    area = panel.area
    radians = np.radians(projection.angle)
    arm = 0.4 * min(area.width, area.height) * area.scale * [np.cos(radians), np.sin(radians)]
    turn = {"op": "turn", "centre": area.to_pixels(projection.middle).tolist()}
    return (
        own_axes and centre_handles(panel, projection.flat, projection.study.colours),
        knob(panel, projection.middle + arm, "Projection direction", turn),
        knob(panel, projection.middle - arm, "Projection direction, other end", turn),
        _dots(frame, projection, panel),
    )


def _ratio(projection: Projection, figure: Figure) -> Node:
    panel = charts.draw_ratio(figure, projection)
    drag = {"op": "slide", "setting": "angle", "area": area_of(panel)}
    return knob(panel, (projection.angle, projection.ratio), "Angle on the ratio curve", drag)


def _your_direction(frame: Frame, colour: str) -> Node:
    """An entry for a download's key. On screen the handles and the slider say this."""
    return h(
        "span", dash_sample("qda", colour), f"Direction, at {number(frame.scenario.classroom.angle, 4)}°"
    )


def _directions_key(frame: Frame) -> Node:
    entries = (
        h("span", dash_sample(charts.SNAP_DASHES[name], charts.snap_colour(frame.look, name)), text)
        for name, text in charts.SNAPS.items()
    )
    yours = frame.exporting and _your_direction(frame, fade(frame.look.accent, 0.5))
    return h("p.key.small.under-charts", entries, yours, data_plot="ratio", key="directions")


def projection_stage(frame: Frame, projection: Projection) -> Node:
    scenario = frame.scenario
    numbers = stats(
        frame,
        ("Fisher's ratio", "ratio", significant(projection.ratio)),
        ("Its maximum, Δ²", "best-ratio", significant(FishersFunction.of(projection.known).separation)),
        ("Error, cutting at m", "projected-error", error_of(projection.risk)),
    )
    plane = frame.plot(
        "direction",
        "Two classes and the projection direction",
        lambda figure: _plane(frame, projection, figure),
    )
    projected = frame.plot(
        "projected",
        "Densities and histograms along the direction",
        lambda figure: charts.draw_projected(figure, projection),
    )
    ratio = frame.plot("ratio", "Fisher's ratio against the angle", lambda figure: _ratio(projection, figure))
    words = about(
        projection.study,
        scenario.dimensions == 3
        and "A projection onto the plane of the mean difference and Fisher's direction. ",
        scenario.source
        and (
            "The variables are divided by their ",
            term("pooled covariance", "pooled"),
            " standard deviations. ",
        ),
        "The ",
        term("Fisher's ratio", "ratio"),
        " is separation over spread. Shaded areas are errors. ",
        hint(frame, "Drag either end of the line to turn it."),
    )
    key = frame.exporting and h(
        "p.key",
        _your_direction(frame, frame.look.accent),
        h("span", dash_sample("fisher"), "Cut at m"),
        data_plot="direction",
    )
    plots = board(frame, h("div.picture", plane, key), projected, ratio)
    return stage(numbers, plots, _directions_key(frame), words)


def angle_controls(projection: Projection) -> Node:
    def snap(name: str, text: str) -> Node:
        there = abs(projection.angles[name] - projection.angle) < 1e-6
        return button(text, edit("snap", to=name), "chip", aria_pressed=flag(there))

    action = assign_number("classroom", "angle")
    turning = slider("Angle °", "Angle", projection.angle, (0, 180), action, step=0.5)
    snaps = h(
        "div.chips", (snap(*entry) for entry in charts.SNAPS.items()), role="group", aria_label="Snap to"
    )
    return field("angle", turning, snaps)


def _function(frame: Frame, coefficients: Floats, midpoint: float) -> Node:
    form = linear_form(coefficients.tolist(), symbols(frame.scenario))
    return h("p.formula", f"y = l′x = {form}", h("br"), f"m = {number(midpoint, 7)}")


def _fishers_numbers(frame: Frame) -> Child:
    pair = PairStudy(frame.study, "fisher").estimate
    function = FishersFunction.of(pair)
    if not function.coefficients.any():
        return note(f"{pair.classes[0]} and {pair.classes[1]} have the same mean, so Fisher has no rule.")
    at_the_point: Child = None
    if probe := frame.scenario.view.probe:
        score = float(function.coefficients @ probe)
        decided = pair.classes[0 if score >= function.midpoint else 1]
        at_the_point = readings((f"y₀ = {number(score, 7)}", f"decide {decided}"))
    equations = fold(
        "Fisher's function",
        h("p.formula", "l = Σ⁻¹(μ₁ − μ₂)"),
        _function(frame, function.coefficients, function.midpoint),
        note(
            f"Decide {pair.classes[0]} where y ≥ m. The squared ",
            term("Mahalanobis distance"),
            f" between the means is Δ² = {number(function.separation, 7)}.",
        ),
        legend(frame.scenario),
    )
    classifying = section("Classify a point by Fisher's rule", probe_fields(frame), at_the_point, key="point")
    return classifying, equations


def topic(frame: Frame) -> tuple[Node, Child]:
    """The stage and the controls."""
    numbers: Child = None
    with suppress(InputError):  # the stage says why
        numbers = concealable(frame, _fishers_numbers(frame))
    try:
        projection = Projection(frame.study)
    except InputError as reason:
        remedy = frame.scenario.dimensions == 1 and button("Go to 2-D", edit("dimensions", value=2))
        return empty_stage(frame, str(reason), remedy), (pair_picker(frame), numbers)
    own = _function(
        frame, projection.to_plane @ projection.direction, float(projection.middle @ projection.direction)
    )
    direction = section("Your direction", angle_controls(projection), key="direction")
    equation = concealable(frame, fold("Your direction's function", own))
    return projection_stage(frame, projection), (pair_picker(frame), direction, numbers, equation)
