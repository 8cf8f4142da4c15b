"""The main plot in one, two or three dimensions, with its handles."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from discrim_core.app.state.view import check_window
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.keys import decide_alike
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import Action, assign, show
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed
from discrim_core.app.views.shared import handles
from discrim_core.app.views.shared.dots import picture_dots
from discrim_core.app.views.shared.handles import Surface
from discrim_core.app.views.shared.moved import draw_earlier_boundary, moved_rows
from discrim_core.app.views.shared.scene_bar import scene_bar
from discrim_core.app.views.shared.slicing import can_be_sliced, is_sliced, slice_controls, slice_of
from discrim_core.app.views.shared.welcome import drag_me, is_first_visit
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import kind_of
from discrim_core.model.rule import Rule
from discrim_core.plot.figure import Figure, Panel
from discrim_core.plot.flat import draw_flat
from discrim_core.plot.grid import FEWEST_IN_A_GRID, cells
from discrim_core.plot.line import heights, rug
from discrim_core.plot.picture import MARGIN, Picture
from discrim_core.plot.slices import Slice, draw_slice
from discrim_core.plot.space import draw_space
from discrim_core.samples.rows import Rows

_ZOOM_STEP = 1.6
_FREE_ASPECT = 1.5  # of a panel whose axes each have their own scale


class _Regions:
    """Everything here is drawn on the scenario's `sight`."""

    def __init__(self, frame: Frame, study: Study, compare: str) -> None:
        self.frame = frame
        self.study = study
        self.scenario = study.scenario
        self.compare = compare
        self.shown = None if isinstance(study.shown, Missing) else study.shown
        self._is_whole = study is frame.study  # rather than two of its classes
        self.selected = min(frame.ui.selected, len(self.scenario.classes) - 1)

    def _side_by_side(self) -> dict[str, list[str]]:
        """The rule in each panel, and all that it stands for. Where room is short, Fisher may share LDA's."""
        study = self.study
        names = [*study.compared, *([study.floor.name] if study.floor else [])]
        panels = {name: [name] for name in names}
        twins = ["lda", "fisher"]
        if len(names) >= FEWEST_IN_A_GRID and set(twins) <= set(names):
            lda, fisher = map(study.rule, twins)
            if not isinstance(lda, Missing) and decide_alike(lda, fisher):
                kept = "fisher" if fisher is self.shown else "lda"
                return {kept: twins} | {name: panels[name] for name in names if name not in twins}
        return panels

    @cached_property
    def panels(self) -> list[tuple[Classifier | None, str]]:
        """Each one's rule and heading."""
        if self.compare != "side":
            return [(self.shown, "")]
        study = self.study
        found: list[tuple[Classifier | None, str]] = []
        for name, names in self._side_by_side().items():
            rule = study.floor if name == "bayes" else study.rule(name)
            title = " = ".join(kind_of(each).title for each in names)
            found.append((None, f"{title}: none") if isinstance(rule, Missing) else (rule, title))
        return found

    @property
    def title(self) -> str:
        """Whose regions are drawn."""
        if self.compare != "side":
            return kind_of(self.shown.name).title if self.shown else "No"
        return listed([kind_of(name).title for names in self._side_by_side().values() for name in names])

    def _overlaid(self, rule: Classifier | None) -> list[Classifier]:
        study = self.study
        others = [study.rule(name) for name in study.compared] if self.compare == "overlay" else []
        if study.floor and self.compare != "side":  # where it has a panel of its own
            others.insert(0, study.floor)
        distinct: list[Classifier] = []  # two patterns of dashes on one line would look like a third
        for other in others:
            if isinstance(other, Missing) or not study.can_trace(other):
                continue
            if not any(decide_alike(other, drawn) for drawn in (rule, *distinct)):
                distinct.append(other)
        return [self.scenario.framing.sight.rule(other) for other in distinct]

    def _beliefs(self, rule: Classifier | None) -> Classifier | None:
        if rule is None or "posterior" not in self.scenario.view.layers:
            return None
        in_a_plane = self.scenario.dimensions > 1
        probed = in_a_plane and not isinstance(rule, Rule)  # once for each contour
        if self.study.effort.postpones(probed) or not self.study.can_trace(rule, general=in_a_plane):
            return None
        return self.scenario.framing.sight.rule(
            rule if rule is self.study.floor else self.study.for_the_truth(rule)
        )

    def _layers(self) -> Collection[str]:
        layers = self.scenario.view.layers
        effort = self.study.effort
        return set(layers) - {"shading"} if effort.postpones(effort.sparing) else layers

    def _set_look(self, figure: Figure) -> None:
        if self.compare == "overlay":
            figure.look = replace(figure.look, rules_in_colour=self.study.overlays_in_colour)
        if self.frame.request.page == "explore":  # which alone has the buttons for it
            figure.look = replace(figure.look, picked=self.scenario.picked)

    def _lit(self, rule: Classifier | None) -> tuple[int, int] | None:
        lit = self.frame.ui.lit
        if lit is None or rule is None or rule is not self.shown or not self._is_whole:
            return None
        return lit if np.less(lit, rule.costs.shape).all() else None

    def dots(
        self, picture: Picture, plot: str, to_pixels: Callable[[Rows], Floats], surface: Surface
    ) -> Child:
        rows = picture.shown_rows
        if rows is None or not self._is_whole:
            return None
        return picture_dots(self.frame, plot, rows, to_pixels, surface)

    def picture(self, rule: Classifier | None, window: Floats, flat: bool = True) -> Picture:
        scenario = self.scenario
        view = scenario.view
        sight = scenario.framing.sight
        rows = self.study.drawn if "points" in view.layers else None
        is_bare = bool(self.frame.exporting) or rule is not self.shown  # of handles, which would mark these
        return Picture(
            problem=sight.problem(self.study.truth),
            rule=sight.rule(rule) if rule else None,
            window=window,
            axis_names=sight.names,
            colours=self.study.colours,
            layers=self._layers(),
            rows=Rows(sight.points(rows.points), rows.codes) if rows else None,
            overlaid=self._overlaid(rule) if flat else (),
            beliefs=self._beliefs(rule) if flat else None,
            probe=sight.points(np.array(view.probe)) if view.probe and self._is_whole else None,
            moved=moved_rows(scenario) if is_bare and self._is_whole else None,
            overall_means=is_bare,
            lit=self._lit(rule),
            solid=view.solid if self._is_whole else None,
            style=view.style,
            gap=view.gap,
            camera=None if flat else scenario.framing.camera,
            margin=0 if self.frame.request.moving else MARGIN,
            moving=self.frame.request.moving,
            equal_scales=scenario.framing.equal_scales,
        )

    def zoomed_window(self) -> Floats:
        scenario = self.scenario
        zoom = self.frame.ui.zoom
        if zoom is not None and zoom.picture == scenario.framing.picture_name:
            with suppress(InputError):
                check_window((zoom.x, zoom.y))
                return np.array([zoom.x, zoom.y][: scenario.dimensions])
        return scenario.framing.sight_window

    def _aspect(self) -> float:
        """A panel's best width for its height. It ignores a zoom, and holds still during a gesture."""
        framing = self.frame.steady.framing
        if len(framing.sight_window) != 2 or not framing.equal_scales:
            return _FREE_ASPECT
        width, height = np.ptp(framing.sight_window, axis=1)
        return float(width / height)

    def steady_heights(self) -> tuple[float, float] | None:
        """In one dimension the vertical axis follows the classes, but not during a gesture."""
        steady = self.frame.steady
        if self._is_whole and steady.dimensions == self.scenario.dimensions == 1:
            return heights(steady.problem)
        return None

    def zoom_buttons(self, panel: Panel) -> Node:
        window = panel.area.window
        middle = window.mean(axis=1, keepdims=True)

        def zoomed(factor: float) -> Action:
            x, y = (middle + (window - middle) * factor).tolist()
            return show(zoom={"picture": self.scenario.framing.picture_name, "x": x, "y": y})

        fit = show(zoom=None)
        if self.scenario.view.window:
            fit |= assign("view", "window", value=None)
        return h(
            "div.zoom",
            button("+", zoomed(1 / _ZOOM_STEP), aria_label="Zoom in"),
            button("−", zoomed(_ZOOM_STEP), aria_label="Zoom out"),
            button("Fit", fit, aria_label="Fit the classes in view"),
            key="zoom",
        )

    def probing(self, panels: list[Panel], place: Floats | None, **plane: Any) -> Child:
        """A click on the plot puts the probe there, and its handle moves it."""
        if not self._is_whole:
            return None
        probe = {"op": "probe", "areas": list(map(handles.area_of, panels)), **plane}
        return (
            h("span", key="click", hidden=True, on=show(tab="point") | {"click": probe}),
            place is not None and handles.knob(panels[0], place, "The point x₀", probe, "probe"),
        )

    def class_handles(self, panel: Panel, picture: Picture) -> Child:
        problem = picture.problem
        if self.scenario.dimensions == 1:
            return handles.line_handles(panel, picture)
        shapes = "ellipses" in picture.layers and (
            handles.rims(panel, picture, self.frame.request.moving),
            handles.axis_handles(panel, picture, self.selected),
        )
        means = handles.centre_handles(panel, problem, picture.colours)
        return shapes, means, is_first_visit(self.frame) and drag_me(panel.area.to_pixels(problem.means[0]))

    def flat(self, figure: Figure) -> Child:
        self._set_look(figure)
        window = self.zoomed_window()
        rules = self.panels
        panels: list[Panel] = []  # the chosen rule's comes first, and has the handles
        places = cells(figure, len(rules), self._aspect())
        for cell, (rule, heading) in zip(places, rules, strict=True):
            picture = self.picture(rule, window)
            panel = draw_flat(figure, picture, cell, heading, self.steady_heights())
            if self._is_whole:
                draw_earlier_boundary(self.frame, panel, rule)
            if panels:
                panel.x_axis["matches"] = "x"
                panel.y_axis["matches"] = "y"
            panels.insert(0 if rule is self.shown else len(panels), panel)
        # On a touch screen a swipe has to scroll the page.
        figure.layout["dragmode"] = False if self.frame.request.touch else "pan"
        place = None if picture.probe is None else np.append(picture.probe, 0)[:2]

        def to_pixels(rows: Rows) -> Floats:
            on_a_line = self.scenario.dimensions == 1
            return panels[0].area.to_pixels(
                rug(panels[0], rows, len(picture.colours)) if on_a_line else rows.points
            )

        surface = Surface.of_panel(panels[0], np.eye(self.scenario.dimensions, 2))
        return (
            self.class_handles(panels[0], picture),
            self.dots(picture, "regions", to_pixels, surface),
            self.probing(panels, place),
            self.zoom_buttons(figure.panels[0]),
        )

    def scene(self, figure: Figure, cut: Slice | None) -> Child:
        self._set_look(figure)
        rules = self.panels
        leading = None
        for box, (rule, heading) in zip(figure.boxes(len(rules)), rules, strict=True):
            picture = self.picture(rule, self.scenario.framing.sight_window, flat=False)
            space = self.study.space(picture.rule) if picture.rule else None
            drawn = draw_space(figure, picture, space, cut, box, heading)
            if leading is None or rule is self.shown:
                leading = drawn
        assert leading is not None
        lens = leading.lens
        turning = {"op": "turn_camera", "rest": lens.rest.tolist(), "distance": lens.fitting_distance}
        return (
            h("span", key="camera", hidden=True, on={"camera": turning}),
            not leading.pulled_apart
            and (
                handles.scene_handles(lens, picture, figure.look, self.selected),
                self.dots(picture, "scene", lambda rows: lens.to_pixels(rows.points), Surface.of_scene(lens)),
            ),
        )

    def sliced(self, figure: Figure, cut: Slice) -> Child:
        self._set_look(figure)
        picture = self.picture(self.shown, self.scenario.framing.sight_window)
        panel = draw_slice(figure, picture, cut)
        plane = cut.plane
        problem = picture.problem
        means: Child = None
        if cut.free:
            means = handles.centre_handles(
                panel, problem, picture.colours, cut.free, lambda _, at: plane.project(at), " on the slice"
            )
        place = None if picture.probe is None else plane.project(picture.probe)
        return (
            means,
            self.probing([panel], place, plane=np.vstack([plane.axes.T, plane.origin]).tolist()),
            self.dots(
                picture,
                "slice",
                lambda rows: panel.area.to_pixels(plane.project(rows.points)),
                Surface.of_panel(panel, plane.axes),
            ),
        )


