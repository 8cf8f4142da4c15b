"""One point's classification by a rival, which has no distances or densities to show."""

from collections.abc import Iterator

import numpy as np

from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.ui.numbers import number, significant
from discrim_core.app.ui.parts import note, table
from discrim_core.app.views.shared.matrices import class_names
from discrim_core.app.views.shared.rival_words import called
from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.model.registry import UNDECIDED
from discrim_core.rivals.neighbours import Neighbours


def _evidence(frame: Frame, believed: Classifier, point: Floats) -> tuple[str, Floats, str]:
    """A column's heading, its number for each class, and how that leads to the posteriors."""
    if isinstance(believed, Neighbours):
        votes = believed.search.votes(believed.coordinates(point), np.array([believed.k])).ravel()
        words = (
            f"The {believed.k} nearest rows vote, on standardised variables. "
            "A class's votes are weighted by its prior over its share of the rows. "
        )
        return "Votes", votes, words
    with np.errstate(divide="ignore"):
        scores = believed.log_densities(point)[:, 0] + np.log(believed.priors)
    base = int(np.isfinite(scores).argmax())
    words = f"The log odds against {frame.scenario.names[base]} are linear, and are adjusted to the priors. "
    return "Log odds", scores - scores[base], words


def rival_working(frame: Frame, rule: Classifier, place: tuple[float, ...]) -> Child:
    if frame.study.is_preview(rule):
        return h("div", "…", stale=True)
    point = np.array([place])
    believed = frame.study.for_the_truth(rule)
    names = [*class_names(frame), UNDECIDED]
    heading, evidence, words = _evidence(frame, believed, point)
    write = number if isinstance(believed, Neighbours) else significant  # votes are whole
    posterior = believed.posterior(point)[0]

    def rows() -> Iterator[tuple[Child, list[str]]]:
        for index, risk in enumerate(posterior @ believed.costs):
            own, share = (evidence[index], posterior[index]) if index < len(posterior) else (np.nan, np.nan)
            yield names[index], [write(own), significant(share), significant(risk)]

    head: list[Child] = [
        "",
        heading,
        term("posterior", "Posterior"),
        term("conditional risk", "Conditional risk"),
    ]
    decided = h("strong", names[int(rule.decide(point)[0])])
    ending = (
        "These use the true priors and costs, so a rule built for others may not take the least risk."
        if frame.scenario.built_for
        else "The least conditional risk wins."
    )
    return h(
        "div",
        h("p.verdict", f"{called(rule.name, opening=True)} decides: ", decided, data_testid="decision"),
        table(head, rows(), "Posteriors and risks at the point"),
        note(words, ending),
    )
