"""What the report has to work out: each rule's recipe, and the folds that validate them."""

from dataclasses import dataclass

import numpy as np

from discrim_core.app.state.analysis import Analysis, RuleChoice
from discrim_core.app.state.summary import Kind, Likeness
from discrim_core.app.study.full import FullStudy
from discrim_core.app.study.grouping import Groups, chosen_column, find_groups
from discrim_core.app.study.sample import Simulated, Tabled
from discrim_core.base.cached import cached_property
from discrim_core.model.problem import Problem
from discrim_core.model.registry import RULES
from discrim_core.samples.folds import Folds, make_folds
from discrim_core.samples.recipes import Recipe
from discrim_core.samples.stepwise import Thresholds
from discrim_core.samples.workload import affordable


@dataclass(frozen=True, eq=False)
class Design:
    """The key of all the report's long work."""

    truth: Problem
    basis: Problem
    choice: RuleChoice
    settings: Analysis
    sample: Simulated | Tabled

    @classmethod
    def of(cls, study: FullStudy) -> "Design":
        """It leaves out the settings that change no estimate."""
        assert isinstance(study.sample, Simulated | Tabled)
        choice = study.scenario.rule.of_every_rule
        settings = study.scenario.analysis.changed({"rule": None, "screened": (), "model_file": None})
        return cls(study.truth, study.basis, choice, settings, study.sample)

    @property
    def thresholds(self) -> Thresholds | None:
        settings = self.settings
        return Thresholds(settings.f_to_enter, settings.f_to_remove) if settings.stepwise else None

    @property
    def has_cutoff(self) -> bool:
        """Whether the rules are built for other priors or costs than the true ones."""
        same_priors = np.allclose(self.basis.priors, self.truth.priors, rtol=1e-9, atol=0)
        return not (same_priors and np.array_equal(self.basis.costs, self.truth.costs))

    @cached_property
    def recipes(self) -> dict[str, Recipe]:
        count, dimensions = self.truth.means.shape
        recipes = {}
        for name in (*RULES, *self.choice.rivals):
            options = self.choice.options(name, self.basis)
            tuned = self.settings.tune and (name != "fisher" or min(count - 1, dimensions) > 1)
            if tuned:
                options = {option: value for option, value in options.items() if option == "weighted"}
            recipes[name] = Recipe.of(name, tuned, self.thresholds, **options)
        return recipes


@dataclass(frozen=True, eq=False)
class Layout:
    """How the rows are divided."""

    folds: dict[Kind, Folds]
    groups: Groups | None
    likeness: Likeness


def lay_out(design: Design) -> Layout:
    settings = design.settings
    sample = design.sample
    groups = None
    likeness = Likeness()
    if isinstance(sample, Tabled):
        groups, likeness = find_groups(sample.dataset, chosen_column(sample.dataset, settings))
    if not (settings.grouped and groups and groups.count > 1):
        groups = None

    def folds_of(groups: Groups | None) -> Folds:
        count = settings.folds if settings.validation == "folds" else None
        folds = make_folds(sample.rows.codes, count, settings.seed, groups and groups.of_row)
        return affordable(design.truth, sample.rows, design.recipes.values(), folds)

    plain = folds_of(None)
    folds: dict[Kind, Folds] = {"leave-one-out" if plain.one_row_each else "folds": plain}
    if groups:
        folds["groups"] = folds_of(groups)
    return Layout(folds, groups, likeness)
