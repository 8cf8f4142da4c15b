"""The model on all the chosen variables, of which the picture may show only a part."""

from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.saved_model import Conditions, SavedModel, model_in
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.sample import Sample, Tabled
from discrim_core.app.study.study import Study
from discrim_core.app.study.trial import Split, Test, TestFile
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.model.variables import Variables


class FullStudy(Study):
    """The real fit to the table, whatever has been dragged. Stated classes give their sample's fit."""

    def __init__(self, whole: Study) -> None:
        super().__init__(whole.scenario, whole.files, whole.effort)
        self.dataset = whole.dataset
        self.is_reported = False  # whether it is the Report page's, which selects and tunes
        self.stopped = False  # whether the user has stopped the report's long work
        self._whole = whole

    @cached_property
    def truth(self) -> Problem:
        scenario = self.scenario
        pictured = scenario.problem
        if isinstance(self.dataset, Dataset):
            fit = self.effort.now(_named_fit, self.dataset, tuple(scenario.names))
            return fit.reweighted(pictured.priors, pictured.costs)
        return self._simulated.fit(pictured)

    @cached_property
    def estimate(self) -> Problem:
        return self.truth

    @cached_property
    def sample(self) -> Sample | Missing:
        if isinstance(self.dataset, Dataset):
            return Tabled(self.dataset, self.dataset.selection.variables)
        return self._whole.sample

    @cached_property
    def test(self) -> Test | Missing | None:
        """What the rules are tested on, or None if the scenario asks for no test."""
        testing = self.scenario.testing
        if testing.kind == "split":
            return Split(testing.percent, testing.seed)
        if testing.file is None or not isinstance(self.dataset, Dataset):
            return None
        try:
            return TestFile(self.dataset, self.files.table(testing.file))
        except InputError as reason:
            return Missing(str(reason))


class ModelStudy(FullStudy):
    """The same from a scenario file that holds the model, where the rows can't be had."""

    def __init__(self, whole: Study, saved: SavedModel) -> None:
        super().__init__(whole)
        self.saved = saved

    @cached_property
    def truth(self) -> Problem:
        scenario = self.scenario
        variables = self.saved.source.variables
        return Problem(
            self.saved.means,
            self.saved.covariances,
            scenario.problem.priors,
            scenario.problem.costs,
            classes=scenario.names,
            sizes=scenario.sizes,
            variables=Variables(len(variables), variables),
        )

    @property
    def is_as_saved(self) -> bool:
        """Whether the saved summary still holds."""
        return Conditions.of(self.scenario) == self.saved.conditions


def reported_study(whole: Study) -> FullStudy | Missing:
    """`full_study`, or the saved model where that has no rows."""
    found = full_study(whole)
    source = whole.scenario.source
    file = whole.scenario.analysis.model_file
    try:
        if isinstance(found, Missing) and source and file and whole.files.has(file):
            saved = whole.effort.now(model_in, whole.files.contents(file))
            found = ModelStudy(whole, saved) if saved.is_of(source) else found
        if isinstance(found, FullStudy):
            found.is_reported = True
            found.truth  # noqa: B018 (a simulated sample may be too small to fit)
    except InputError as reason:
        return Missing(str(reason))
    return found


def full_study(whole: Study) -> FullStudy | Missing:
    return whole.dataset if isinstance(whole.dataset, Missing) else FullStudy(whole)


def _named_fit(dataset: Dataset, names: tuple[str, ...]) -> Problem:
    fit = dataset.problem
    return Problem(
        fit.means, fit.covariances, classes=names, sizes=fit.sizes, variables=fit.population.variables
    )
