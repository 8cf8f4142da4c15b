"""`DiscriminantClassifier` among scikit-learn's tools."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from discrim_core import DiscriminantClassifier, InputError, Problem, cross_validate
from discrim_core.model.registry import RULES
from tests.core.helpers import close, random_rows

X, Y = random_rows(0, [30, 30, 30], 4)


@pytest.mark.parametrize("rule", RULES)
def test_it_passes_scikit_learns_checks(rule):
    results = check_estimator(DiscriminantClassifier(rule), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


def test_it_decides_by_the_costs_and_may_decline():
    priors = {"C": 1, "A": 2, "B": 1}
    costs = [[0, 1, 9, 0.2], [1, 0, 1, 0.2], [1, 1, 0, 0.2]]
    model = DiscriminantClassifier("qda", priors, costs).fit(X, Y)
    rule = Problem.fit(X, Y, priors, costs).rule("qda")
    assert model.predict(X).tolist() == rule.predict(X).tolist()
    assert None in model.predict(X)
    close(np.exp(model.predict_log_proba(X)), rule.posterior(X))
    assert np.isfinite(model.predict_log_proba(X * 1e3)).all()


def test_pipelines_and_searches():
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    pipeline = make_pipeline(StandardScaler(), DiscriminantClassifier("qda"))
    ours = cross_validate(X, Y, "qda", folds=5)
    assert cross_val_predict(pipeline, X, Y, cv=folds).tolist() == ours.predicted.tolist()
    search = GridSearchCV(
        DiscriminantClassifier(), {"rule": ["qda", "regularised"], "blend": [0, 1]}, cv=folds
    )
    scores = search.fit(X, Y).cv_results_["mean_test_score"]
    close(1 - scores, [ours.error] * 3 + [cross_validate(X, Y, folds=5).error])


def test_it_transforms_to_the_discriminants_and_keeps_names():
    frame = pd.DataFrame(X, columns=list("abcd"), index=np.arange(90) + 5)
    model = DiscriminantClassifier().set_output(transform="pandas").fit(frame, Y)
    scores = model.transform(frame)
    assert list(scores) == ["discriminantclassifier0", "discriminantclassifier1"]
    assert scores.index.equals(frame.index)
    assert model.problem_.population.variables.names == tuple(model.feature_names_in_) == tuple("abcd")
    theirs = LinearDiscriminantAnalysis().fit_transform(X, Y)
    close(np.abs(scores), np.abs(theirs) * np.sqrt(87 / 90))
    assert DiscriminantClassifier(rank=1).fit_transform(X, Y).shape == (90, 1)
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[list("dcba")])


def test_more_variables_than_rows():
    wide, labels = random_rows(1, [5, 5], 30)
    model = DiscriminantClassifier("regularised").fit(wide, labels)
    assert model.score(wide, labels) == 1
    assert (np.sign(model.transform(wide)[:, 0]) == np.repeat([1, -1], 5)).all()
    with pytest.raises(InputError, match="too few rows"):
        DiscriminantClassifier().fit(wide, labels)
