"""What has to be said when the rivals are on show, so that the comparison misleads nobody."""

from collections.abc import Iterator

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import assign
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.ui.parts import dash_sample
from discrim_core.model.kinds import kind_of
from discrim_core.rivals.logistic import Logistic

_IN_A_SENTENCE = {"logistic": "logistic regression", "neighbours": "the nearest-neighbour rule"}


def called(name: str, opening: bool = False) -> str:
    """A rule's name within a sentence, or at its `opening`. A rival's title is too curt for that."""
    words = _IN_A_SENTENCE.get(name) or kind_of(name).title
    return words[0].upper() + words[1:] if opening else words


def is_unequal(study: Study) -> bool:
    """Whether rivals, which have only the sample, stand beside rules that know the true parameters."""
    scenario = study.scenario
    return bool(scenario.rule.rivals_shown) and scenario.source is None and not scenario.from_sample


def floor_key(frame: Frame) -> Child:
    """The key's entry for the Bayes boundary, where that is drawn over a rule's regions."""
    scenario = frame.scenario
    is_flat = scenario.dimensions < 3 or "slice" in frame.plots
    has_its_own = scenario.view.compare == "side" and frame.request.page in ("explore", "lessons")
    if frame.study.floor is None or has_its_own or not is_flat:
        return None
    return h("span", dash_sample("bayes", frame.look.accent), term("Bayes rule", "the Bayes boundary"))


def fit_to_the_sample() -> Child:
    return button("Fit them all to the sample", assign("from_sample", value=True), "link")


def fairness(study: Study) -> Child:
    """Why the rivals are at a disadvantage, if they are."""
    scenario = study.scenario
    if is_unequal(study):
        return "Not a fair match: only the Gaussian rules know the true parameters. ", fit_to_the_sample()
    if not scenario.rule.rivals_shown or scenario.source is None or isinstance(study.sample, Missing):
        return None
    if scenario.source.original:
        return "The rivals stay with the rows, and don't follow the moved classes."
    return h("span.aside", "Plug-in errors favour the Gaussian rules; the Report is fair to all.")


def rival_remarks(study: Study) -> Iterator[Child]:
    if words := fairness(study):
        yield words
    if "logistic" not in study.rule_names:
        return
    logistic = study.rule("logistic")
    if isinstance(logistic, Logistic) and logistic.separated and not study.is_preview(logistic):
        which = "The" if len(study.truth.classes) == 2 else "Some"
        yield (
            f"{which} classes' rows ",
            term("perfect separation", "don't overlap"),
            ", so logistic regression takes the widest gap between them, and is far too sure there.",
        )
