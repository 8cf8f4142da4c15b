"""A pair's likelihood-ratio rule: its score, and the threshold that it is cut at."""

from typing import TypeGuard

import numpy as np

from discrim_core.app.study.absent import Absent, Missing, Pending
from discrim_core.app.study.pair import PairStudy
from discrim_core.app.study.risks import timely_risk
from discrim_core.app.study.study import Study, unweighted
from discrim_core.app.ui.numbers import cost_of, give_or_take, significant
from discrim_core.app.ui.parts import text_of
from discrim_core.app.views.shared.cutoff import threshold_of
from discrim_core.app.views.tradeoffs.curves import (
    AnyScore,
    SampleRoc,
    ScoreCurves,
    awaited_curves,
    bayes_costs,
    bayes_curve,
    class_risks,
    sample_roc,
    score_curves,
    written_area,
)
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.rule import Rule
from discrim_core.risk.tradeoffs import Score


def scored_by(name: str) -> str:
    """The rule that stands for this one. Fisher's score is LDA's, and only LDA lets the threshold move."""
    return "lda" if name == "fisher" else name


class Pair:
    def __init__(self, whole: Study) -> None:
        self.study = PairStudy(whole, scored_by(whole.rule_name))
        if isinstance(self.study.shown, Missing):
            raise InputError(self.study.shown.reason)
        self.rule: Classifier = self.study.shown
        # The score has no part for priors or costs, so its curves last through a drag of the threshold.
        self._classes = unweighted(self.study.truth)
        self.scoring = self._scoring(self.rule.name)

    def _scoring(self, name: str) -> Classifier:
        return self.study.build(name, unweighted(self.study.estimate))

    def _is_quick(self, rule: Classifier) -> TypeGuard[Rule]:
        """Whether its score's exact distribution can follow a drag."""
        return self._classes.gaussian and isinstance(rule, Rule)

    def _score(self, rule: Classifier) -> AnyScore:
        if self._is_quick(rule):
            return self.study.effort.now(Score.of, self._classes, rule)
        return self._curves(rule).score

    def _curves(self, rule: Classifier) -> ScoreCurves:
        effort = self.study.effort
        if self._is_quick(rule):
            return effort.now(score_curves, effort.now(Score.of, self._classes, rule))
        settled = effort.later(awaited_curves, self._classes, rule, True)
        if isinstance(settled, Pending):
            return effort.now(awaited_curves, self._classes, rule, False)
        return settled

    @cached_property
    def score(self) -> AnyScore:
        return self._score(self.scoring)

    @property
    def tolerance(self) -> float:
        """How far a rate may be off. It is 0 unless the score is sampled."""
        return 0 if self._is_quick(self.scoring) else self.curves.tolerance

    @property
    def cost_scale(self) -> float:
        """How many times as much as a rate an expected cost may be off."""
        return float(np.ptp(self.study.truth.costs, axis=1).max())

    def written(self, value: float, scale: float = 1) -> str:
        """With its ±, if the score is sampled. It errs by `scale` times as much as a rate."""
        if self.study.is_preview(self.rule):
            return "…"
        tolerance = self.tolerance * scale
        return give_or_take(value, tolerance) if tolerance and np.isfinite(value) else significant(value)

    def written_cost(self, cost: float) -> str:
        return self.written(cost, self.cost_scale)

    @property
    def written_area(self) -> str:
        """Under the ROC."""
        if self.study.is_preview(self.rule):
            return "…"
        return written_area(self.curves.auc, self.tolerance)

    def errors_at(self, thresholds: Floats) -> Floats:
        """P(2|1) and P(1|2) at each of `thresholds` (n,), as (n, 2)."""
        if isinstance(self.score, Score):
            return self.study.effort.now(Score.errors, self.score, thresholds)
        return self.score.errors(thresholds)

    def curves_of(self, name: str) -> ScoreCurves | None:
        """The curves of any rule, or None if it has no score for these classes."""
        try:
            return self._curves(self._bayes if name == "bayes" else self._scoring(scored_by(name)))
        except InputError:
            return None

    @cached_property
    def threshold(self) -> float:
        """ln k, from the priors and costs that the rule is built for."""
        return threshold_of(self.study.assumed)

    @cached_property
    def errors(self) -> Floats:
        """P(2|1) and P(1|2) at the present threshold."""
        return np.asarray(self.score.errors(np.array([self.threshold]))[0])

    @property
    def class_risks(self) -> Floats:
        return class_risks(self.errors, self.study.truth.costs)

    def cost_under(self, first_prior: float) -> float:
        """The rule's expected cost if the first class's prior is really this."""
        return float(self.class_risks @ [first_prior, 1 - first_prior])

    @cached_property
    def _bayes(self) -> Classifier:
        return self._classes.rule("bayes")

    @cached_property
    def bayes_score(self) -> AnyScore | None:
        """The true likelihood ratio, or None where a class has no density."""
        try:
            return self._score(self._bayes)
        except InputError:
            return None

    @property
    def bayes_curve(self) -> Floats | None:
        """Rows (the first class's prior, the least expected cost)."""
        score = self.bayes_score
        costs = self.study.truth.costs
        if isinstance(score, Score):
            return self.study.effort.now(bayes_curve, score, costs)
        return None if score is None else bayes_curve(score, costs)

    def written_bayes_cost(self, first_prior: float) -> str:
        """The least expected cost if the first class's prior is really this."""
        if self.bayes_score is None:
            return "–"
        truth = self.study.truth
        if truth.gaussian:
            return significant(bayes_costs(self.bayes_score, truth.costs, np.array([first_prior]))[0])
        supposed = truth.reweighted([first_prior, 1 - first_prior])
        return text_of(timely_risk(self.study.effort, supposed, supposed.rule("bayes")), cost_of)

    @property
    def curves(self) -> ScoreCurves:
        return self._curves(self.scoring)

    @property
    def sample_roc(self) -> SampleRoc | Absent:
        study = self.study
        if isinstance(study.sample, Missing):
            return study.sample
        return study.effort.later(sample_roc, study.sample, self.scoring, slow=study.has_many_rows)
