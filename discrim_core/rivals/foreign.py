"""A user's own classifier, of which nothing is known but that it has `predict`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers, identity, row_blocks
from discrim_core.base.errors import InputError
from discrim_core.base.wording import quoted
from discrim_core.model.classifier import Classifier
from discrim_core.model.matching import decision_columns, on_true_variables
from discrim_core.model.problem import Problem
from discrim_core.model.variables import Variables
from discrim_core.model.weights import equal_priors

_NEVER = -230.0  # the log density of a class that wasn't predicted
_CLEARLY_BETTER = 0.1  # a gain in the share of points that are decided rightly


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Foreign(Classifier):
    """Its `model` decides, whatever the priors and costs.

    Attributes
    ----------
    model : object
    columns : tuple of length d, or None
        The model's names for the coordinates.
    labels : tuple of length g
        The model's names for the classes.
    """

    model: Any
    columns: tuple[Any, ...] | None
    labels: tuple[Any, ...]

    def table(self, places: Floats) -> Any:
        """(n, d) places in the form that the model was fitted to."""
        import pandas as pd

        places = places.copy()  # a scaler may work in place
        return places if self.columns is None else pd.DataFrame(places, columns=list(self.columns))

    def score_blocks(self, points: Floats) -> Iterator[tuple[slice, Floats]]:
        yield slice(None), np.where(np.arange(len(self.priors))[:, None] == self.decide(points), 0, _NEVER)

    def decide(self, X: Any) -> Integers:
        points = self.variables.matrix(X)
        decisions = np.empty(len(points), np.int8)
        for block in row_blocks(len(points), points.shape[1]):
            decisions[block] = self.decide_at(self.coordinates(points[block]))
        return decisions

    def decide_at(self, places: Floats) -> Integers:
        """`decide`, for (n, d) places in its own coordinates."""
        import pandas as pd
        from sklearn.exceptions import NotFittedError

        try:
            labels = np.asarray(self.model.predict(self.table(places)))
        except NotFittedError as error:
            raise InputError(f"This {self.name} is not fitted yet. Call its fit(X, y) first.") from error
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            raise InputError(f"{self.name} can't classify points of this problem: {error}") from error
        if labels.shape not in ((len(places),), (len(places), 1)):
            raise InputError(
                f"{self.name} must predict one label a row, but gave shape {labels.shape} for "
                f"{len(places):,} rows."
            )
        codes, found = pd.factorize(labels.ravel(), use_na_sentinel=False)
        known = {label: index for index, label in enumerate(self.labels)}
        return np.array([self._decision(label, known) for label in found.tolist()], np.int8)[codes]

    def _decision(self, label: Any, known: dict[Any, int]) -> int:
        if label in known:
            return known[label]
        if label is not None and label == label:
            raise InputError(
                f"{self.name} predicted {label!r}, which is none of the classes {quoted(self.labels)}. "
                "Give a classifier that was fitted to those labels."
            )
        if self.costs.shape[1] == len(known):
            raise InputError(
                f"{self.name} left a point undecided. Give the problem's costs an extra column for that."
            )
        return len(known)


def as_classifier(model: Any, truth: Problem) -> Classifier:
    """Take any fitted object with `predict` as a classifier of the truth's classes.

    Parameters
    ----------
    model : object
        Its labels are its `classes_`, or else the truth's. Any `feature_names_in_` name its variables.
        A prediction of None is the truth's first extra decision.
    truth : Problem

    Returns
    -------
    Classifier
        A `Rule` for scikit-learn's linear and Gaussian classifiers, and otherwise a `Foreign`.

    Raises
    ------
    InputError
        If it is no fitted classifier, or its classes or variables don't match the truth's.
    """
    if isinstance(model, Classifier):
        return model
    if isinstance(model, type) or not callable(getattr(model, "predict", None)):
        found = f"the class {model.__name__}" if isinstance(model, type) else f"a {type(model).__name__}"
        raise InputError(
            f'A rule such as problem.rule("lda") is needed, or a fitted object with predict, not {found}.'
        )
    from discrim_core.rivals.equations import exact_rule, final_step, is_regression

    name = type(final_step(model)).__name__
    if is_regression(model):
        raise InputError(f"{name} predicts numbers, not classes. Give a classifier.")
    foreign = _wrapped(model, name, truth)
    decision_columns(truth.population, foreign)  # it refuses other classes or variables
    points, owners = _trial_points(truth)
    places = on_true_variables(truth.population, foreign).coordinates(points)
    decisions = foreign.decide_at(places)  # and this, a model that can't classify them
    if set(foreign.labels).isdisjoint(truth.classes):
        _check_order(foreign, truth, owners, decisions)
    return exact_rule(foreign, places) or foreign


def _wrapped(model: Any, name: str, truth: Problem) -> Foreign:
    labels = getattr(model, "classes_", None)
    if labels is not None and any(np.ndim(label) for label in labels):
        raise InputError(f"{name} must predict one label a row, but it was fitted to several.")
    classes = truth.classes if labels is None else np.asarray(labels, object).tolist()
    names = getattr(model, "feature_names_in_", None)
    columns = None if names is None else tuple(names)
    count = len(columns) if columns else getattr(model, "n_features_in_", None) or truth.means.shape[1]
    return Foreign(
        name=name,
        variables=Variables(count, columns),
        centre=np.zeros(count),
        projection=identity(count),
        priors=equal_priors(len(classes)),
        costs=1 - np.eye(len(classes), len(classes) + (truth.costs.shape[1] > len(truth.costs))),
        classes=classes,
        model=model,
        columns=columns,
        labels=tuple(classes),
    )


def _trial_points(truth: Problem) -> tuple[Floats, Integers]:
    """Points of every class, some far out in its tails, (n, p), and the class of each."""
    clusters = truth.clusters
    count, dimensions = clusters.means.shape
    standard = np.random.RandomState(0).standard_normal((2000 // count, dimensions))
    standard[::4] *= 3
    points = np.vstack([clusters.place(index, standard) for index in range(count)])
    return points, np.repeat(clusters.owners, len(standard))


def _check_order(foreign: Foreign, truth: Problem, owners: Integers, decisions: Integers) -> None:
    """Refuse to match labels by position if the decisions show that they stand in another order.

    scikit-learn sorts them, so a model of `y == "ill"` has the well first, whatever the truth's order.
    """
    from scipy.optimize import linear_sum_assignment

    count = len(truth.classes)
    shares = np.zeros((count, count + 1))  # the last column is for no decision
    np.add.at(shares, (owners, decisions), 1 / np.bincount(owners)[owners])
    # A model that seldom decides a rare class shows its order only when the classes have their priors.
    for weights in (equal_priors(count), truth.priors):
        rightly = weights[:, None] * shares[:, :count]
        _, best = linear_sum_assignment(rightly, maximize=True)
        gains = rightly[range(count), best] - rightly.diagonal()
        if gains.sum() > _CLEARLY_BETTER:
            own = int(gains.argmax())
            raise InputError(
                f"{foreign.name}'s labels, {quoted(foreign.labels)}, can't be matched in order with this "
                f"problem's, {quoted(truth.classes)}: its “{foreign.labels[best[own]]}” looks like "
                f"“{truth.classes[own]}”. Give both the same labels."
            )
