"""Long work reaches checkpoints, gives the same results in parts, and can be cancelled."""

import itertools
import threading

import numpy as np
import pytest

from discrim_core import Problem, leave_one_out
from discrim_core.base.pausing import checkpoint, checkpoints
from discrim_core.base.threads import map_in_threads
from discrim_core.kernels import quadrature
from discrim_core.regions.outlines import outlines
from discrim_core.regions.surfaces import Space
from discrim_core.risk import assessment
from discrim_core.risk.tradeoffs import Score
from discrim_core.samples import experiment
from discrim_core.samples.pairs import rank_pairs
from discrim_core.samples.simulate import simulate
from tests.core.helpers import Cancelled, cancelled_at, random_problem, random_rows

WIDE = random_rows(0, [4000, 4000], 64)


def own_risk(count, dimensions, tolerance=None):
    problem = random_problem(0, count, dimensions, general=True)
    return problem.risk(problem.rule("qda"), tolerance)


def heavy_rule(count, dimensions):
    return random_problem(0, count, dimensions, general=True).rule("qda")


def many_thresholds():
    problem = random_problem(0, 2, 100)
    return Score.of(problem, problem.rule("qda")).errors(np.linspace(-50, 50, 400))


def one_repeat():
    truth = random_problem(0, 3, 2)
    return experiment.estimates(truth, experiment.draw(truth, 20, 0, 0), truth)


# The work, and a number of checkpoints that only the inside of its longest loop can supply.
WORK = {
    "quadrature in the plane": (lambda: own_risk(30, 2), 5),
    "quadrature in space": (lambda: own_risk(12, 3), 20),
    "sampled masses": (lambda: own_risk(8, 5), 40),
    "outlines": (lambda: outlines(heavy_rule(30, 2), np.array([[-5.0, 5]] * 2)), 5),
    "surfaces": (lambda: Space(heavy_rule(8, 3), np.array([[-5.0, 5]] * 3)).surfaces, 20),
    "thresholds": (many_thresholds, 20),
    "simulation": (lambda: simulate(random_problem(0, 2, 3), [500_000, 1], 0), 10),
    "prediction": (lambda: heavy_rule(3, 2).predict(np.zeros((200_000, 2))), 10),
    "leave-one-out": (lambda: leave_one_out(np.tile(WIDE[0][:, :2], (30, 1)), np.tile(WIDE[1], 30)), 12),
    "pairs": (lambda: rank_pairs(WIDE[0], np.repeat([0, 1], 4000), np.array([0.5, 0.5])), 100),
    "experiment": (one_repeat, 15),
}


@pytest.mark.parametrize(("work", "checkpoints_inside"), WORK.values(), ids=WORK)
def test_work_can_be_cancelled(work, checkpoints_inside):
    with cancelled_at(checkpoints_inside):
        work()


@pytest.mark.parametrize(("count", "dimensions"), [(30, 2), (12, 3), (8, 5)])
def test_one_class_can_be_cancelled_part_way(count, dimensions):
    problem = random_problem(0, count, dimensions, general=True)
    rule = problem.rule("qda")
    first_class = assessment.standard_frames(problem.population, rule)[0]
    with cancelled_at(4):
        assessment._in_turn(rule, [(first_class, np.inf)], None)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_pauses_do_not_change_a_result(dimensions, monkeypatch):
    monkeypatch.setattr(quadrature, "_PANELS_A_TURN", np.inf)
    at_once = own_risk(3, dimensions, 1e-3)
    monkeypatch.setattr(quadrature, "_PANELS_A_TURN", 1)
    panel_by_panel = own_risk(3, dimensions, 1e-3)
    assert panel_by_panel.confusion.tolist() == at_once.confusion.tolist()
    assert panel_by_panel.tolerance == at_once.tolerance


def test_cancelled_work_leaves_nothing_half_done():
    problem = Problem.fit(*random_rows(1, [20, 20, 20, 20], 7))
    rule = problem.rule("qda")
    for count in (2, 9, 30):
        with cancelled_at(count):
            problem.risk(rule, 0.01)
    fresh = Problem.fit(*random_rows(1, [20, 20, 20, 20], 7))
    assert (problem.risk(rule, 0.01).confusion == fresh.risk(fresh.rule("qda"), 0.01).confusion).all()


def test_a_hook_holds_only_inside_its_block():
    calls = []
    with checkpoints(lambda: calls.append("outer")):
        with checkpoints(lambda: calls.append("inner")):
            checkpoint()
        checkpoint()
    checkpoint()
    assert calls == ["inner", "outer"]


def test_threads_call_the_callers_hook_and_keep_their_order():
    callers = set()
    with checkpoints(lambda: callers.add(threading.current_thread())):
        assert list(map_in_threads(abs, range(0, -9, -1), 3)) == list(range(9))
    assert callers
    assert threading.current_thread() not in callers


@pytest.mark.parametrize("failure", [Cancelled, ValueError])
def test_one_threads_failure_ends_the_others(failure):
    def work(item):
        if item == 1:
            raise failure
        for _ in itertools.count():
            checkpoint()

    with pytest.raises(failure):
        list(map_in_threads(work, range(6), 2))
