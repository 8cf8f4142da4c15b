"""Small samples on which discriminant analyses often go wrong, and what a fit must not depend on."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discrim_core import InputError, Problem, leave_one_out
from discrim_core.regions.outlines import intervals
from discrim_core.samples.canonical import classification_functions
from tests.core.helpers import BASE, blob, close, labelled, random_rows, spheres

X, Y = BASE


def test_priors_stay_out_of_the_pooling():
    problem = Problem.fit(*labelled([-1, 0, 1], [1, 4, 7]), [0.9, 0.1])
    close(problem.population.pooled, [[5]])
    close(intervals(problem.rule("lda"), -20, 20)[0], [-20, 4.746531, 20], 1e-6)


def test_three_posteriors():
    rule = Problem.fit(*labelled(blob(0, 0), blob(2, 0), blob(0, 2))).rule("lda")
    close(rule.posterior([0.5, 0]), [[0.785597, 0.175290, 0.039113]], 1e-6)


def test_leaving_a_row_out_keeps_the_priors():
    close(leave_one_out(*labelled([0, 1, 2.6], [3.5, 5, 6]), "lda").posterior[2, 0], 0.5588, 5e-5)


def test_the_equation_has_its_constant():
    first, second = np.column_stack(classification_functions(Problem.fit(X, Y)))
    close(second - first, [6, 0, -12])


def test_priors_are_rescaled_and_may_be_zero():
    assert Problem.fit(X, Y, [2, 2]).priors.tolist() == [0.5, 0.5]
    rule = Problem.fit(X, Y, [1, 0]).rule("lda")
    assert rule.predict(X).tolist() == ["A"] * 8
    assert rule.posterior(X).tolist() == [[1, 0]] * 8


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("unit", [1, 1e-5, 1e-80, 1e80])
def test_any_unit(name, unit):
    close(Problem.fit(X * unit, Y).rule(name).posterior([1.5 * unit, 0])[0, 0], 0.952574, 1e-6)


@pytest.mark.parametrize("name", ["lda", "qda", "fisher", "naive", "spherical", "regularised"])
@pytest.mark.parametrize("weights", [(0, 0), (1, 0), (0.1, -0.7)])
def test_a_column_that_adds_nothing_is_left_out(name, weights):
    def widened(points):
        return np.column_stack([points, 7 + np.dot(points, weights)])

    problem = Problem.fit(widened(X), Y)
    assert problem.left_out == [2]
    close(problem.rule(name).posterior(widened([[1.5, 0]]))[0, 0], 0.952574, 1e-6)


def test_a_separating_column_is_named():
    with pytest.raises(InputError, match="Column 2 alone separates"):
        Problem.fit(*labelled([[0, 0], [1, 0], [2, 0]], [[0, 1], [1, 1], [2, 1]]))


def test_a_thin_class_stops_only_qda():
    rows, labels = labelled([[0, 0], [1, 1], [2, 2], [3, 3]], blob(4, 0))
    problem = Problem.fit(rows, labels)
    with pytest.raises(InputError, match=r"“A”.*regularis"):
        problem.rule("qda")
    for name in ("lda", "regularised"):
        assert (problem.rule(name).predict(rows) == labels).all()


@pytest.mark.parametrize("dimensions", [2, 5, 12, 40])
def test_rounding_never_passes_for_rank(dimensions):
    for seed in range(60):
        with pytest.raises(InputError, match=r"“A” is too thin"):
            Problem.fit(*random_rows(seed, [dimensions, 3 * dimensions], dimensions)).rule("qda")
        with pytest.raises(InputError, match="too few rows"):
            Problem.fit(*random_rows(seed, [dimensions, dimensions + 1], 2 * dimensions)).rule("lda")


def test_too_few_rows():
    with pytest.raises(InputError, match="too few rows"):
        Problem.fit(*random_rows(0, [2, 2], 5)).rule("lda")


def test_equal_means_leave_only_qda():
    problem = Problem.fit(*labelled(blob(0, 0), 3 * blob(0, 0)))
    with pytest.raises(InputError, match="No Fisher direction"):
        problem.rule("fisher")
    assert problem.rule("qda").predict([[1.815443, 0], [0, 1.815445]]).tolist() == ["A", "B"]
    assert problem.risk(problem.rule("lda")).confusion.tolist() == [[1, 0], [1, 0]]


@pytest.mark.parametrize("name", ["lda", "qda", "fisher"])
def test_a_tie_goes_to_the_earlier_class(name):
    assert Problem.fit(X, Y).rule(name).predict([[2, 0], [2, 5]]).tolist() == ["A", "A"]


@pytest.mark.parametrize("name", ["lda", "fisher", "qda"])
def test_a_remote_class_does_not_blur_two_close_ones(name):
    rule = spheres([[0, 0], [2, 0], [1e8, 3e7]]).rule(name)
    close(rule.posterior([[0.3, 0.4]])[0, 0], 1 / (1 + np.exp(-1.4)), 1e-7)


@given(
    st.integers(0, 1000),
    st.lists(st.integers(-8, 8), min_size=3, max_size=3),
    st.sampled_from(["lda", "qda", "fisher", "naive", "regularised"]),
)
def test_units_origin_row_order_and_labels_do_not_matter(seed, powers, name):
    rows, labels = random_rows(seed, [7, 12, 9], 3)
    expected = Problem.fit(rows, labels).rule(name).posterior(rows)
    moved, order = (rows + 1e4) * 10.0 ** np.array(powers), np.random.RandomState(seed).permutation(len(rows))
    renamed = [-ord(label) for label in labels[order]]
    close(Problem.fit(moved[order], renamed).rule(name).posterior(moved)[:, ::-1], expected, 1e-8)
