"""A classification problem: classes, priors and costs."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

from numpy.typing import ArrayLike

from discrim_core.base.arrays import Floats, read_only
from discrim_core.model.bayes import BayesRule
from discrim_core.model.building import build_rule
from discrim_core.model.classifier import Classifier
from discrim_core.model.clusters import Clusters, checked_clusters
from discrim_core.model.population import Population
from discrim_core.model.printing import Printable, Summary, problem_summary
from discrim_core.model.rule import Rule
from discrim_core.model.variables import Variables
from discrim_core.model.weights import (
    checked_costs,
    checked_priors,
    checked_tilts,
    zero_one_costs,
)
from discrim_core.risk import Risk, assess, check_tolerance


class Problem(Printable):
    """Classes, how common each is, and what each decision costs.

    The classes are Gaussian unless `df` is given, or `mixture` makes them. A problem never changes, and
    its arrays are read-only.

    Parameters
    ----------
    means : array-like of shape (g, p)
    covariances : array-like of shape (g, p, p)
        Each positive definite, or at least semidefinite if `sizes` are given.
    priors : array-like of shape (g,), dict or Series, optional
        Rescaled to sum to 1. By default equal, or in proportion to `sizes`.
    costs : array-like of shape (g, m), dict of dicts or DataFrame, optional
        Rows are true classes and columns are decisions. A column after the g-th is an extra decision,
        such as "don't decide". By default every mistake costs 1.
    df : float, array-like of shape (g,), dict or Series, optional
        Degrees of freedom ν > 2, which make a class a Student t with the same mean and covariance.
        None or infinity leaves a class Gaussian, as does leaving it out of a dict.
    classes : sequence of length g, optional
        The labels, by default 0 to g − 1. Labelled priors, costs and sizes are matched to them.
    sizes : array-like of shape (g,), dict or Series, optional
        The rows in each class, if the means and covariances are estimates.
    variables : sequence of length p, or Variables, optional
        The variables' names, by which a DataFrame's columns are matched.
    clusters : Clusters, optional
        The shapes of classes whose overall moments are `means` and `covariances`, for a problem that is
        derived from another's `clusters`. To state clusters, use `mixture`.

    Attributes
    ----------
    population : Population
        The classes without priors or costs, and what is derived from them.

    Raises
    ------
    InputError
        Naming the class or entry at fault.
    """

    def __init__(
        self,
        means: ArrayLike,
        covariances: ArrayLike,
        priors: Any = None,
        costs: Any = None,
        df: Any = None,
        *,
        classes: Sequence[Any] | None = None,
        sizes: Any = None,
        variables: Variables | Sequence[Any] | None = None,
        clusters: Clusters | None = None,
    ) -> None:
        population = Population(means, covariances, classes, sizes, variables, df, clusters)
        self.population = population
        self.tilts: Floats | None = None
        self._priors = population.weights if priors is None else checked_priors(priors, population)
        self._costs = zero_one_costs(len(self.means)) if costs is None else checked_costs(costs, population)

    @classmethod
    def mixture(
        cls,
        classes: Mapping[Any, Sequence[tuple[float, ArrayLike, ArrayLike]]],
        priors: Any = None,
        costs: Any = None,
        df: Any = None,
        *,
        variables: Variables | Sequence[Any] | None = None,
    ) -> "Problem":
        """Classes that are each a weighted sum of clusters.

        Parameters
        ----------
        classes : dict
            For each label, a list of clusters (weight, mean (p,), covariance (p, p)), up to 30 in all.
            A class's weights are rescaled to sum to 1, and a cluster of weight 0 is left out.
        priors, costs, df, variables : optional
            As for `Problem`. A class's `df` holds for each of its clusters.

        Returns
        -------
        Problem
            Its `means` and `covariances` are each class's overall ones.
        """
        clusters = checked_clusters(classes)
        means, covariances = clusters.moments()
        return cls(
            means,
            covariances,
            priors,
            costs,
            df,
            classes=list(classes),
            variables=variables,
            clusters=clusters,
        )

    @classmethod
    def fit(cls, X: Any, y: Any, priors: Any = None, costs: Any = None) -> "Problem":
        """Estimate the classes from rows.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n, p)
            A text column with two values is coded 0 and 1, in sorted order.
        y : array-like of shape (n,)
            Each row's label. The classes are the sorted labels.
        priors, costs : optional
            As for `Problem`. The priors default to the sample proportions.

        Returns
        -------
        Problem
            Its covariances divide by nᵢ − 1. With more variables than the rows support, only the
            "regularised", "naive" and "spherical" rules can be built.
        """
        from discrim_core.model.fitting import fit_rows

        problem, _points, _codes = fit_rows(X, y, priors, costs)
        return problem

    @classmethod
    def from_link(cls, link: str) -> "Problem":
        """The problem in a link that the app or `link` made.

        Parameters
        ----------
        link : str

        Returns
        -------
        Problem
            Its labels are text, except the default 0 to g − 1.
        """
        from discrim_core.app.state.problems import problem_in

        return problem_in(link)

    @property
    def means(self) -> Floats:
        """The class means, (g, p)."""
        return self.population.means

    @property
    def covariances(self) -> Floats:
        """The class covariances, (g, p, p)."""
        return self.population.covariances

    @property
    def gaussian(self) -> bool:
        """Whether every class is one Gaussian."""
        return self.population.gaussian

    @property
    def df(self) -> Floats:
        """Each class's degrees of freedom, (g,), which are infinite unless it has heavy tails."""
        return read_only(self.clusters.df[self.clusters.firsts])

    @property
    def clusters(self) -> Clusters:
        """The clusters of all the classes. A class that was given none is one."""
        return self.population.clusters

    @property
    def priors(self) -> Floats:
        """The probability of each class, (g,)."""
        return self._priors

    @property
    def costs(self) -> Floats:
        """The cost of each decision, (g, m), with true classes in rows."""
        return self._costs

    @property
    def classes(self) -> list[Any]:
        """The labels, in the order of every array's rows, as a new list."""
        return self.population.classes

    @property
    def sizes(self) -> Floats | None:
        """The rows in each class, (g,), or None for stated classes."""
        return self.population.sizes

    @property
    def left_out(self) -> list[int]:
        """The columns, from 0, that add nothing: constants, and combinations of earlier ones."""
        return self.population.left_out

    def reweighted(self, priors: Any = None, costs: Any = None, tilts: Any = None) -> "Problem":
        """The same classes with other priors or costs, without refitting.

        Parameters
        ----------
        priors, costs : optional
            As for `Problem`. Whichever is left out stays as it is.
        tilts : array-like of shape (g,), optional
            Added to each class's log prior in the decisions of its rules, for a threshold so extreme that
            no floating-point prior gives it. Errors and posteriors don't use them. New priors clear them.

        Returns
        -------
        Problem
        """
        other = copy.copy(self)
        if priors is not None:
            other._priors = checked_priors(priors, self.population)
            other.tilts = None
        if tilts is not None:
            other.tilts = checked_tilts(tilts, self.population)
        if costs is not None:
            other._costs = checked_costs(costs, self.population)
        return other

    @overload
    def rule(
        self, name: Literal["bayes"], priors: Any = None, costs: Any = None, **options: Any
    ) -> Classifier: ...

    @overload
    def rule(self, name: str, priors: Any = None, costs: Any = None, **options: Any) -> Rule: ...

    def rule(self, name: str, priors: Any = None, costs: Any = None, **options: Any) -> Classifier:
        """Build a rule for these classes.

        Parameters
        ----------
        name : {"lda", "qda", "fisher", "spherical", "naive", "regularised", "bayes"}
            "bayes" uses the true densities, and so is QDA for Gaussian classes. The others use each
            class's overall mean and covariance.
        priors, costs : optional
            As for `Problem`, to build the rule for others than this problem's own.
        **options
            For "fisher", `rank` (by default all the discriminants) and `weighted` (by default False,
            which ignores priors and costs). For "regularised", `blend` (λ, 0.5) and `shrink` (γ: 0, or
            a value above 0 where the pooled covariance is singular).

        Returns
        -------
        Rule
            Except that a Bayes rule whose boundaries no Gaussian scores give is only a `Classifier`.

        Raises
        ------
        InputError
            If the classes can't support the rule, as when one is too thin for QDA.
        """
        population = self.population
        tilts = self.tilts if priors is None else None
        priors = self._priors if priors is None else checked_priors(priors, population)
        costs = self._costs if costs is None else checked_costs(costs, population)
        return build_rule(population, name, priors, costs, tilts, options)

    def risk(self, rule: Any, tolerance: float | None = None) -> Risk:
        """How a rule fares when these classes, priors and costs are the truth.

        Parameters
        ----------
        rule : Rule, or any fitted classifier with `predict`
            It may come from another problem. Its classes and variables are matched by name if both have
            the same names, and by position if they share none. Names that partly overlap are refused.
        tolerance : float from 1e-13 to 0.01, optional
            Asks for more or less accuracy than usual.

        Returns
        -------
        Risk
        """
        check_tolerance(tolerance)
        if not isinstance(rule, Classifier):
            from discrim_core.rivals.foreign import as_classifier

            rule = as_classifier(rule, self)
        if not isinstance(rule, Rule | BayesRule):
            from discrim_core.risk.sampled import sampled_risk

            return sampled_risk(self, rule, tolerance)
        return assess(self.population, self._priors, self._costs, rule, tolerance)

    def plot(self, rule: Any = "qda", X: Any = None, y: Any = None) -> Any:
        """Draw the classes and a rule's regions, in one to three variables.

        Parameters
        ----------
        rule : str, Rule, or any fitted classifier with `predict`
        X : array-like or DataFrame of shape (n, p), optional
            Rows to draw as points.
        y : array-like of shape (n,), optional
            Their labels.

        Returns
        -------
        plotly.graph_objects.Figure
        """
        from discrim_core.plot.notebook import figure_of

        return figure_of(self, rule, X, y)

    def link(self, address: str = "http://localhost:8501/") -> str:
        """A link that opens this problem in the app.

        It takes one to three variables, and at most one extra decision, of constant cost. It holds no
        rows, and a fitted problem goes after the `#`, which browsers don't send to servers.

        Parameters
        ----------
        address : str
            Where the app is running, such as "http://localhost:8501".

        Returns
        -------
        str
        """
        from discrim_core.app.state.problems import link_to

        return link_to(self, address)

    def _summary(self) -> Summary:
        return problem_summary(
            self.classes,
            self.population.variables,
            self.means,
            self.sizes,
            self.priors,
            self.costs,
            self.clusters,
        )


def weighted_like(problem: Problem, model: Problem) -> Problem:
    """The classes of `problem`, with all that `model` builds its rules for."""
    return problem.reweighted(model.priors, model.costs, model.tilts)
