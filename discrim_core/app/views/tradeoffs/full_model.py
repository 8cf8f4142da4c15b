"""What the cut-off does on all the chosen variables, where the page shows a refit on fewer."""

from functools import partial

from discrim_core.app.state.dataset import Dataset
from discrim_core.app.study.absent import Absent, Missing, Pending
from discrim_core.app.study.full import FullStudy
from discrim_core.app.study.pair import PairStudy
from discrim_core.app.study.study import Study
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child
from discrim_core.app.ui.numbers import significant
from discrim_core.app.ui.parts import awaited, note, readings, section
from discrim_core.app.views.tradeoffs.diagnostic import Diagnostic
from discrim_core.app.views.tradeoffs.results import is_reduced, value
from discrim_core.risk.tradeoffs import Diagnosis

_QUICK_VARIABLES = 20


def _counted(whole: Study, test: Diagnostic, variables: int) -> Diagnosis | Absent:
    name = test.pair.rule.name
    if whole.effort.postpones(whole.has_many_rows or variables > _QUICK_VARIABLES or whole.effort.sparing):
        return Pending()
    study = PairStudy(FullStudy(whole), name)
    rule = study.rule(name)
    if isinstance(rule, Missing):
        return rule
    tally = Pending() if study.is_preview(rule) else study.apparent(rule)
    if isinstance(tally, Absent):
        return tally
    return Diagnosis.of(tally.outcome.confusion, test.priors, test.positive)


def _rates(name: str, found: Diagnosis) -> Child:
    rates = readings(
        ("Sensitivity", value("full-sensitivity", significant(found.sensitivity))),
        ("Specificity", value("full-specificity", significant(found.specificity))),
    )
    flattery = name == "neighbours" and ", each of which is its own nearest neighbour, so they are too high"
    return rates, note("Counted on the training rows", flattery, ". The Report validates the rule.")


def full_model(frame: Frame, test: Diagnostic) -> Child:
    scenario = frame.scenario
    dataset = frame.study.dataset
    if not (is_reduced(scenario) and isinstance(dataset, Dataset)) or scenario.view.concealed:
        return None
    variables = len(dataset.selection.variables)
    return section(
        f"This cut-off on all {variables} variables",
        awaited(_counted(frame.study, test, variables), partial(_rates, test.pair.rule.name), "div"),
        key="full model",
    )
