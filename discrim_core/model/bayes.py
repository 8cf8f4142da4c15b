"""The Bayes rule of classes that aren't Gaussian, which decides by their true densities."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, centred_columns, read_only, row_blocks
from discrim_core.base.cached import cached_property
from discrim_core.model.choice import Choice
from discrim_core.model.classifier import Classifier
from discrim_core.model.clusters import Clusters
from discrim_core.model.population import Population
from discrim_core.model.rule import Rule

_MOST_NARROWING = 100.0  # as a log; a class with more has no region


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BayesRule(Classifier):
    """The best rule for these `clusters`, which are in the rule's coordinates. `bayes_rule` makes one."""

    clusters: Clusters

    def score_blocks(self, points: Floats) -> Iterator[tuple[slice, Floats]]:
        for block in row_blocks(len(points), self.clusters.means.size):
            coordinates = self.projection.T @ centred_columns(points[block], self.centre)
            yield block, self.clusters.log_densities(coordinates)

    def with_costs(self, costs: Floats) -> "BayesRule":
        return _most_exact(replace(_recast(self, BayesRule), costs=costs))

    @property
    def learned(self) -> tuple[Any, ...]:
        return (self.clusters,)

    @property
    def landmarks(self) -> Floats:
        return self.clusters.means

    @cached_property
    def class_choice(self) -> Choice:
        return Choice.of(self.priors, self.costs).tilted(self.tilts)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _WithGaussianScores(BayesRule, Rule):
    """A Bayes rule whose regions and risks come from the kernels, like those of any `Rule`.

    Its `means`, `whiteners`, `quadrics` and `choice` have a row for each cluster.
    """

    means: Floats = field(init=False)
    whiteners: Floats = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(means=self.clusters.means, whiteners=self._whiteners())

    def _whiteners(self) -> Floats:
        return self.clusters.whiteners


class MixtureRule(_WithGaussianScores):
    """For Gaussian clusters. Each counts as a class, with its own class's row of costs."""

    @cached_property
    def choice(self) -> Choice:
        owners = self.clusters.owners
        tilts = None if self.tilts is None else self.tilts[owners]
        weights = self.priors[owners] * self.clusters.weights
        return Choice.of(weights, self.costs[owners], self._twins(tilts)).tilted(tilts)


class StudentRule(_WithGaussianScores):
    """For t classes with one ν, where the largest weighted density wins.

    The largest wᵢ(ν − 2 + dᵢ²)^−(ν+p)/2 has the least cᵢ(ν − 2 + dᵢ²), where cᵢ = wᵢ^−2/(ν+p). So the
    boundaries are those of Gaussians whose precisions are cᵢ times the true ones.
    """

    @cached_property
    def _narrowings(self) -> Floats:
        """(g,), ln cᵢ, scaled so that the least is 0."""
        count, dimensions = self.clusters.means.shape
        choice = self.class_choice
        heights = choice.offsets + self.clusters.log_scales[choice.classes]
        logs = np.zeros(count)
        logs[choice.classes] = 2 * (heights.max() - heights) / (self.clusters.df[0] + dimensions)
        return np.minimum(logs, _MOST_NARROWING)

    def _whiteners(self) -> Floats:
        return read_only(self.clusters.whiteners * np.exp(self._narrowings / 2)[:, None, None])

    @cached_property
    def choice(self) -> Choice:
        constants = -0.5 * (self.clusters.df[0] - 2) * np.expm1(self._narrowings)
        kept = self.class_choice.classes
        if (twins := self._twins(constants)) is not None:
            _, first_of_each_set = np.unique(twins[kept], return_index=True)
            kept = kept[np.sort(first_of_each_set)]
        decisions = self.class_choice.decisions[np.isin(self.class_choice.classes, kept)]
        return Choice(kept, (constants - self.log_scales)[kept], self.class_choice.costs, decisions)


def bayes_rule(population: Population, priors: Floats, costs: Floats, tilts: Floats | None) -> BayesRule:
    """The rule for these classes, `priors` (g,) and `costs` (g, m). See `Classifier` for `tilts`."""
    projection = read_only(np.diag(population.pooled.diagonal() ** -0.5))
    rule = BayesRule(
        name="bayes",
        classes=population.classes,
        variables=population.variables,
        centre=population.centre,
        projection=projection,
        priors=priors,
        costs=costs,
        labelled=population.class_names is not None,
        tilts=tilts,
        clusters=population.clusters.projected(projection, population.centre),
    )
    return _most_exact(rule)


def _most_exact(rule: BayesRule) -> BayesRule:
    """The same rule, with Gaussian scores if any decide just as it does."""
    clusters = rule.clusters
    if not clusters.heavy:
        return _recast(rule, MixtureRule)
    if (clusters.df == clusters.df[0]).all() and not (clusters.split or rule.class_choice.general):
        return _recast(rule, StudentRule)
    return rule


def _recast(rule: BayesRule, kind: type[BayesRule]) -> BayesRule:
    return kind(**{entry.name: getattr(rule, entry.name) for entry in fields(BayesRule)})
