"""What every page says about its numbers: whose they are, and what the rules were built for."""

import numpy as np

from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.full import FullStudy
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import edit
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import cost_of, error_of, listed, number
from discrim_core.app.ui.parts import text_of
from discrim_core.app.views.shared.prepared import narrowing
from discrim_core.app.views.shared.reported_elsewhere import is_the_reports, left_to_the_report
from discrim_core.app.views.shared.rival_words import called, is_unequal
from discrim_core.app.views.shared.shape_words import shapes_in_brief
from discrim_core.base.wording import counted
from discrim_core.model.choice import is_zero_one

_COUNTS = {1: "one", 2: "two", 3: "three"}
MOST_NAMED = 4


def _stated(study: Study, rules: str) -> str:
    scenario = study.scenario
    variables = listed(list(scenario.axis_names))
    sample = f"a simulated sample of {sum(scenario.sizes):,} points"
    if scenario.moved_count:
        sample += f" ({scenario.moved_count} moved)"
    if isinstance(study, FullStudy):
        return f"Classes fitted to {sample}, on {variables}."
    known = "parameters" if scenario.gaussian else "overall means and covariances"
    if not rules and is_unequal(study):
        rules = f"built from their {known}, and rivals fitted to {sample}"
    rules = rules or (f"fitted to {sample}" if scenario.from_sample else f"built from their {known}")
    return f"True classes on {variables}{shapes_in_brief(scenario)}, with rules {rules}."


def _fitted(study: Study) -> str:
    scenario = study.scenario
    source = scenario.source
    assert source is not None
    total = len(source.variables)
    count = _COUNTS[scenario.dimensions]
    full = isinstance(study, FullStudy)
    if full or (total == scenario.dimensions and not source.projected):
        variables = listed(list(source.variables)) if total <= MOST_NAMED else f"{total} variables"
        model = f"the full model, on {variables}"
    elif source.projected:
        model = f"a projection of {counted(total, 'variable')} onto {count} of Fisher's discriminants"
    else:
        model = f"a {count}-variable refit on {listed(list(scenario.axis_names))}, out of {total} chosen"
    classes = "Classes moved from their fit to" if source.original and not full else "Classes fitted to"
    return f"{classes} {source.name}, {sum(scenario.sizes):,} rows{narrowing(source)}: {model}."


def subject(study: Study, rules: str = "") -> str:
    """`rules` says how they come about, on a page that makes its own."""
    words = _fitted(study) if study.scenario.source else _stated(study, rules)
    classes = study.truth.classes
    if len(classes) < len(study.scenario.classes):
        words += f" Only {listed(classes)}."
    return words + left_to_the_report(study)


def _other_weights(study: Study) -> str:
    """Of all the classes, so that every page gives the same numbers."""
    truth = study.scenario.problem
    assumed = study.scenario.for_the_rules(truth)
    others = []
    if not np.allclose(assumed.priors, truth.priors, rtol=1e-9, atol=0):
        few = len(assumed.priors) <= MOST_NAMED
        values = ", ".join(number(prior, 3) for prior in assumed.priors)
        others.append(f"priors ({values})" if few else "priors")
    if not np.array_equal(assumed.costs, truth.costs):
        others.append("costs" if is_the_reports(study) else "costs (see Explore's Rule tab)")
    return " and ".join(others)


def _rules_moved(study: Study) -> str:
    """Unweighted, Fisher's rule ignores priors and costs."""
    return "the rules" if study.scenario.rule.weighted else "all rules but Fisher's"


def _price(study: Study) -> str:
    """LDA stands in for a Fisher's rule that doesn't move. The Report is about a rule of its own."""
    if is_the_reports(study):
        return ""
    rule = study.shown
    if not isinstance(rule, Missing) and study.scenario.rule.ignores_weights(rule.name):
        rule = study.rule("lda")
    if isinstance(rule, Missing) or study.scenario.view.concealed:
        return ""
    measure, write = ("error", error_of) if is_zero_one(study.truth.costs) else ("expected cost", cost_of)
    if study.truth.sizes is not None:
        measure = f"plug-in {measure}"
    before = text_of(study.risk(study.for_the_truth(rule)), write)
    risk = study.risk(rule)
    after = text_of(risk, write)
    if before == after and not isinstance(risk, Absent):
        return f"That leaves {called(rule.name)}'s {measure} at {after}. "
    return f"That takes {called(rule.name)}'s {measure} from {before} to {after}. "


def _built_for(study: Study) -> Child:
    if study.scenario.built_for is None:
        return None
    if others := _other_weights(study):
        from discrim_core.app.views.shared.cutoff import moved_cutoff  # it brings in SciPy's optimisers

        cause = f"{_rules_moved(study)} are built for other {others}"
        if cutoff := moved_cutoff(study.scenario):
            words = f"{cutoff}: {cause}. "
        else:
            words = f"{cause[0].upper()}{cause[1:]} than the true ones, which moves their cut-offs. "
        words += _price(study)
    else:
        words = "The rules are held fixed, and won't follow the true priors and costs. "
    way_back = button("Use the true ones", edit("build_for_others", value=False), "link")
    return h("span.built-for", words, way_back, data_testid="built-for", key="built-for")


def about(study: Study, *caption: Child, rules: str = "") -> Node:
    """The shared line, with the page's own caption after it."""
    return h(
        "div.about",
        h("p.subject", subject(study, rules), data_testid="about"),
        h("p.caption", _built_for(study), caption),
        key="about",
    )


def hint(frame: Frame, words: str) -> Child:
    """An invitation to act, which an export, a lesson, a talk and a more pressing caption do without."""
    scenario = frame.scenario
    if frame.exporting or frame.whole.lesson or scenario.view.presenter or scenario.built_for:
        return None
    return h("span.hint", words.replace("click", "tap") if frame.request.touch else words)


def what_if(frame: Frame) -> Child:
    source = frame.scenario.source
    if source is None or source.original is None:
        return None
    return h(
        "div.badge",
        h("strong", "What if"),
        " These are no longer the fitted classes. ",
        button("Revert to the fit", edit("revert"), "link"),
        key="what-if",
        role="status",
    )
