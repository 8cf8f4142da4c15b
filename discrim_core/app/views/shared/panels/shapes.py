"""The controls that make a stated class something other than one Gaussian."""

from discrim_core.app.state.edits import shapes  # noqa: F401 (it registers the edits named here)
from discrim_core.app.ui.actions import edit
from discrim_core.app.ui.controls import button, checkbox, field, slider
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number
from discrim_core.app.ui.parts import fold, note
from discrim_core.base.limits import MAX_CLUSTERS

_DF_RANGE = (2.1, 30)


def _tails(frame: Frame, index: int) -> Node:
    classes = frame.scenario.classes
    group = classes[index]
    switch = checkbox("Heavy tails", group.df is not None, edit("heavy_tails", index=index))
    differ = any(other.df != group.df for other in classes)
    sharing = differ and button("Same for every class", edit("same_tails", index=index), "link")
    degrees: Child = None
    if group.df is not None:
        label = f"Degrees of freedom of {group.name}"
        action = edit("tails", index=index)
        degrees = (
            slider("ν", label, group.df, _DF_RANGE, action, frame.look.colour(index), step=0.1),
            note("A Student t. A smaller ν gives heavier tails and a tighter core, with the same Σ."),
        )
    return field(f"tails {index}", h("div.row", switch, sharing), degrees)


def _adding(frame: Frame, index: int) -> Node:
    if frame.scenario.cluster_count >= MAX_CLUSTERS:
        return note(f"There are {MAX_CLUSTERS} clusters in all, which is the limit.")
    return h(
        "div.chips",
        button("+ Add cluster", edit("add_cluster", index=index), "chip", data_once=True),
        button("+ Add outliers", edit("add_outliers", index=index), "chip", data_once=True),
    )


def other_shapes(frame: Frame, index: int) -> Node:
    scenario = frame.scenario
    group = scenario.classes[index]
    mean = ", ".join(number(value, 4) for value in scenario.problem.means[index])
    overall = bool(group.clusters) and note(
        f"LDA, QDA and Fisher see only the class's overall covariance and overall mean ({mean})."
    )
    controls = (_tails(frame, index), _adding(frame, index), overall)
    return fold("Heavy tails, clusters and outliers", controls, opened=not scenario.gaussian)
