"""How exactly a rule's risk is worked out: roughly while the user waits, and then to the digits shown."""

from discrim_core.app.study.absent import Pending
from discrim_core.app.study.effort import Effort, Pace
from discrim_core.model.bayes import BayesRule
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.risk import Risk
from discrim_core.risk.assessment import Counting
from discrim_core.risk.lattice import census_milliseconds
from discrim_core.risk.planning import dimensions_integrated, milliseconds
from discrim_core.risk.pooled import pooled_until
from discrim_core.risk.rough import rough_risk
from discrim_core.risk.sampled import ROUGH, USUAL, sampled_risk

# Likely times, in milliseconds.
_QUICK = 8
_BEARABLE = {2: 250, 3: 75}  # by dimensions

# A digit is shown if the tolerance is under half of its unit.
_TWO_PLACES = 2e-3
_THREE_PLACES = 4.9e-4
_FOUR_PLACES = 4.9e-5


def settled_risk(truth: Problem, rule: Classifier) -> Risk:
    """An error above 0.01 has at least three right digits, and four where they come cheaply."""
    if isinstance(rule, Rule):
        return _integrated_risk(truth, rule)
    if isinstance(rule, BayesRule):
        return pooled_until(truth.population, truth.priors, truth.costs, rule, _shows_enough)
    return sampled_risk(truth, rule, points=int(min(max(rule.rows_a_second, ROUGH), USUAL)))


def _integrated_risk(truth: Problem, rule: Rule) -> Risk:
    dimensions = dimensions_integrated(rule)
    if dimensions in _BEARABLE and milliseconds(rule, truth=truth.population) > _BEARABLE[dimensions]:
        return _counted_risk(truth, rule, dimensions)
    if dimensions == 3:
        return truth.risk(rule, 1e-5 if rule.choice.general else 1e-6)
    return truth.risk(rule)


def _shows_enough(risk: Risk) -> bool:
    return risk.error_tolerance <= _FOUR_PLACES and risk.tolerance <= _TWO_PLACES


def _counted_risk(truth: Problem, rule: Rule, dimensions: int) -> Risk:
    """A digit of the error costs far less than a digit of every entry, so each has its own goal."""
    time = census_milliseconds(rule.choice, len(truth.clusters.df), dimensions, _THREE_PLACES)
    counting = Counting(truth.population, truth.priors, truth.costs, rule)
    counting.refine_entries(_THREE_PLACES if time < _BEARABLE[dimensions] else _TWO_PLACES)
    counting.refine_error(_THREE_PLACES)
    if dimensions == 2 or counting.risk().error < 0.1 + _THREE_PLACES:
        counting.refine_error(_FOUR_PLACES)
    return counting.risk()


def timely_risk(effort: Effort, truth: Problem, rule: Classifier) -> Risk | Pending:
    """As exact as this pass has time for. Pending only for a rule in more than three dimensions."""
    dimensions = rule.projection.shape[1]
    quick = truth.gaussian and dimensions <= 3 and _is_quick_to_integrate(rule)
    if quick and effort.pace is Pace.MOVING and dimensions <= 2:
        return effort.now(Problem.risk, truth, rule, 1e-6 if rule.choice.general else 4e-7)
    exact = effort.later(settled_risk, truth, rule, slow=not quick)
    if isinstance(exact, Pending) and dimensions <= 3:
        return effort.now(rough_risk, truth, rule)
    return exact


def _is_quick_to_integrate(rule: Classifier) -> bool:
    """Whether even a drag has time for its exact risk under Gaussian classes."""
    return isinstance(rule, Rule) and dimensions_integrated(rule) < 3 and milliseconds(rule) <= _QUICK
