"""The controls that sit on a 3-D scene: its look, and its camera."""

from dataclasses import asdict
from functools import lru_cache

import numpy as np

from discrim_core.app.ui.actions import Action, assign, assign_number, edit, show
from discrim_core.app.ui.controls import button, field, flag, segmented, slider
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, h
from discrim_core.plot.camera import Camera, box_sides, framed
from discrim_core.plot.picture import default_window

_STYLES = {"walls": "Walls", "solids": "Solids", "ellipsoids": "Ellipsoids"}
# Azimuth and elevation, a little aslant so that every axis can be read.
_VIEWPOINTS = {"Front": (-83, 7), "Side": (7, 7), "Top": (-78, 76)}


def _look_from(camera: Camera | None) -> Action:
    return assign("view", "camera", value=camera and asdict(camera)) | show(turning=False) | {"quiet": True}


@lru_cache(maxsize=64)
def _named_views(*sides: float) -> dict[str, Action]:
    return {name: _look_from(framed(*angles, np.array(sides))) for name, angles in _VIEWPOINTS.items()}


def scene_bar(frame: Frame, sliceable: bool) -> Child:
    scenario = frame.scenario
    view = scenario.view
    turning = frame.ui.turning
    styles = (
        (text, edit("show_as", value=style), style == view.style and view.solid is None)
        for style, text in _STYLES.items()
    )
    sliced = "slice" in view.layers
    slicing = button(
        "Slice", edit("include", field="layers", item="slice", value=not sliced), aria_pressed=flag(sliced)
    )
    pulling = slider("Pull apart", "Pull the solids apart", view.gap, (0, 1), assign_number("view", "gap"))
    looks = h(
        "div.looks",
        h("div.actions", segmented("Look", styles), sliceable and slicing),
        scenario.framing.pulled_apart and field("gap", pulling),
        key="looks",
    )
    sides = box_sides(scenario.framing.sight_window, scenario.framing.equal_scales)
    outgrown = (
        not np.allclose(scenario.framing.window, default_window(scenario.problem))
        and scenario.framing.sight.matrix is None
    )
    viewpoints = (
        button(name, action, aria_label=f"View from the {name.lower()}")
        for name, action in _named_views(*sides).items()
    )
    camera = h(
        "div.viewpoints",
        viewpoints,
        button("Home", _look_from(None), aria_label="Reset the camera"),
        button("Turn", show(turning=not turning), aria_pressed=flag(turning), aria_label="Turn slowly"),
        outgrown
        and button("Fit", assign("view", "window", value=None), aria_label="Fit the classes in view"),
        role="group",
        aria_label="Camera",
        key="viewpoints",
    )
    return looks, camera
