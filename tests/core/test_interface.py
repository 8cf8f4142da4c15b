"""The public names, as they are used from a notebook."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from discrim_core import InputError, Problem, leave_one_out
from discrim_core.samples.simulate import fit_simulated, simulate
from tests.core.helpers import BASE, close, random_rows, spheres

X, Y = BASE
FRAME = pd.DataFrame(X, columns=["x", "y"])
MEANS, UNIT = [[0, 0], [1, 1]], [np.eye(2)] * 2


def test_importing_loads_no_interface_library():
    heavy = {"streamlit", "plotly", "pydantic", "sklearn", "pandas"}
    code = f"import sys, discrim_core; print(sorted({heavy} & set(sys.modules)))"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    assert printed.strip() == b"[]"


@pytest.mark.parametrize("wrap", [list, tuple, iter, pd.Series, pd.Categorical, pd.DataFrame])
@pytest.mark.parametrize("pair", [(99, 100), (-1, 1), ("a", "b"), (False, True), (1, "a"), (0.5, 2.0)])
def test_labels_come_back_as_given(pair, wrap):
    labels = [pair[1]] * 4 + [pair[0]] * 4
    problem = Problem.fit(X.tolist(), wrap(labels))
    assert problem.classes == list(pair)
    assert problem.rule("lda").predict(X).tolist() == labels


def test_columns_are_matched_by_name():
    rule = Problem.fit(FRAME, Y).rule("qda")
    other = FRAME.assign(note="text")[["note", "y", "x"]]
    close(rule.posterior(other), rule.posterior(X))
    close(rule.posterior(other.iloc[5]), rule.posterior(X[5]))


@pytest.mark.parametrize("kind", ["object", "string", "category", "bool", "boolean", "Int64"])
def test_two_valued_columns_are_coded_the_same_way_everywhere(kind):
    rows, labels = random_rows(0, [9, 9], 2)
    rows[:, 1] = np.arange(18) % 3 == 0
    values = np.where(rows[:, 1], "yes", "no") if kind in ("object", "string", "category") else rows[:, 1]
    frame = pd.DataFrame({"x": rows[:, 0], "flag": pd.Series(values).astype(kind)})
    rule, expected = Problem.fit(frame, labels).rule("lda"), Problem.fit(rows, labels).rule("lda")
    close(rule.posterior(frame[:1]), expected.posterior(rows[:1]))
    close(rule.posterior(frame.iloc[0]), expected.posterior(rows[:1]))
    close(rule.posterior(frame.to_numpy().tolist()), expected.posterior(rows))


def test_one_variable_may_be_a_series():
    assert Problem.fit(FRAME["x"], Y).rule("lda").predict(pd.Series([1, 3])).tolist() == ["A", "B"]


@pytest.mark.parametrize("nothing", [[], np.zeros((0, 2)), FRAME[:0]])
def test_no_rows_give_no_predictions(nothing):
    rule = Problem.fit(FRAME, Y).rule("lda")
    assert (rule.predict(nothing).shape, rule.posterior(nothing).shape) == ((0,), (0, 2))
    assert rule.log_densities(np.zeros((0, 2))).shape == (2, 0)


def test_not_deciding_is_none():
    rule = Problem.fit(X, Y, costs=[[0, 1, 0.1], [1, 0, 0.1]]).rule("lda")
    assert rule.predict([[0, 0], [2, 0], [4, 0]]).tolist() == ["A", None, "B"]


def test_a_very_distant_point_has_a_posterior():
    assert spheres(MEANS, [1, 2]).rule("qda").posterior([1e90, 0]).tolist() == [[0, 1]]


def test_stated_variables_are_matched_by_name():
    rule = Problem([[0, 0], [4, 0]], UNIT, variables=["x", "y"]).rule("lda")
    assert rule.predict(pd.DataFrame({"y": [9, 0], "x": [0, 9]})).tolist() == [0, 1]


def test_a_fits_own_sizes_can_be_simulated():
    fit = Problem.fit(X, Y)
    assert np.bincount(simulate(fit, fit.sizes, 0)[1]).tolist() == fit.sizes.tolist()


@pytest.mark.parametrize("df", [pd.Series([None, 5]), pd.Series({1: 5, 0: None}), pd.Series({1: 5})])
def test_a_gap_in_a_series_of_df_is_gaussian(df):
    assert Problem(MEANS, UNIT, df=df).df.tolist() == [np.inf, 5]


STATED = Problem(MEANS, UNIT)
REFUSALS = [
    (lambda: Problem.fit(X, ["A"] * 8), "second class"),
    (lambda: Problem.fit([], []), "class"),
    (lambda: Problem.fit(X, Y[:5]), "each of the 8 rows"),
    (lambda: Problem.fit(X, None), "one label"),
    (lambda: Problem.fit(X, [[1, 2]] * 8), "label"),
    (lambda: Problem.fit(X, [*Y[:7], None]), "Row 8 has no class"),
    (lambda: Problem.fit(np.arange(40), np.arange(40)), "40 classes"),
    (lambda: Problem.fit(np.zeros((8, 201)), Y), "201 variables"),
    (lambda: Problem.fit(np.ones((8, 2)), Y), "constant"),
    (lambda: Problem.fit(FRAME.replace(5, np.nan), Y), "Row 6 .* “x”"),
    (lambda: Problem.fit(np.ma.masked_equal(X, 5), Y), "Row 6"),
    (lambda: Problem.fit(FRAME.assign(z=list("abcabcab")), Y), "“z”"),
    (lambda: Problem.fit(FRAME.assign(z=pd.date_range("2020", periods=8)), Y), "“z”"),
    (lambda: Problem.fit(FRAME.set_axis(["x", "x"], axis=1), Y), "“x”"),
    (lambda: Problem.fit([[1, 2], [3]], "ab"), "equal length"),
    (lambda: Problem.fit(X * 1j, Y), "real numbers"),
    (lambda: Problem.fit(X * 1e200, Y), "too large"),
    (lambda: Problem.fit(X * [1, 1e-170], Y), "too small"),
    (lambda: Problem.fit(X, Y, [0.5, -0.5]), "“B” is negative"),
    (lambda: Problem.fit(FRAME, Y).rule("lda").predict(FRAME[["x"]]), "no column “y”"),
    (lambda: Problem([0, 1], [1, 1]), "one row a class"),
    (lambda: Problem(MEANS, np.eye(2)), "2×2 matrix for each"),
    (lambda: Problem([[0, np.nan], [1, 1]], UNIT), "mean of class “0”"),
    (lambda: Problem([[0, 10**400], [1, 1]], UNIT), "means"),
    (lambda: Problem(np.array(MEANS) * 1j, UNIT), "real numbers"),
    (lambda: Problem(MEANS, [np.eye(2), [[1, 2], [2, 1]]]), "“1” is not positive definite"),
    (lambda: Problem(MEANS, [np.eye(2), [[1, 0.5], [0, 1]]]), "not symmetric"),
    (lambda: Problem(MEANS, [np.eye(2), [[1, 0], [0, np.inf]]]), "“1”"),
    (lambda: Problem(MEANS, np.array(UNIT) * 1e-320), "too small"),
    (lambda: Problem([[0], [1e99]], [[[1e-150]], [[2e-150]]]), "far apart"),
    (lambda: Problem(MEANS, UNIT, classes=["a", "a"]), "different label"),
    (lambda: Problem(MEANS, UNIT, sizes=[0, 5]), "at least 1"),
    (lambda: Problem(MEANS, UNIT, [0, 0]), "Every prior is 0"),
    (lambda: Problem(MEANS, UNIT, [1]), "one prior for each"),
    (lambda: Problem(MEANS, UNIT, costs=[[0], [1]]), "one row for each"),
    (lambda: Problem(MEANS, UNIT, costs=[[0, np.inf], [1, 0]]), "“0” in column 2"),
    (lambda: Problem(MEANS, UNIT, costs=[[-1e308, 1e308], [1, 0]]), "costs"),
    (lambda: Problem(MEANS, UNIT, costs=[[0, 1e50, 0.1], [1, 0, 0.1]]), "costs"),
    (lambda: STATED.rule("svm"), "no rule “svm”"),
    (lambda: STATED.rule("lda", rank=1), "rank"),
    (lambda: STATED.rule("fisher", rank=2), "from 1 to 1"),
    (lambda: STATED.rule("regularised", blend="half"), "from 0 to 1"),
    (lambda: STATED.rule("lda").predict([[1, 2, 3]]), "2 columns"),
    (lambda: spheres(MEANS, [1, 2]).rule("qda").posterior([1e200, 0]), "too large"),
    (lambda: STATED.risk("lda"), "problem.rule"),
    (lambda: STATED.risk(spheres([[0], [1]]).rule("lda")), "must agree"),
    (lambda: STATED.risk(STATED.rule("lda"), 0), "tolerance"),
    (lambda: STATED.risk(STATED.rule("lda"), "fine"), "not fine"),
    (lambda: STATED.plot("logistic"), "fitted scikit-learn"),
    (lambda: Problem(MEANS, UNIT, classes=2), "2 classes a different"),
    (lambda: Problem(MEANS, UNIT, variables=["x"]), "2 variables a different"),
    (lambda: simulate(STATED, [5], 0), "each of the 2 classes"),
    (lambda: simulate(STATED, [5, -1], 0), "whole number"),
    (lambda: fit_simulated(STATED, 5, None), "seed"),
    (lambda: leave_one_out(X, Y, "nearest"), "no rule"),
]


@pytest.mark.parametrize(("attempt", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_a_refusal_names_its_cause(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


@pytest.mark.parametrize(
    ("labels", "kind"),
    [([-3, 0, 9], "i1"), ([254, 255, 257], "i8"), ([2**64 - 3, 2**64 - 1], "u8"), ([0, 256], "i4")],
)
def test_integer_labels_of_any_width(labels, kind):
    y = np.array(labels[::-1] * 3, kind)
    problem = Problem.fit(np.repeat([0, 0.1, 0.2], len(labels)) + np.tile(np.arange(len(labels)), 3), y)
    assert problem.classes == labels
    assert problem.rule("lda").predict(np.arange(len(labels))).tolist() == labels[::-1]
