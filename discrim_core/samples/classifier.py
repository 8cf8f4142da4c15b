"""The rules as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from discrim_core.base.arrays import Floats
from discrim_core.model.fitting import fit_codes
from discrim_core.model.population import Population
from discrim_core.model.registry import DEFAULT_BLEND, RULES, checked_options, checked_rank, default_shrink
from discrim_core.model.variables import Variables


class DiscriminantClassifier(
    ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator
):
    """Decides by least expected cost, and transforms to Fisher's discriminants.

    An option that the rule doesn't take is ignored, so that one grid can search several rules.

    Parameters
    ----------
    rule : {"lda", "qda", "fisher", "spherical", "naive", "regularised"}
    priors : array-like of shape (g,), dict or Series, optional
        By default the sample proportions.
    costs : array-like of shape (g, m), dict of dicts or DataFrame, optional
        Rows are true classes. Where an extra column is the cheapest decision, `predict` gives None.
    rank : int, optional
        How many discriminants `transform` gives, and Fisher's rule uses. By default all.
    weighted : bool
        Whether Fisher's rule heeds the priors and costs.
    blend, shrink : float from 0 to 1
        The regularised rule's λ and γ. By default γ is 0, unless the pooled covariance is singular.

    Attributes
    ----------
    classes_ : ndarray of shape (g,)
    problem_ : Problem
    rule_ : Rule
    scalings_ : ndarray of shape (p, r)
        The discriminants. One that the class means don't span is 0.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (p,)
        Only after a fit to a DataFrame.
    """

    def __init__(
        self,
        rule: str = "lda",
        priors: Any = None,
        costs: Any = None,
        *,
        rank: int | None = None,
        weighted: bool = False,
        blend: float = DEFAULT_BLEND,
        shrink: float | None = None,
    ) -> None:
        self.rule = rule
        self.priors = priors
        self.costs = costs
        self.rank = rank
        self.weighted = weighted
        self.blend = blend
        self.shrink = shrink

    def fit(self, X: Any, y: Any) -> Self:
        """Estimate the classes from rows X (n, p) with labels y (n,), and build the rule."""
        checked_options(self.rule, {})
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        names = tuple(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None
        variables = Variables(X.shape[1], names)
        problem = fit_codes(variables.matrix(X), codes, classes.tolist(), self.priors, self.costs, variables)
        options = {name: getattr(self, name, None) for name in RULES[self.rule].options}
        self.rule_ = problem.rule(self.rule, **options)
        self.scalings_ = self._scalings(problem.population)
        self.problem_ = problem
        self.classes_ = classes
        return self

    def _scalings(self, population: Population) -> Floats:
        pooled = population.restrict(population.pooled)
        if population.singular:
            shrink = self.shrink or default_shrink(population)
            pooled = (1 - shrink) * pooled + shrink * np.diag(pooled.diagonal())
        rank = checked_rank(population, self.rank)
        directions = population.discriminants_under(population.whitening(pooled)).directions[:, :rank]
        return np.pad(directions, [(0, 0), (0, rank - directions.shape[1])])

    def predict(self, X: Any) -> NDArray[Any]:
        """The label (n,) with the least expected cost, for each row of X (n, p)."""
        points = self._points(X)
        labels = self.classes_
        if extra := self.rule_.costs.shape[1] - len(labels):
            labels = np.array([*labels.tolist(), *[None] * extra], object)
        return labels[self.rule_.decide(points)]

    def predict_proba(self, X: Any) -> Floats:
        """The posteriors (n, g), which the costs don't enter."""
        points = self._points(X)
        return self.rule_.posterior(points)

    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithms (n, g) of the posteriors, finite even where those underflow."""
        points = self._points(X)
        with np.errstate(divide="ignore"):
            return log_softmax(self.rule_.log_densities(points).T + np.log(self.rule_.priors), axis=1)

    def transform(self, X: Any) -> Floats:
        """The discriminant scores (n, r), which have mean 0 and pooled variance 1 on the fitted rows."""
        return (self._points(X) - self.problem_.population.centre) @ self.scalings_

    def _points(self, X: Any) -> Floats:
        check_is_fitted(self, "rule_")
        return validate_data(self, X, dtype=np.float64, reset=False)

    @property
    def _n_features_out(self) -> int:
        return self.scalings_.shape[1]
