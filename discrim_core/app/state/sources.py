"""The parts of a scenario that name files. None of them holds a row."""

from typing import Annotated, Literal

from pydantic import Field

from discrim_core.app.state.frozen import Frozen, Name
from discrim_core.app.state.groups import Group
from discrim_core.base.limits import MAX_CLASSES, MAX_VARIABLES

Digest = Annotated[str, Field(max_length=64)]
Role = Literal["table", "test", "cases"]  # what a file is used for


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


class TableChoice(TableFile):
    """A table and the columns chosen from it, which may not yet be fit to use."""

    class_column: Name | None = None
    variables: Annotated[tuple[Name, ...], Field(max_length=MAX_VARIABLES)] = ()
    merge_case: bool = False


class Source(TableChoice):
    """The table that the classes were fitted to."""

    class_column: Name
    variables: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_VARIABLES)]
    labels: Annotated[tuple[Name, ...], Field(max_length=MAX_CLASSES)]
    projected: bool = False  # the picture's variables are Fisher's discriminants, not columns
    original: Annotated[tuple[Group, ...], Field(max_length=MAX_CLASSES)] | None = None  # set in a "what if"

    @property
    def choice(self) -> TableChoice:
        return TableChoice(**{field: getattr(self, field) for field in TableChoice.model_fields})


class Attempt(Frozen):
    """A file that can't be used as it stands. What it is to replace stays in use meanwhile."""

    role: Role
    choice: TableChoice
