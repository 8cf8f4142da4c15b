"""What the report calls its rules, estimates and numbers."""

from dataclasses import dataclass

from discrim_core.app.state.analysis import MAIN_RULES
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.summary import Contest, Estimate, Fit, Score, Summary
from discrim_core.app.study.full import FullStudy
from discrim_core.app.ui.numbers import number
from discrim_core.app.views.report.analysis import Findings
from discrim_core.app.views.shared.rival_words import called
from discrim_core.model.choice import is_zero_one
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.samples.recipes import baseline_decisions

LEVEL = 0.05  # of the paired tests
METHODS = {"mcnemar": "McNemar's test", "rows": "a bootstrap over rows", "groups": "a bootstrap over groups"}
_IN_A_SENTENCE = {
    "fisher": "Fisher's rule",
    "spherical": "the nearest-mean rule",
    "naive": "naive Bayes",
    "regularised": "the regularised rule",
}


@dataclass(frozen=True)
class Report:
    """What the page is written from. A saved model has no `findings`."""

    study: FullStudy
    summary: Summary
    findings: Findings | None

    @property
    def scenario(self) -> Scenario:
        return self.study.scenario

    @property
    def subject(self) -> str | None:
        return self.summary.subject(wanted_rule(self.scenario))

    @property
    def columns(self) -> tuple[int, ...]:
        """The variables that the rules use, or all of them if there is no rule."""
        used = self.summary.fits[self.subject].columns if self.subject else ()
        return used or tuple(range(self.study.truth.means.shape[1]))

    @property
    def variables(self) -> tuple[str, ...]:
        return self.study.truth.population.variables.names or ()

    @property
    def with_costs(self) -> bool:
        return not is_zero_one(self.study.truth.costs)

    @property
    def detailed(self) -> list[str]:
        """The rules whose matrices and mistakes are listed."""
        fits = self.summary.fits
        main = (name for name in MAIN_RULES if name in fits and fits[name].same_as not in MAIN_RULES)
        return list(dict.fromkeys([*filter(None, [self.subject]), *main]))

    @property
    def baseline(self) -> str:
        if len(baseline_decisions(self.study.truth)) > 1:
            return "always deciding one class"
        return f"always deciding “{self.scenario.names[self.summary.constant]}”"

    @property
    def cutoff(self) -> str:
        return "the cut-off" if len(self.scenario.classes) == 2 else "the cut-offs"

    def gives_rates(self, score: Score) -> bool:
        """Whether the verdict states sensitivity and specificity, as it does for a chosen cut-off."""
        is_a_test = self.study.truth.costs.shape == (2, 2)
        return is_a_test and self.scenario.built_for is not None and not score.untested

    def rival(self, name: str) -> Classifier | None:
        """A rival as it was learned, since the classes' means and covariances don't give it."""
        return self.findings.learned[name].rule if name in RIVALS and self.findings else None

    def column_name(self, column: str) -> str:
        source = self.scenario.source
        return source.preparation.name_of(column) if source else column

    def figure(self, score: Score) -> str:
        """The number that rules are compared by."""
        return f"cost {number(score.cost, 3)}" if self.with_costs else percent(score.error)

    def how(self, estimate: Estimate) -> str:
        """Follows "an error of 5%"."""
        match estimate.kind:
            case "apparent":
                return "on the rows that it was fitted to"
            case "leave-one-out":
                return "by leave-one-out"
            case "folds":
                return f"by {estimate.folds}-fold cross-validation"
            case "split":
                return f"on the {estimate.percent}% of the rows held back"
            case "test":
                return "on the test file"
        unit = f"“{self.column_name(estimate.column)}”" if estimate.column else "set of repeated rows"
        if estimate.folds < estimate.groups:
            return f"in {estimate.folds} folds that keep each {unit} whole"
        return f"when each {unit} is left out whole"


def rule_of_the_cutoff(scenario: Scenario) -> str | None:
    """The rule in use, if its cut-off was chosen. The true costs would favour whichever rule moved least."""
    if scenario.built_for is None:
        return None
    rule = scenario.rule
    return "lda" if rule.ignores_weights(rule.name) else rule.name


def wanted_rule(scenario: Scenario) -> str | None:
    """The rule to report on, or None for the best."""
    return scenario.analysis.rule or rule_of_the_cutoff(scenario)


def label_of(estimate: Estimate) -> str:
    labels = {"folds": f"{estimate.folds} folds", "groups": "by groups", "split": "test"}
    return labels.get(estimate.kind, estimate.kind)


def rule_in_words(name: str) -> str:
    return _IN_A_SENTENCE.get(name) or called(name)


def opening_with(words: str) -> str:
    return words[0].upper() + words[1:]


def options_of(fit: Fit) -> str:
    symbols = {"blend": "λ = ", "shrink": "γ = ", "rank": "rank ", "k": "k = "}
    return ", ".join(f"{symbols[key]}{number(fit.options[key], 3)}" for key in symbols if key in fit.options)


def percent(share: float) -> str:
    return f"{number(100 * share, 2)}%" if 0 < share < 0.001 else f"{share:.1%}"


def p_equals(value: float) -> str:
    return "p < 0.0001" if value < 1e-4 else f"p = {number(value, 2)}"


def is_ahead(contest: Contest, tries: int = 1) -> bool:
    """Whether the first rule beats the second at the 5% level, having been the best of so many `tries`."""
    return contest.difference < 0 and tries * contest.p_value < LEVEL
