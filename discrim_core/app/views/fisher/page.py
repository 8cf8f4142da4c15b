"""The page's two topics."""

from discrim_core.app.ui.controls import choice
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.views.fisher import discriminants, turning
from discrim_core.app.views.shared.page_parts import PageParts
from discrim_core.app.views.shared.stages import teaching_page

_TOPICS = {"pair": "Turn a direction", "all": "All discriminants"}


def parts(frame: Frame) -> PageParts:
    chosen = frame.scenario.classroom.fisher_tab
    stage, controls = turning.topic(frame) if chosen == "pair" else discriminants.topic(frame)
    return PageParts(stage, choice("Topic", _TOPICS, chosen, "classroom", "fisher_tab"), controls)


def view(frame: Frame) -> Layout:
    return teaching_page(frame, *parts(frame))
