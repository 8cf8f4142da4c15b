"""From a scenario to its rules, risks and rows."""

from collections.abc import Sequence

import numpy as np

from discrim_core.app.state.analysis import MAIN_RULES
from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.files import Files
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Absent, Missing, Pending
from discrim_core.app.study.effort import Effort
from discrim_core.app.study.risks import timely_risk
from discrim_core.app.study.rivals import Rival, timely_rival
from discrim_core.app.study.sample import Sample, Simulated, Tabled
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem, weighted_like
from discrim_core.plot.space import build_space
from discrim_core.regions.outlines import Outlines, outlines
from discrim_core.regions.surfaces import Space
from discrim_core.risk import Risk
from discrim_core.samples.rows import Rows
from discrim_core.samples.tally import Tally, count_errors

_QUICK_TO_TRACE = 6  # classes, with general costs
_QUICK_ROWS = 6000  # more than this are counted only once a gesture ends


class Study:
    """The classes of the picture. Subclasses study a pair of them, or the model on all chosen variables."""

    def __init__(self, scenario: Scenario, files: Files | None = None, effort: Effort | None = None) -> None:
        self.scenario = scenario
        self.files = files or Files()
        self.effort = effort or Effort()
        self._rules: dict[str, Classifier | Missing] = {}
        self._rivals: dict[str, Rival] = {}

    @cached_property
    def truth(self) -> Problem:
        """The classes, priors and costs that every error is taken under."""
        return self.scenario.problem

    @cached_property
    def assumed(self) -> Problem:
        """The same classes, with the priors and costs that the rules are built for."""
        return self.scenario.for_the_rules(self.truth)

    @cached_property
    def estimate(self) -> Problem:
        """The classes as the rules know them, which may be from the sample. Priors and costs are true."""
        scenario = self.scenario
        if scenario.from_sample and scenario.source is None:
            return self._simulated.fit(self.truth)
        return self.truth

    @cached_property
    def basis(self) -> Problem:
        """What the rules are built from: `estimate`, with the priors and costs that they are built for."""
        if self.scenario.built_for is None:
            return self.estimate
        return weighted_like(self.estimate, self.assumed)

    @property
    def colours(self) -> Sequence[int]:
        """Each class's place in the scenario."""
        return range(len(self.scenario.classes))

    @property
    def rule_name(self) -> str:
        return self.scenario.rule.name

    @property
    def rule_names(self) -> list[str]:
        """The rules in play. The rivals come last, and keep their places when one is chosen."""
        chosen = [] if self.rule_name in RIVALS else [self.rule_name]
        return list(dict.fromkeys([*MAIN_RULES, *chosen, *self.scenario.rule.rivals_shown]))

    @property
    def compared(self) -> list[str]:
        """Those that have a tile, and a boundary or panel in a comparison. The chosen rule always does."""
        without = self.scenario.view.without
        return [name for name in self.rule_names if name == self.rule_name or name not in without]

    def build(self, name: str, basis: Problem) -> Classifier:
        """Any rule, for the priors and costs of `basis`. A rival learns the rest from the rows."""
        if name not in RIVALS:
            return self.scenario.rule.build(name, basis)
        return self._rival(name).built_for(basis, self.scenario.rule.k)

    def _rival(self, name: str) -> Rival:
        if name not in self._rivals:
            self._rivals[name] = timely_rival(self.effort, name, self.sample, self.truth, self.has_many_rows)
        return self._rivals[name]

    def is_preview(self, rule: Classifier) -> bool:
        """Whether it is fitted only to the drawn rows until a thorough pass, and so has no numbers yet."""
        return rule.name in RIVALS and self._rival(rule.name).is_preview

    @cached_property
    def bayes(self) -> Classifier | None:
        """The best rule for the true classes, priors and costs. There is none if a class has no density."""
        try:
            return self.truth.rule("bayes")
        except InputError:
            return None

    @property
    def floor(self) -> Classifier | None:
        """`bayes`, where it is shown beside the rules. For Gaussian classes it would only repeat QDA."""
        return None if self.truth.gaussian else self.bayes

    def rule(self, name: str) -> Classifier | Missing:
        if name not in self._rules:
            try:
                self._rules[name] = self.build(name, self.basis)
            except InputError as reason:
                self._rules[name] = Missing(str(reason))
        return self._rules[name]

    @cached_property
    def shown(self) -> Classifier | Missing:
        """The chosen rule or, where that can't be built, LDA."""
        chosen = self.rule(self.rule_name)
        return self.rule("lda") if isinstance(chosen, Missing) else chosen

    def for_the_truth(self, rule: Classifier) -> Classifier:
        """The same rule built for the true priors and costs. Posteriors are always this one's."""
        if self.scenario.built_for is None:
            return rule
        return self.build(rule.name, self.estimate)

    def require(self, name: str) -> Classifier:
        """`rule`, for work that can't go on without it."""
        rule = self.rule(name)
        if isinstance(rule, Missing):
            raise InputError(rule.reason)
        return rule

    def risk(self, rule: Classifier) -> Risk | Pending:
        return Pending() if self.is_preview(rule) else timely_risk(self.effort, self.truth, rule)

    @property
    def overlays_in_colour(self) -> bool:
        """Whether the overlay has a rival or the Bayes rule, and so more rules than dashes can tell apart."""
        scenario = self.scenario
        return scenario.view.compare == "overlay" and bool(scenario.rule.rivals_shown or self.floor)

    def can_trace(self, rule: Classifier, general: bool = False) -> bool:
        """Whether this pass has time for outlines that the picture can do without."""
        slow = (general or rule.choice.general) and len(rule.classes) > _QUICK_TO_TRACE
        return not self.effort.postpones(slow or self.effort.sparing)

    def outlines(
        self, rule: Classifier, window: Floats, origin: Floats, axes: Floats, flatness: float
    ) -> Outlines:
        """A rule's regions in a plane. Those that are slow to trace are remembered, and coarse at first."""
        inputs = (rule, window, origin, axes, flatness)
        if rule.is_quick_to_trace:
            return outlines(*inputs)
        fine = self.effort.later(outlines, *inputs, True)
        return self.effort.now(outlines, *inputs, False) if isinstance(fine, Pending) else fine

    def space(self, rule: Classifier) -> Space:
        """The regions in 3-D of a rule that takes points on the picture's axes.

        Curved surfaces are coarse until a thorough pass.
        """
        window = self.scenario.framing.sight_window
        fine = self.effort.later(build_space, rule, window, True, slow=not rule.has_flat_boundaries)
        return self.effort.now(build_space, rule, window, False) if isinstance(fine, Pending) else fine

    @cached_property
    def dataset(self) -> Dataset | Missing | None:
        """The table behind the classes, or None if they are stated."""
        source = self.scenario.source
        if source is None:
            return None
        try:
            dataset = self.files.dataset(source)
        except InputError as reason:
            return Missing(str(reason))
        if dataset.selection.classes != source.labels:
            return Missing(f"The classes of this scenario are not those of {source.name}.")
        return dataset

    @cached_property
    def sample(self) -> Sample | Missing:
        scenario = self.scenario
        if isinstance(self.dataset, Dataset) and scenario.source:
            return Tabled(self.dataset, scenario.axis_names, scenario.source.projected)
        if isinstance(self.dataset, Missing):
            return self.dataset
        return self._simulated

    @cached_property
    def _simulated(self) -> Simulated:
        return Simulated.of(self.scenario, unweighted(self.scenario.problem))

    @property
    def drawn(self) -> Rows | None:
        return None if isinstance(self.sample, Missing) else self.sample.drawn

    @property
    def has_many_rows(self) -> bool:
        return sum(self.scenario.sizes) > _QUICK_ROWS

    def apparent(self, rule: Classifier) -> Tally | Absent:
        if isinstance(self.sample, Missing):
            return self.sample
        slow = self.has_many_rows or self.truth.means.shape[1] > 20 or self.effort.sparing
        return self.effort.later(_count_on, self.sample, self.truth, rule, slow=slow)


def _count_on(sample: Sample, truth: Problem, rule: Classifier) -> Tally:
    return count_errors(truth, rule, sample.rows)


def unweighted(problem: Problem) -> Problem:
    """The classes alone, as the input of work that priors and costs have no bearing on."""
    count = len(problem.means)
    return problem.reweighted(np.ones(count), 1 - np.eye(count))
