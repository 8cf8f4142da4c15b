"""What the plot shows."""

from discrim_core.app.ui.actions import assign, edit
from discrim_core.app.ui.controls import checkbox, choice, segmented, select
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child
from discrim_core.app.ui.parts import note, section
from discrim_core.app.views.shared.slicing import is_sliced

# Each layer's name, and the numbers of dimensions that have it.
_LAYERS = {
    "points": ("Sample points", (1, 2, 3)),
    "mistakes": ("Ring the misclassified points", (1, 2, 3)),
    "ellipses": ("Class ellipses (2 standard deviations)", (2, 3)),
    "density": ("Density contours", (2, 3)),
    "posterior": ("Posterior contours", (1, 2, 3)),
    "shading": ("Shade the misclassified mass", (2, 3)),
    "axes": ("Fisher's axes", (3,)),
}
_FLAT_LAYERS = ("density", "posterior", "shading")  # in 3-D these are drawn on the slice
_AXES = {"variables": "Variables", "principal": "Principal", "whitened": "Whitened"}
_COMPARISONS = {"one": "One rule", "overlay": "Overlaid", "side": "Side by side"}


def _axes(frame: Frame) -> Child:
    scenario = frame.scenario
    if scenario.source is None or scenario.dimensions == 1 or scenario.problem.left_out:
        return None
    options = (
        (text, edit("look_along", value=axes), axes == scenario.view.axes) for axes, text in _AXES.items()
    )
    return section(
        "Axes", segmented("Axes", options), note("Principal and whitened axes spread out a thin cloud.")
    )


def view_panel(frame: Frame) -> Child:
    scenario = frame.scenario
    view = scenario.view
    has_a_plane = scenario.dimensions < 3 or is_sliced(scenario)
    layers = (
        checkbox(text, layer in view.layers, edit("include", field="layers", item=layer))
        for layer, (text, dimensions) in _LAYERS.items()
        if scenario.dimensions in dimensions
        and (has_a_plane or not (layer in _FLAT_LAYERS or scenario.framing.pulled_apart))
    )
    solids = [
        (None, "All regions"),
        *((index, f"Only {name}'s region, as a solid") for index, name in enumerate(scenario.names)),
    ]
    return (
        section(
            "Compare the rules",
            choice("Compare the rules", _COMPARISONS, view.compare, "view", "compare"),
            view.compare == "overlay" and not has_a_plane and note("In 3-D they are overlaid on the slice."),
        ),
        _axes(frame),
        section(
            "Layers",
            scenario.dimensions == 3 and select("Regions shown", solids, view.solid, assign("view", "solid")),
            layers,
        ),
    )
