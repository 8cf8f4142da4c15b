"""`Problem.risk` for other people's classifiers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    LinearRegression,
    LogisticRegression,
    Perceptron,
    RidgeClassifier,
    SGDClassifier,
)
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from discrim_core import DiscriminantClassifier, InputError, Problem
from discrim_core.risk.integrals import Method
from discrim_core.risk.sampled import sampled_risk
from discrim_core.rivals.foreign import Foreign, as_classifier
from discrim_core.samples.simulate import simulate
from tests.core.helpers import close, counted_confusion, random_problem, spheres


class Cautious(LogisticRegression):
    def decision_function(self, X):
        return super().decision_function(X) - 1e-3


class Holed(LogisticRegression):
    def predict(self, X):
        return np.where(np.abs(X - 0.5).max(axis=1) < 1e-4, 0, super().predict(X))


class ByHand:
    def __init__(self, predict):
        self.predict = predict


EXACT = [
    LogisticRegression(),
    LinearSVC(),
    RidgeClassifier(),
    SGDClassifier(random_state=0),
    Perceptron(),
    LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3),
    QuadraticDiscriminantAnalysis(reg_param=0.2),
    GaussianNB(),
    NearestCentroid(),
    NearestCentroid(priors="empirical", shrink_threshold=0.1),
    DiscriminantClassifier("qda"),
    make_pipeline(StandardScaler(), LogisticRegression(fit_intercept=False)),
    make_pipeline(MinMaxScaler(), "passthrough", RobustScaler(), GaussianNB()),
    make_pipeline(PCA(1), DiscriminantClassifier()),
    make_pipeline(make_pipeline(SimpleImputer(), StandardScaler()), SelectKBest(k=1), GaussianNB()),
    make_pipeline(make_column_transformer((StandardScaler(), [1]), remainder="passthrough"), LinearSVC()),
    GridSearchCV(
        make_pipeline(StandardScaler(), RidgeClassifier()), {"ridgeclassifier__alpha": [1, 9]}, cv=2
    ),
]
SAMPLED = [
    Cautious(),
    Holed(),
    FixedThresholdClassifier(LogisticRegression(), threshold=0.3),
    NearestCentroid(metric="manhattan"),
    make_pipeline(MinMaxScaler(clip=True), LogisticRegression()),
    make_pipeline(PolynomialFeatures(), LogisticRegression()),
    make_pipeline(make_column_transformer((PolynomialFeatures(), [1])), LinearSVC()),
    DecisionTreeClassifier(random_state=0),
]


def trained(model, count):
    problem = random_problem(4, count, 2)
    return problem, clone(model).fit(*simulate(problem, [30, 60, 40, 50][:count], 0))


def table():
    X, codes = simulate(random_problem(5, 3, 2), [40, 50, 60], 0)
    return pd.DataFrame(X, columns=["length", "width"]), np.array(["c", "a", "b"])[codes]


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("model", EXACT, ids=str)
def test_linear_and_gaussian_classifiers_are_exact(model, count):
    problem, model = trained(model, count)
    risk = problem.risk(model)
    counted = sampled_risk(problem, as_classifier(ByHand(model.predict), problem), points=2**15)
    assert risk.tolerance <= 1e-6
    close(risk.confusion, counted.confusion, counted.tolerance)


@pytest.mark.parametrize("model", SAMPLED, ids=str)
def test_the_others_are_sampled(model):
    problem, model = trained(model, 2)
    risk = problem.risk(model)
    assert risk.method is Method.SAMPLED and risk.tolerance < 3e-3
    close(risk.confusion, counted_confusion(problem, model.predict), 0.0125)


@pytest.mark.parametrize("model", [QuadraticDiscriminantAnalysis(), GaussianNB(), LinearSVC()], ids=str)
def test_a_fit_to_single_precision_rows_stays_exact(model):
    problem = random_problem(4, 3, 2)
    X, y = simulate(problem, 40, 0)
    assert problem.risk(clone(model).fit(X.astype(np.float32), y)).tolerance <= 1e-6


def test_one_against_one_is_not_mistaken_for_largest_score_wins():
    problem, model = trained(SVC(kernel="linear"), 3)
    assert isinstance(as_classifier(model, problem), Foreign)


@pytest.mark.parametrize("model", [GaussianNB(), make_pipeline(StandardScaler(), RidgeClassifier())], ids=str)
def test_odd_units_stay_exact(model):
    plain = random_problem(4, 3, 2)
    problem = Problem(plain.means * 1e-9 + 1e-5, plain.covariances * 1e-18)
    assert problem.risk(clone(model).fit(*simulate(problem, [30] * 3, 0))).tolerance <= 1e-6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", [LogisticRegression(), DecisionTreeClassifier(random_state=0)], ids=str)
def test_labels_and_columns_go_by_name(model):
    X, y = table()
    fit = Problem.fit(X, y)
    model = clone(model).fit(X[["width", "length"]], y)
    turned = Problem(
        fit.means[::-1], fit.covariances[::-1], classes=["c", "b", "a"], variables=fit.population.variables
    )
    expected = counted_confusion(
        fit,
        lambda points: np.searchsorted(
            fit.classes, model.predict(pd.DataFrame(points[:, ::-1], columns=X.columns[::-1]))
        ),
    )
    close(turned.risk(model).confusion[::-1, ::-1], expected, 0.0125)


def test_a_classifiers_own_reject_option_is_kept():
    X, y = table()
    costs = np.column_stack([1 - np.eye(3), np.full(3, 0.2)])
    fit = Problem.fit(X, y, costs=costs)
    risk = fit.risk(DiscriminantClassifier(costs=costs).fit(X, y))
    assert risk.undecided > 0
    close(risk.confusion, fit.risk(fit.rule("lda")).confusion, 2e-6)


def test_an_object_with_only_predict_speaks_in_the_problems_labels():
    problem = Problem([[0], [2]], [[[1]], [[1]]], classes=["well", "ill"])
    risk = problem.risk(ByHand(lambda X: ["ill" if x > 1 else "well" for x in X[:, 0]]))
    assert abs(risk.error - 0.158655) < risk.error_tolerance < 5e-4


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda X, y: LogisticRegression(), "not fitted yet"),
        (lambda X, y: make_pipeline(StandardScaler(), KNeighborsClassifier()), "not fitted yet"),
        (lambda X, y: LogisticRegression, "not the class LogisticRegression"),
        (lambda X, y: StandardScaler().fit(X), "not a StandardScaler"),
        (lambda X, y: LinearRegression().fit(X, X["width"]), "predicts numbers"),
        (lambda X, y: GaussianNB().fit(X[["width"]], y), "1 variable,"),
        (lambda X, y: GaussianNB().fit(X, y == "a"), "2 classes"),
        (lambda X, y: GaussianNB().fit(X, np.where(y == "a", "z", y)), "only some of their classes"),
        (lambda X, y: GaussianNB().fit(X.rename(columns={"width": "w"}), y), "only some of their variables"),
        (lambda X, y: KNeighborsClassifier().fit(X, np.column_stack([y, y])), "one label a row"),
        (lambda X, y: ByHand(lambda X: X), "one label a row"),
        (lambda X, y: ByHand(lambda X: X[:, 0]), "none of the classes"),
        (lambda X, y: ByHand(lambda X: X[:, 5]), "can't classify"),
        (lambda X, y: ByHand(lambda X: [None] * len(X)), "undecided"),
    ],
)
def test_refusals(make, message):
    X, y = table()
    with pytest.raises(InputError, match=message):
        Problem.fit(X, y).risk(make(X, y))


def test_a_constant_classifier():
    problem = spheres([[0, 0], [1, 1]], priors=[0.3, 0.7])
    model = LogisticRegression().fit(np.zeros((3, 2)), [0, 0, 1])
    close(problem.risk(model).error, 0.7)


@pytest.mark.parametrize("model", [LogisticRegression(), KNeighborsClassifier(15)])
@pytest.mark.parametrize("apart", [[2, 1], [0.3, 0]])
def test_other_labels_are_matched_in_order_only_if_the_decisions_agree(model, apart):
    truth = Problem([[0, 0], apart], [np.eye(2)] * 2, priors=[0.2, 0.8], classes=["default", "paid"])
    X, codes = simulate(truth, [100, 400], 3)
    y = np.array(truth.classes)[codes]
    right = truth.risk(clone(model).fit(X, y)).error
    assert truth.risk(clone(model).fit(X, y == "paid")).error == pytest.approx(right, abs=1e-6)
    for turned in (y == "default", (y == "default").astype(int), np.where(y == "default", "yes", "no")):
        with pytest.raises(InputError, match="can't be matched in order"):
            truth.risk(clone(model).fit(X, turned))
