"""What released manuals and exported scripts show must keep working, from where they show it."""

import doctest
import io
from pathlib import Path

import pytest

import discrim_core
from discrim_core import InputError, Problem, leave_one_out, read_table, tables
from discrim_core.samples.simulate import fit_simulated, simulate
from discrim_core.samples.tally import Tally
from tests.core.helpers import BASE, close

ROOT = Path(__file__).parents[2]
CSV = b"x,y,g\n1.5,2,a\n2.5,1,a\n0.5,4,a\n6.5,2,NA\n7.5,5,NA\n9.5,3,NA\n"


@pytest.mark.parametrize("name", ["api.md", "other-software.md"])
def test_the_manuals_examples_print_what_they_say(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "docs" / name), module_relative=False, encoding="utf-8")
    assert tried
    assert not failed


def test_the_public_names():
    assert {"InputError", "Problem", "Risk", "Rule", "leave_one_out", "read_table"} <= set(
        discrim_core.__all__
    )
    assert issubclass(InputError, ValueError)
    assert {name for name in dir(Problem.fit(*BASE)) if not name.startswith("_")} == {
        *("mixture", "gaussian", "df", "clusters"),
        *("means", "covariances", "priors", "costs", "tilts", "classes", "sizes", "left_out", "population"),
        *("fit", "from_link", "reweighted", "rule", "risk", "plot", "link"),
    }


def test_an_exported_script_of_version_0_1():
    problem = Problem(
        means=[[0.0, 0.0], [2.0, 1.0]],
        covariances=[[[1.0, 0.0], [0.0, 1.0]], [[2.0, 0.5], [0.5, 1.0]]],
        priors=[0.4, 0.6],
        costs=[[0.0, 1.0], [3.0, 0.0]],
        classes=["A", "B"],
        sizes=[30, 40],
    )
    points, codes = simulate(problem, [30, 40], 1)
    rule = fit_simulated(problem, sizes=[30, 40], seed=1).rule("fisher", rank=None, weighted=True)
    risk = problem.risk(rule)
    counted = Tally.of(codes, rule.decide(points), problem.priors, problem.costs)
    printed = [
        risk.error,
        risk.expected_cost,
        risk.tolerance,
        *risk.confusion[0],
        counted.outcome.error,
        counted.missed,
        counted.rows,
    ]
    close(printed, [0.2708306646, 0.3239998832, 1e-10, 0.3893848618, 0.6106151382, 0.2716666667, 20.0, 70.0])


def test_the_library_manual_of_version_0_1():
    X, y = BASE
    fit = Problem.fit(X=X, y=y, priors=None, costs=None).reweighted([1, 1], [[0, 1], [1, 0]])
    assert (fit.classes, fit.left_out, fit.sizes.tolist()) == (["A", "B"], [], [4, 4])
    assert (fit.means.shape, fit.covariances.shape) == ((2, 2), (2, 2, 2))
    options = {"fisher": {"rank": 1, "weighted": False}, "regularised": {"blend": 0.5, "shrink": 0.0}}
    for name in ("lda", "qda", "spherical", "naive", "fisher", "regularised"):
        rule = fit.rule(name, **options.get(name, {}))
        assert rule.predict(X).tolist() == y.tolist()
        assert rule.posterior(X).shape == (8, 2)
        assert fit.risk(rule, tolerance=1e-6).undecided == 0
    held = leave_one_out(X, y, rule="lda", priors=None, costs=None)
    assert (held.predicted.tolist(), held.posterior.shape) == (y.tolist(), (8, 2))
    assert (held.confusion.tolist(), held.impossible.tolist()) == ([[4, 0], [0, 4]], [])


def test_the_data_manual_of_version_0_1():
    assert tables.read_table is read_table
    options = {"sheet": None, "encoding": "utf_8", "separator": ",", "decimal": ".", "thousands": ""}
    table = read_table(io.BytesIO(CSV), skip_rows=0, header=True, keep_marks=("NA",), **options)
    chosen = tables.select(table, *tables.guess_columns(table), merge_case=True)
    assert (chosen.X.shape, chosen.codes.tolist(), chosen.classes) == (
        (6, 2),
        [1, 1, 1, 0, 0, 0],
        ("NA", "a"),
    )
    assert tables.match_cases(tables.read_bytes(b"y,x\n1,2\n"), chosen, "g", list(table)).X.tolist() == [
        [2, 1]
    ]
    assert read_table(io.BytesIO(tables.to_csv(table)), keep_marks=("NA",)).equals(table)
