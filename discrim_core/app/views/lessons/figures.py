"""What a step shows beside its words, and the controls that it offers."""

from contextlib import suppress

import numpy as np

from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.views.fisher import page as fisher
from discrim_core.app.views.fisher.projection import Projection
from discrim_core.app.views.fisher.turning import angle_controls, projection_stage
from discrim_core.app.views.lessons.facts import Facts
from discrim_core.app.views.lessons.form import Figure, Step
from discrim_core.app.views.sampling import page as sampling
from discrim_core.app.views.sampling.controls import size_slider
from discrim_core.app.views.shared.about import about
from discrim_core.app.views.shared.handles import centre_handles, rims
from discrim_core.app.views.shared.page_parts import PageParts
from discrim_core.app.views.shared.panels import PANELS
from discrim_core.app.views.shared.panels.rivals import k_slider
from discrim_core.app.views.shared.stages import board, regions_stage, stage
from discrim_core.app.views.shared.tiles import tiles
from discrim_core.app.views.tradeoffs import page as tradeoffs
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.app.views.tradeoffs.two_classes import priors_stage, threshold_stage
from discrim_core.base.errors import InputError
from discrim_core.plot import figure as plotting
from discrim_core.plot.flat import draw_flat
from discrim_core.plot.picture import Picture

BORROWED = {"fisher": fisher.parts, "tradeoffs": tradeoffs.parts, "sampling": sampling.parts}  # whole pages
FIGURES: dict[Figure, str] = {
    "regions": "Decision regions",
    "fisher": "The Fisher page",
    "tradeoffs": "The Trade-offs page",
    "sampling": "The Sampling page",
    "means": "Regions, with w and x₀",
    "projection": "A direction to turn",
    "score": "Regions, with the score",
    "priors": "Regions, with cost against prior",
}
_ARROWHEAD = np.array([[-14, 6], [0, 0], [-14, -6]])  # pixels, along the arrow and across it


def _means_stage(frame: Frame) -> Node:
    """Two classes' regions, with the vector w between their means and the point x₀ on it."""
    scenario = frame.scenario
    if scenario.problem.means.shape != (2, 2) or scenario.framing.sight.matrix is not None:
        raise InputError("This needs two classes in two variables.")
    study = frame.study
    facts = Facts(study)
    crossing = np.array([facts.number("x0.1"), facts.number("x0.2")])
    picture = Picture(
        problem=study.truth,
        rule=facts.rule(),
        window=scenario.framing.window,
        axis_names=scenario.axis_names,
        colours=study.colours,
        layers=scenario.view.layers,
        rows=study.drawn if "points" in scenario.view.layers else None,
        margin=0,
        equal_scales=scenario.framing.equal_scales,
    )

    def draw(figure: plotting.Figure) -> Child:
        panel = draw_flat(figure, picture)
        accent = figure.look.accent
        tip, tail = study.truth.means
        scale = panel.area.scale
        along = (tip - tail) / scale / np.linalg.norm((tip - tail) / scale)
        across = np.array([-along[1], along[0]])
        head = tip + (_ARROWHEAD @ [along, across] - 14 * along) * scale
        panel.lines([[tail, head[1]], head], accent, 2.5, name="w")
        panel.dots([crossing], accent, 11, name="x0")
        places = [(2 * tip + tail) / 3 + 16 * across * scale, crossing - 16 * (across + along) * scale]
        panel.labels(places, ["w", "x₀"], colour=accent)
        means = centre_handles(panel, study.truth, study.colours)
        return rims(panel, picture, frame.request.moving), means

    plot = frame.plot("means", "Decision regions, with the vector w and the point x₀", draw)
    is_ldas = study.rule_name == "lda" and study.estimate is study.truth
    words = about(study, not is_ldas and "w and x₀ are those of LDA for the true classes.")
    return stage(tiles(frame), board(frame, h("div.picture", plot, key="picture")), words)


def shown(frame: Frame, figure: Figure) -> PageParts:
    with suppress(InputError):  # the step's controls have made a scenario that doesn't suit its figure
        if figure in BORROWED:
            return BORROWED[figure](frame)
        if figure == "means":
            return PageParts(_means_stage(frame))
        if figure == "projection":
            return PageParts(projection_stage(frame, Projection(frame.study)))
        if figure == "score":
            return PageParts(threshold_stage(frame, Pair(frame.study)))
        if figure == "priors":
            return PageParts(priors_stage(frame, Pair(frame.study)))
    frame.discard_plots()
    return PageParts(regions_stage(frame))


def _control(frame: Frame, name: str, figure: PageParts) -> Child:
    if name == "page":
        return figure.controls
    if name == "k":
        return k_slider(frame)
    if name == "points":
        return size_slider(frame)
    if name != "angle":
        return PANELS[name](frame)
    with suppress(InputError):
        return angle_controls(Projection(frame.study))
    return None


def controls(frame: Frame, step: Step, figure: PageParts) -> Child:
    return [_control(frame, name, figure) for name in dict.fromkeys(step.controls)]