def picture(frame: Frame, study: Study, alone: bool = True) -> Node:
    """Beside charts, a picture has room for neither several rules nor a 3-D scene's slice."""
    scenario = study.scenario
    regions = _Regions(frame, study, scenario.view.compare if alone else "one")
    over = ", ".join(scenario.framing.sight.names)
    label = f"{regions.title} decision regions of {len(study.truth.classes)} classes over {over}"
    count = len(regions.panels)
    kind = "several.crowded" if count >= FEWEST_IN_A_GRID else "several" if count > 1 else ""
    if scenario.dimensions < 3:
        flat = frame.plot("regions", label, regions.flat, kind, scenario.framing.picture_name)
        return h("div.picture", flat, key="picture")
    sliceable = alone and can_be_sliced(scenario)
    cut = slice_of(study) if alone and is_sliced(scenario) else None
    plot = frame.plot(
        "scene", label, lambda figure: regions.scene(figure, cut), kind, scenario.framing.picture_name
    )
    scene = h("div.scene", plot, not frame.exporting and scene_bar(frame, sliceable), key="scene")
    if cut is None:
        return h("div.picture", scene, key="picture")
    flat = frame.plot("slice", f"Slice at {cut.description}", lambda figure: regions.sliced(figure, cut))
    controls = not frame.exporting and slice_controls(study, cut)
    return h("div.picture", scene, h("div.cut", flat, controls), key="picture")
