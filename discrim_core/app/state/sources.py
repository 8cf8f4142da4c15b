"""The parts of a scenario that name files. None of them holds a row."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from discrim_core.app.state.frozen import Coordinate, Frozen, Name
from discrim_core.app.state.groups import Group
from discrim_core.base.limits import MAX_CLASSES, MAX_ROWS, MAX_VARIABLES

if TYPE_CHECKING:
    from discrim_core.tables.preparing import Recipe, Step

MOST_FILTERS = 40
MOST_LEFT_OUT = 500  # rows

Digest = Annotated[str, Field(max_length=64)]
Role = Literal["table", "test", "cases"]  # what a file is used for
Function = Literal["log", "sqrt", "reciprocal", "categories"]
Comparison = Literal["==", "!=", "<", "<=", ">", ">="]
Condition = tuple[Name, Comparison, Coordinate | Name | None]  # with no value yet, it keeps every row
RowNumber = Annotated[int, Field(ge=1, le=MAX_ROWS)]


class ReadChoices(Frozen):
    """The guesses about a file that are settled, so that it can be read the same way again."""

    sheet: Name | None = None
    encoding: Name | None = None
    separator: Name | None = None
    decimal: Name | None = None
    thousands: Annotated[str, Field(max_length=1)] | None = None
    skip_rows: int | None = None
    header: bool | None = None
    keep_marks: Annotated[tuple[Name, ...], Field(max_length=50)] = ()


class TableFile(Frozen):
    """Where a table comes from, and how it is read."""

    name: Name
    digest: Digest | None = None  # of the file's contents; None for a shipped example
    part: Role | None = None  # set where the file is a link or scenario file that carries this table
    read_as: ReadChoices = ReadChoices()


class Preparation(Frozen):
    """The steps that prepare a table. Columns go by the names that the file gives them."""

    names: Annotated[tuple[tuple[Name, Name], ...], Field(max_length=2 * MAX_VARIABLES)] = ()
    functions: Annotated[tuple[tuple[Name, Function], ...], Field(max_length=2 * MAX_VARIABLES)] = ()
    filters: Annotated[tuple[Condition, ...], Field(max_length=MOST_FILTERS)] = ()
    # The columns whose filters don't apply to test files and new cases.
    training_only: Annotated[tuple[Name, ...], Field(max_length=MOST_FILTERS)] = ()
    left_out: Annotated[tuple[RowNumber, ...], Field(max_length=MOST_LEFT_OUT)] = ()

    def name_of(self, column: str) -> str:
        return dict(self.names).get(column, column)

    @property
    def conditions(self) -> list[tuple[str, str, float | str]]:
        """The filters that have been given a value."""
        return [(column, how, value) for column, how, value in self.filters if value is not None]


class TableChoice(TableFile):
    """A table and the columns chosen from it, which may not yet be fit to use."""

    class_column: Name | None = None
    variables: Annotated[tuple[Name, ...], Field(max_length=MAX_VARIABLES)] = ()
    merge_case: bool = False
    preparation: Preparation = Preparation()

    @property
    def chosen_columns(self) -> tuple[str, ...]:
        """Those that the variables are made from, as the file names them."""
        return self.variables

    @property
    def steps(self) -> "tuple[Step, ...]":
        """Those that bear on the fit. A column keeps its name and function while it isn't chosen."""
        from discrim_core.tables import Keep, LeaveOut, Rename, Transform  # they bring in pandas

        preparation = self.preparation
        used = {*self.chosen_columns, self.class_column, *(column for column, _, _ in preparation.conditions)}
        return (
            *(Rename(column, name) for column, name in preparation.names if column in used),
            *(
                Transform(column, how)
                for column, how in preparation.functions
                if column in self.chosen_columns
            ),
            *(
                Keep(column, how, value, column in preparation.training_only and column != self.class_column)
                for column, how, value in preparation.conditions
            ),
            *([LeaveOut(preparation.left_out)] if preparation.left_out else []),
        )


class Source(TableChoice):
    """The table that the classes were fitted to. Its `variables` are named as the fit has them."""

    class_column: Name
    variables: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_VARIABLES)]
    columns: Annotated[tuple[Name, ...], Field(max_length=MAX_VARIABLES)] = ()  # empty: the variables
    levels: Annotated[tuple[tuple[Name, tuple[str, ...]], ...], Field(max_length=MAX_VARIABLES)] = ()
    labels: Annotated[tuple[Name, ...], Field(max_length=MAX_CLASSES)]
    projected: bool = False  # the picture's variables are Fisher's discriminants, not columns
    original: Annotated[tuple[Group, ...], Field(max_length=MAX_CLASSES)] | None = None  # set in a "what if"

    @property
    def chosen_columns(self) -> tuple[str, ...]:
        return self.columns or self.variables

    @property
    def choice(self) -> TableChoice:
        fields = {field: getattr(self, field) for field in TableChoice.model_fields}
        return TableChoice.parse(fields | {"variables": self.chosen_columns})

    @property
    def recipe(self) -> "Recipe":
        """How new cases become the variables, for when the table's rows aren't at hand."""
        from discrim_core.tables import Recipe

        return Recipe(self.class_column, self.chosen_columns, self.labels, self.steps, dict(self.levels))


class Attempt(Frozen):
    """A file that can't be used as it stands. What it is to replace stays in use meanwhile."""

    role: Role
    choice: TableChoice
