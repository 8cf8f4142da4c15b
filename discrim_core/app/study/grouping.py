"""Which rows belong together, and so are left out together."""

from collections.abc import Iterator
from dataclasses import dataclass

from discrim_core.app.state.analysis import Analysis
from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.summary import Likeness
from discrim_core.app.study.study import Study
from discrim_core.base.arrays import Integers
from discrim_core.base.limits import MAX_NAME
from discrim_core.base.pausing import checkpoint
from discrim_core.samples.folds import group_codes, joined
from discrim_core.samples.grouping import Grouping, is_laid_out_as_groups, likely_groups
from discrim_core.samples.repeats import find_repeats
from discrim_core.samples.rows import Rows
from discrim_core.samples.stepwise import narrowed

_GLANCED_AT = 100  # rows, which show most measurements to have fractions


@dataclass(frozen=True, eq=False)
class Groups:
    of_row: Integers
    column: str | None  # that names them, as the file calls it
    with_repeats: bool  # whether rows that repeat are in one group

    @property
    def count(self) -> int:
        return int(self.of_row.max()) + 1


def _among_variables(dataset: Dataset) -> Iterator[Grouping]:
    """A subject's number passes for a measurement. Each is judged by the other variables."""
    recipe = dataset.selection.recipe
    rows = dataset.rows
    variables = recipe.variables
    for name in recipe.columns:
        checkpoint()
        head = dataset.frame[name].iloc[:_GLANCED_AT].dropna()
        if head.dtype.kind == "f" and (head % 1).any():
            continue
        column = dataset.column(name)
        own = recipe.variables_of(name)
        rest = tuple(place for place in dataset.problem.population.used if variables[place] not in own)
        if rest and is_laid_out_as_groups(column, rows.codes):
            others = Rows(rows.points[:, rest], rows.codes)
            yield from likely_groups(column.to_frame(), narrowed(dataset.problem, rest), others)


def likely_column(dataset: Dataset) -> str | None:
    """The column that most seems to name subjects or sites. An unused one comes before a variable."""
    nameable = [name for name in dataset.other_columns if len(name) <= MAX_NAME]
    others = dataset.frame[nameable].iloc[dataset.selection.rows - 1]
    found = likely_groups(others, dataset.problem, dataset.rows)
    found = found or sorted(_among_variables(dataset), key=lambda grouping: -grouping.likeness)
    return found[0].name if found else None


def chosen_column(dataset: Dataset, settings: Analysis) -> str | None:
    usable = settings.group in dataset.frame.columns and settings.group != dataset.class_column
    return settings.group if usable else None


def telling_columns(study: Study) -> list[str]:
    """Those that have to travel with the rows, if their recipient is to get the same verdict."""
    dataset = study.dataset
    if not isinstance(dataset, Dataset):
        return []
    found = (chosen_column(dataset, study.scenario.analysis), study.effort.now(likely_column, dataset))
    return list(dict.fromkeys(filter(None, found)))


def find_groups(dataset: Dataset, column: str | None) -> tuple[Groups | None, Likeness]:
    """By `column`, or else by the likeliest one, and by repeats."""
    likely = likely_column(dataset)
    column = column or likely
    repeats = find_repeats(dataset.rows)
    likeness = Likeness(column=likely)
    if repeats:
        likeness = Likeness(column=likely, repeats=repeats.count, repeated_columns=repeats.columns)
    if column is None:
        return (Groups(repeats.groups, None, True) if repeats else None), likeness
    named = Groups(group_codes(dataset.column(column), len(dataset.rows.codes)), column, False)
    if repeats:
        both = Groups(joined(named.of_row, repeats.groups), column, True)
        if 2 * both.count > named.count:  # repeats across groups can chain them all into a few
            return both, likeness
    return named, likeness
