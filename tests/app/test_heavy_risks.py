"""With many classes the errors follow a drag, settle to three digits, and show none that is wrong."""

import numpy as np
import pytest

from discrim_core import Problem
from discrim_core.app.state.analysis import MAIN_RULES, RuleChoice
from discrim_core.app.study.effort import Effort, Pace
from discrim_core.app.study.risks import settled_risk, timely_risk
from discrim_core.app.ui.numbers import cost_of, error_of
from discrim_core.app.views.tradeoffs.curves import rejection_curve
from tests.core.helpers import close, random_problem


def is_right(text, value, tolerance):
    """Whether a number is within a unit of its last place."""
    places = len(text.partition(".")[2])
    return abs(float(text) - value) <= 10.0**-places + tolerance


@pytest.mark.parametrize("count", [12, 30])
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("name", MAIN_RULES)
def test_errors_follow_a_drag(count, dimensions, name):
    problem = random_problem(0, count, dimensions, general=True)
    rule = problem.rule(name)
    rough = timely_risk(Effort(pace=Pace.MOVING), problem, rule)
    finer = problem.risk(rule, 1e-3)
    assert rough.error_tolerance < 5e-3
    assert is_right(error_of(rough), finer.error, finer.error_tolerance)
    assert is_right(cost_of(rough), finer.expected_cost, finer.cost_tolerance)


@pytest.mark.parametrize(("dimensions", "spread"), [(3, 1), (3, 3), (2, 6)])
@pytest.mark.parametrize("name", MAIN_RULES)
def test_a_settled_error_has_three_digits(dimensions, spread, name):
    near = random_problem(1, 12, dimensions, general=True)
    problem = Problem(spread * near.means, near.covariances, near.priors, near.costs)
    risk = settled_risk(problem, problem.rule(name))
    assert risk.error > 0.01
    assert len(error_of(risk).lstrip("0.")) >= 3


def test_a_crowded_reject_curve_runs_from_always_deciding_to_hardly_ever():
    problem = random_problem(0, 11, 3)
    undecided, errors = rejection_curve(problem, problem, RuleChoice(), "qda").T
    close([undecided[0], errors[0]], [0, problem.risk(problem.rule("qda"), 1e-3).error], 2e-3)
    assert undecided[-1] > 0.9
    assert np.diff(undecided).min() > -2e-3
    assert np.diff(errors).max() < 2e-3
