"""Reading the equations of scikit-learn's linear and Gaussian classifiers, so that their risk is exact.

An option or a subclass may decide otherwise than the attributes suggest. So a rule is kept only if it
agrees with `predict`, among the classes and on both sides of its own boundaries.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse
from sklearn import decomposition, preprocessing
from sklearn.base import RegressorMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import Pipeline

from discrim_core.base.arrays import Floats, identity
from discrim_core.base.errors import InputError
from discrim_core.model.linear import LinearRule
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.model.weights import equal_priors, zero_one_costs
from discrim_core.regions.probing import bisected

_AFFINE = (
    preprocessing.StandardScaler,
    preprocessing.MinMaxScaler,
    preprocessing.MaxAbsScaler,
    preprocessing.RobustScaler,
    decomposition.PCA,
    decomposition.TruncatedSVD,
    LinearDiscriminantAnalysis,
)
_BISECTIONS = 24
_BESIDE = 2.0**-22  # of the way between two points


class _Affine(NamedTuple):
    """What the last step is given for a point x: image + ((x − origin) / scales) @ matrix."""

    origin: Floats  # (p,)
    scales: Floats  # (p,)
    image: Floats  # (q,)
    matrix: Floats  # (p, q)


def final_step(model: Any) -> Any:
    """The estimator that decides, within any searches and pipelines."""
    return _steps(model)[-1]


def is_regression(model: Any) -> bool:
    """Whether it is one of scikit-learn's regressors."""
    return isinstance(final_step(model), RegressorMixin)


def exact_rule(foreign: Any, places: Floats) -> Rule | None:
    """The rule that decides as a `Foreign` does, if there is one. `places` (n, p) are among the classes."""
    *transformers, last = _steps(foreign.model)
    if not _is_known(last, "predict") or not all(map(_is_affine, transformers)):
        return None
    affine = _measured(transformers, foreign, places)
    fields = {"name": foreign.name, "variables": foreign.variables, "classes": foreign.classes}
    rule = None
    if (gaussian := _gaussian_rule(last)) is not None:
        rule = _through(affine, gaussian, fields)
    elif (scores := _linear_scores(last, affine.image)) is not None:
        slopes, levels = scores
        count = len(foreign.classes)
        if len(levels) == count:
            fields |= {"priors": equal_priors(count), "costs": zero_one_costs(count)}
            scaling = np.diag(1 / affine.scales)
            rule = LinearRule.scoring(affine.origin, scaling, slopes @ affine.matrix.T, levels, **fields)
    return rule if rule is not None and _agrees(rule, foreign, places) else None


def _steps(model: Any) -> list[Any]:
    if isinstance(model, FrozenEstimator):
        return _steps(model.estimator)
    if isinstance(model, Pipeline) and _is_known(model, "predict"):
        return [part for _, step in model.steps if step not in (None, "passthrough") for part in _steps(step)]
    if hasattr(model, "best_estimator_") and _is_known(model, "predict"):
        return _steps(model.best_estimator_)
    return [model]


def _is_known(model: Any, method: str) -> bool:
    """Whether a method is scikit-learn's or ours, and not a user's replacement."""
    module = getattr(getattr(model, method, None), "__module__", None) or ""
    return module.partition(".")[0] in ("sklearn", "discrim_core")


def _is_ours(model: Any) -> bool:
    """Whether it is a `DiscriminantClassifier`."""
    return isinstance(getattr(model, "rule_", None), Rule)


def _is_affine(step: Any) -> bool:
    return (type(step) in _AFFINE or _is_ours(step)) and not getattr(step, "clip", False)


def _measured(transformers: list[Any], foreign: Any, places: Floats) -> _Affine:
    """From the images of the middle of the places, and of a step from there along each variable."""
    origin = places.mean(axis=0)
    scales = places.std(axis=0)
    scales = np.where(scales > 1e-13 * np.abs(origin), scales, np.abs(origin) + 1)
    corners = np.vstack([origin, origin + np.diag(scales)])
    scales = (corners[1:] - origin).diagonal()  # as they were rounded
    table = foreign.table(corners)
    for step in transformers:
        table = step.transform(table)
    images = np.asarray(table, float)
    return _Affine(origin, scales, images[0], images[1:] - images[0])


def _gaussian_rule(model: Any) -> Rule | None:
    if _is_ours(model):
        rule: Rule = model.rule_
        return rule
    if isinstance(model, GaussianNB):
        classes = model.theta_, model.var_[:, None] * identity(model.var_.shape[1]), model.class_prior_
    elif isinstance(model, QuadraticDiscriminantAnalysis):
        factors = [
            axes * np.sqrt(sizes) for axes, sizes in zip(model.rotations_, model.scalings_, strict=True)
        ]
        classes = model.means_, np.array([factor @ factor.T for factor in factors]), model.priors_
    else:
        return None
    try:
        return Problem(*classes).rule("qda")
    except InputError:  # a covariance is singular
        return None


def _through(affine: _Affine, rule: Rule, fields: dict[str, Any]) -> Rule:
    """The same rule, taking points before they are transformed."""
    return replace(
        rule,
        centre=affine.origin,
        projection=affine.matrix @ rule.projection / affine.scales[:, None],
        means=rule.means - rule.coordinates(affine.image),
        covariances=None,
        labelled=True,
        **fields,
    )


def _linear_scores(model: Any, at: Floats) -> tuple[Floats, Floats] | None:
    """Each class's slopes (g, q), and its score (g,) at the point `at`."""
    if isinstance(model, NearestCentroid):
        return _centroid_scores(model, at) if model.metric == "euclidean" else None
    if not (hasattr(model, "coef_") and hasattr(model, "intercept_")):
        return None
    slopes = np.atleast_2d(model.coef_.toarray() if issparse(model.coef_) else model.coef_).astype(float)
    if slopes.shape[1] != len(at):
        return None
    levels = slopes @ at + model.intercept_
    if len(slopes) == 1:
        return np.vstack([np.zeros_like(slopes), slopes]), np.append(0, levels)
    return slopes, levels


def _centroid_scores(model: Any, at: Floats) -> tuple[Floats, Floats]:
    offsets = model.centroids_ - at
    priors = model.class_prior_
    if np.isclose(priors, 1 / len(priors)).all():
        return offsets, -0.5 * (offsets**2).sum(axis=1)
    # With unequal priors, scikit-learn measures in pooled standard deviations.
    deviations = np.where(model.within_class_std_dev_ > 0, model.within_class_std_dev_, 1)
    levels = np.log(np.maximum(priors, 1e-300)) - 0.5 * ((offsets / deviations) ** 2).sum(axis=1)
    return offsets / deviations**2, levels


def _agrees(rule: Rule, foreign: Any, places: Floats) -> bool:
    decisions = rule.decide(places)
    partners = np.random.RandomState(0).permutation(len(places))
    differ = np.flatnonzero(decisions != decisions[partners])
    starts = places[differ]
    ends = places[partners[differ]]
    crossings = bisected(rule.decide, starts, ends, decisions[differ], _BISECTIONS)
    nudges = _BESIDE * (ends - starts)
    trials = np.vstack([places, crossings - nudges, crossings + nudges])
    expected = rule.label(rule.decide(trials)).astype(object)
    predicted = np.asarray(foreign.model.predict(foreign.table(trials)), object)
    return bool(np.array_equal(expected, predicted))
