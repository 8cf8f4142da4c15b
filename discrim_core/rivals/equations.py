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
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.feature_selection import SelectorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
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
    SimpleImputer,  # no point of a class has a missing value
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
    with np.errstate(divide="ignore", invalid="ignore"):  # a prior or a variance may be 0
        gaussian = _gaussian_rule(last)
    if gaussian is not None:
        rule = _through(affine, gaussian, fields)
    elif (scores := _linear_scores(last, affine.image)) is not None:
        slopes, levels = scores
        count = len(foreign.classes)
        if len(levels) == count:
            fields |= {"priors": equal_priors(count), "costs": zero_one_costs(count)}
            scaling = np.diag(1 / affine.scales)
            rule = LinearRule.scoring(affine.origin, scaling, slopes @ affine.matrix.T, levels, **fields)
    return rule if rule is not None and _agrees(rule, foreign, places) else None


def _steps(model: Any, method: str = "predict") -> list[Any]:
    """The estimators that a call of `method` passes through, in order."""
    if isinstance(model, FrozenEstimator):
        return _steps(model.estimator, method)
    if isinstance(model, Pipeline) and _is_known(model, method):
        steps = [step for _, step in model.steps if step not in (None, "passthrough")]
        earlier = [part for step in steps[:-1] for part in _steps(step, "transform")]
        return earlier + (_steps(steps[-1], method) if steps else [])
    if hasattr(model, "best_estimator_") and _is_known(model, method):
        return _steps(model.best_estimator_, method)
    return [model]


def _is_known(model: Any, method: str) -> bool:
    """Whether a method is scikit-learn's or ours, and not a user's replacement."""
    module = getattr(getattr(model, method, None), "__module__", None) or ""
    return module.partition(".")[0] in ("sklearn", "discrim_core")


def _is_ours(model: Any) -> bool:
    """Whether it is a `DiscriminantClassifier`."""
    return isinstance(getattr(model, "rule_", None), Rule)


def _is_affine(step: Any) -> bool:
    if type(step) is ColumnTransformer:
        parts = [part for _, part, columns in step.transformers_ if part != "drop" and np.size(columns)]
        return all(_is_affine(inner) for part in parts for inner in _steps(part, "transform"))
    if type(step) is preprocessing.FunctionTransformer:  # which a fitted "passthrough" becomes
        return step.func is None
    if isinstance(step, SelectorMixin):
        return _is_known(step, "transform")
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
    # Each term is taken in the model's own precision, so that a fit to float32 rows still agrees.
    if isinstance(model, GaussianNB):
        means = model.theta_
        whitenings = identity(means.shape[1]) / np.sqrt(model.var_, dtype=float)[:, None]
        levels = np.log(model.class_prior_).astype(float) - 0.5 * np.log(2 * np.pi * model.var_).sum(axis=1)
    elif isinstance(model, QuadraticDiscriminantAnalysis):
        means = model.means_
        if any(len(sizes) < means.shape[1] for sizes in model.scalings_):  # it ignores some directions
            return None
        scalings = np.array(model.scalings_)
        whitenings = (np.array(model.rotations_) * scalings[:, None] ** -0.5).astype(float)
        levels = np.log(model.priors_).astype(float) - 0.5 * np.log(scalings).sum(axis=1)
    else:
        return None
    return _rule_scoring(means, whitenings, levels)


def _rule_scoring(means: Floats, whitenings: Floats, levels: Floats) -> Rule | None:
    """The rule whose score i is levels[i] − ½|(x − means[i]) @ whitenings[i]|², unless one is singular."""
    if not np.isfinite(whitenings).all():
        return None
    factors = np.linalg.inv(whitenings)
    log_priors = levels - np.linalg.slogdet(whitenings).logabsdet
    try:
        problem = Problem(means, factors.swapaxes(1, 2) @ factors, np.exp(log_priors - log_priors.max()))
    except InputError:
        return None
    return problem.rule("qda")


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
