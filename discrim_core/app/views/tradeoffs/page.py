"""The page's three topics."""

from discrim_core.app.ui.controls import choice
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.nodes import Child, Node
from discrim_core.app.views.shared.page_parts import PageParts
from discrim_core.app.views.shared.stages import empty_stage, pair_picker, teaching_page
from discrim_core.app.views.tradeoffs import cutting, rejecting, two_classes
from discrim_core.app.views.tradeoffs.controls import cost_controls, k_of_chosen, rivals_fold, rule_picker
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.base.errors import InputError

_TOPICS = {"threshold": "Cut-off", "priors": "No priors", "reject": "Don't decide"}


def _about_a_pair(frame: Frame, chosen: str) -> tuple[Node, Child]:
    """When there is no threshold, the controls that can bring it back stay."""
    topic = cutting.topic if chosen == "threshold" else two_classes.topic
    try:
        stage, controls = topic(frame, Pair(frame.study))
    except InputError as reason:
        frame.discard_plots()
        stage = empty_stage(frame, str(reason))
        controls = cost_controls(frame, opened=True)
    return stage, (pair_picker(frame), rule_picker(frame), k_of_chosen(frame), controls, rivals_fold(frame))


def parts(frame: Frame) -> PageParts:
    chosen = frame.scenario.classroom.tradeoff_tab
    stage, controls = rejecting.topic(frame) if chosen == "reject" else _about_a_pair(frame, chosen)
    return PageParts(stage, choice("Topic", _TOPICS, chosen, "classroom", "tradeoff_tab"), controls)


def view(frame: Frame) -> Layout:
    return teaching_page(frame, *parts(frame))
