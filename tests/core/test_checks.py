"""What is pointed out about a table or a new case, and how seldom by mistake."""

import numpy as np
import pandas as pd
import pytest

from discrim_core import Problem, read_table
from discrim_core.samples.collinearity import near_collinear
from discrim_core.samples.diagnostics import distance_quantiles
from discrim_core.samples.grouping import likely_groups
from discrim_core.samples.normality import check_normality
from discrim_core.samples.repeats import find_repeats
from discrim_core.samples.typicality import typicality, unlike_every_class
from tests.core.helpers import BASE, close, fitted, random_rows, small_table, spheres


def repeats_in(X, y):
    return find_repeats(fitted(X, y)[1])


@pytest.mark.parametrize("decimals", [1, 9])
def test_a_table_pasted_in_twice(decimals):
    X, y = random_rows(0, [60, 60], 2)
    X = X.round(decimals)
    assert repeats_in(X, y) is None
    found = repeats_in(np.tile(X, (2, 1)), np.tile(y, 2))
    assert (found.count, found.columns) == (240 - len(np.unique(X, axis=0)), (0, 1))
    assert (found.groups[:120] == found.groups[120:]).all()


def test_rows_that_repeat_on_some_columns():
    X, y = random_rows(1, [90, 90], 7)
    X[:, 2:6] = X[::3, 2:6].repeat(3, axis=0)
    found = repeats_in(X, y)
    assert (found.count, found.columns) == (120, (2, 3, 4, 5))


def test_coarse_values_and_rescaled_columns_repeat_harmlessly():
    X, y = random_rows(2, [500, 500], 3)
    assert repeats_in(X.round(), y) is None
    coarse = X[:, :1].round(1)
    assert (
        repeats_in(np.hstack([X[:, 1:], coarse, coarse**3, np.exp(coarse), -coarse, 2 * coarse]), y) is None
    )


def test_the_crop_trial(real_files):
    table = read_table(real_files / "azodyn.csv")
    X = table.loc[:, "Rdt":"ProtP"]
    problem, rows = fitted(X, table["Variété"])
    repeats = find_repeats(rows)
    assert (repeats.count, repeats.columns) == (120, tuple(range(8, 16)))
    sums = [list(X.columns[[found.column, *found.partners]]) for found in near_collinear(problem)]
    assert sums == [["QNtot", "QNgrain", "QNveg"], ["QNtotP", "QNgrainP", "QNvegP"]]
    assert likely_groups(table[["Bloc", "Dose 1cm", "Fractiont"]], problem, rows) == []


def test_collinearity_is_named_but_few_rows_are_not_mistaken_for_it():
    X, y = random_rows(3, [40, 40], 30)
    (found,) = near_collinear(Problem.fit(np.column_stack([X, (X[:, 4] - X[:, 20]).round(2)]), y))
    assert (found.column, found.partners) == (30, (4, 20))
    assert 0 < found.tolerance < 1e-4
    spectra = small_table("smooth-spectra")
    assert len(near_collinear(Problem.fit(spectra.drop(columns="g"), spectra["g"]))) >= 5
    assert not any(near_collinear(Problem.fit(*random_rows(seed, [6, 6], 30))) for seed in range(30))


def test_the_bird_is_found_under_any_kind_of_label():
    table = small_table("repeated-measures")
    birds = np.arange(24) // 4
    others = pd.DataFrame(
        {
            "text": table["bird"],
            "number": 101 + birds,
            "date": pd.to_datetime(birds, unit="D"),
            "gappy": pd.array(np.where(np.arange(24) == 5, None, birds), "Int64"),
            "visit": np.arange(24) % 4,
            "row": np.arange(24),
            "side": table["class"].str.upper(),
            "empty": np.nan,
        }
    )
    found = likely_groups(others, *fitted(table.filter(like="f"), table["class"]))
    assert {(each.name, each.count) for each in found} == {(name, 6) for name in others.columns[:4]}


def test_speakers_are_groups_though_each_says_every_vowel(real_files):
    table = read_table(real_files / "vowel.txt")
    others = pd.DataFrame({"speaker": np.arange(528) // 66, "vowel": table["y"].astype(str)})
    found = likely_groups(others, *fitted(table.filter(like="x."), table["y"]))
    assert [(each.name, each.count) for each in found] == [("speaker", 8)]


def test_factors_and_measurements_are_no_groups(real_files):
    table = read_table(real_files / "penguins.csv").dropna()
    for column in ("body_mass_g", "bill_depth_mm"):
        others = table.drop(columns=["species", column])
        others["kind"] = table["sex"].astype(str) + (table["year"] > 2007).astype(str)
        assert likely_groups(others, *fitted(table[[column]], table["species"])) == []


@pytest.mark.parametrize(("sizes", "dimensions"), [([6, 6], 2), ([30, 40], 8), ([8, 8], 10), ([300, 300], 1)])
def test_normal_classes_pass_at_any_size(sizes, dimensions):
    random = np.random.RandomState(0)
    y = np.repeat([0, 1], sizes)
    verdicts = [check_normality(*fitted(random.normal(size=(len(y), dimensions)), y)) for _ in range(120)]
    assert 0 < sum(not verdict.passes for verdict in verdicts) <= 10


def test_what_is_not_normal_is_named():
    X, y = random_rows(4, [150, 150], 3)
    assert check_normality(*fitted(X, y)).passes
    binary = check_normality(*fitted(np.column_stack([X, X[:, 0] > 0])[::30], y[::30]))
    assert (binary.cause, binary.columns) == ("binary", (3,))
    skewed = check_normality(*fitted(np.column_stack([X[:, :2], np.exp(X[:, 2])]), y))
    assert (skewed.cause, skewed.columns) == ("variable", (2,))
    X[:, 1] = X[:, 0] + 0.01 * X[:, 1]
    X[200, 1] += 0.3
    problem, rows = fitted(X, y)
    outlier = check_normality(problem, rows)
    assert (outlier.cause, outlier.class_index) == ("outlier", 1)
    assert distance_quantiles(problem, rows.points, rows.codes).places[-1] == 200
    assert check_normality(*fitted([[0], [1], [3], [5]], list("AABB"))).cause == "untestable"


def test_a_far_case_is_unlike_every_class():
    cases = np.array([[0, 0], [2, 1], [70, 45], [1e99, 0]])
    assert unlike_every_class(Problem.fit(*BASE), cases).tolist() == [False, False, True, True]
    close(typicality(spheres([[0, 0], [9, 0]]), np.array([[0, 2], [9, 0]])), [np.exp(-2), 1])


@pytest.mark.parametrize(("size", "dimensions", "exact"), [(9, 3, True), (5, 3, True), (6, 30, False)])
def test_typicality_allows_for_small_samples(size, dimensions, exact):
    random = np.random.RandomState(0)
    y = np.repeat([0, 1], size)
    chances = []
    for _ in range(150):
        X = random.normal(size=(2 * size + 20, dimensions)) @ (np.eye(dimensions) + 0.2)
        problem = Problem.fit(X[20:] + 1000 * y[:, None], y)
        chances.append(typicality(problem, X[:20]))
        assert unlike_every_class(problem, X[:1] + 500).all()
    assert (0.03 if exact else 0) < np.mean(np.less(chances, 0.05)) < 0.07
