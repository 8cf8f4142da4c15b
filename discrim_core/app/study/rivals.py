"""Fitting logistic regression and nearest neighbours to a study's rows."""

from collections.abc import Hashable
from dataclasses import dataclass

from discrim_core.app.study.absent import Missing, Pending
from discrim_core.app.study.effort import Effort
from discrim_core.app.study.keys import key_of
from discrim_core.app.study.sample import Sample
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.rivals.fitting import built_for, fit_rival
from discrim_core.rivals.neighbours import Neighbours

NEEDS_ROWS = {
    "logistic": "Logistic regression is fitted to the table's rows, which aren't here.",
    "neighbours": "Nearest neighbours need the table's rows, which aren't here.",
}


@dataclass(frozen=True, eq=False)
class Rival:
    """A fit, or why there is none. A preview has learned only from the rows that are drawn."""

    fit: Classifier | Missing
    is_preview: bool = False

    def built_for(self, basis: Problem, k: int) -> Classifier:
        """The fit with the priors and costs of `basis`, and with `k` if it takes one."""
        fit = self.fit
        if isinstance(fit, Missing):
            raise InputError(fit.reason)
        return built_for(fit.with_k(k) if isinstance(fit, Neighbours) else fit, basis)


def timely_rival(effort: Effort, name: str, sample: Sample | Missing, named: Problem, slow: bool) -> Rival:
    """Fitted to all the rows, or a preview if that is `slow` and this pass has no time for it."""
    if isinstance(sample, Missing):
        return Rival(Missing(NEEDS_ROWS[name]))
    wanted = RivalFit(name, sample, named)
    fit = effort.later(fitted_rival, wanted, True, slow=slow)
    if isinstance(fit, Pending):
        return Rival(effort.now(fitted_rival, wanted, False), is_preview=True)
    return Rival(fit)


@dataclass(frozen=True, eq=False)
class RivalFit:
    """What to fit. `named` gives only the names of the classes and variables."""

    name: str
    sample: Sample
    named: Problem


@key_of.register
def _rival_fit(wanted: RivalFit) -> Hashable:
    """So the fit lasts through any change of priors, costs or k, and through a "what if"."""
    named = wanted.named
    return wanted.name, key_of(wanted.sample), tuple(named.classes), named.population.variables.names


def fitted_rival(wanted: RivalFit, whole: bool) -> Classifier | Missing:
    """Fitted to all the rows, or only to those that are drawn. Its priors, costs and k are yet to be set."""
    rows = wanted.sample.rows if whole else wanted.sample.drawn
    try:
        return fit_rival(wanted.name, wanted.named, rows.points, rows.codes)
    except InputError as reason:
        return Missing(str(reason))
