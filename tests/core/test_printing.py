"""What a prompt and a notebook show."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from discrim_core import Problem
from discrim_core.risk.integrals import Method
from tests.core.helpers import BASE, random_problem, spheres


def all_three(problem, name="lda"):
    rule = problem.rule(name)
    return problem, rule, problem.risk(rule, 0.01)


def html_rows(printable):
    page = ElementTree.fromstring(printable._repr_html_())
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


def test_a_problem_its_rule_and_their_risk():
    problem = Problem([[0], [2]], [[[1]], [[1]]], costs=[[0, 1, 0.2], [1, 0, 0.2]], classes=["ill", "well"])
    rule = problem.rule("lda", priors=[1, 3])
    assert repr(problem).splitlines() == [
        "Problem: 2 classes, 1 variable",
        "Priors and means:",
        "        prior  x1",
        "  ill     0.5   0",
        "  well    0.5   2",
        "Costs (rows are true classes):",
        "        ill  well  Don't decide",
        "  ill     0     1           0.2",
        "  well    1     0           0.2",
    ]
    assert repr(rule).startswith('Rule "lda": 2 classes, 1 variable')
    assert html_rows(rule)[:3] == [["", "prior"], ["ill", "0.25"], ["well", "0.75"]]
    risk = problem.risk(problem.rule("lda"))
    assert repr(risk).startswith("Risk: error 0.04521, expected cost 0.1121, undecided 0.3343\n")
    assert html_rows(risk)[:2] == [
        ["", "ill", "well", "Don't decide"],
        ["ill", "0.6205", "0.04521", "0.3343"],
    ]


@pytest.mark.parametrize(
    ("value", "tolerance", "shown"),
    [
        (0.123456, 1e-10, "0.1235"),
        (0.123456, 4e-4, "0.123"),
        (0.123456, 4e-3, "0.12"),
        (0.5, 4e-4, "0.500"),
        (3.456e-9, 4e-10, "3e-9"),
        (1e-12, 1e-5, "< 0.0001"),
        (0.0, 3e-4, "< 0.001"),
        (9e-4, 9e-4, "< 0.01"),
        (0.4, 0.5, "< 1"),
    ],
)
def test_only_digits_that_are_right(value, tolerance, shown):
    risk = replace(
        all_three(spheres([[0], [2]]))[2],
        confusion=np.array([[1 - value, value]] * 2),
        tolerance=tolerance,
        method=Method.QUADRATURE,
    )
    assert html_rows(risk)[1][2] == shown


def test_a_tiny_probability_in_closed_form_keeps_its_digits():
    assert repr(all_three(spheres([[0], [20]]))[2]).startswith("Risk: error 7.620e-24\n")


def test_the_largest_problem_prints_briefly():
    large = spheres(np.eye(30, 200) / 3)
    costs = random_problem(0, 30, 1, general=True).costs
    problem = Problem(large.means, large.covariances, costs=costs, classes=[f"{i:x>200}" for i in range(30)])
    rule = problem.rule("fisher", rank=1, weighted=True)
    for printable in (problem, rule, problem.risk(rule)):
        lines = repr(printable).splitlines()
        assert len(lines) < 25
        assert max(map(len, lines)) <= 120
        assert len(printable._repr_html_()) < 15_000


def test_users_text_stays_text():
    X, y = BASE
    hostile = "<b a='\"'>$x$ &\n\x1b"
    problem = Problem.fit(pd.DataFrame(X, columns=[hostile, "y"]), np.where(y == "A", hostile, "B"))
    for printable in all_three(problem):
        assert html_rows(printable)[1][0] == "<b a='\"'>$x$ &  "
        assert "<b " not in printable._repr_html_()
        assert "$x$" not in printable._repr_html_()
        assert "\x1b" not in repr(printable)
