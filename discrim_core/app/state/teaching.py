"""The parts of a scenario that a teacher adds: a note on a link, and the place in a lesson."""

from typing import Annotated, Literal

from pydantic import Field

from discrim_core.app.state.frozen import Frozen, Name

MAX_TITLE = 120  # characters
MAX_NOTE = 600
MAX_PACKED = 30_000  # a request has room for a lesson in play and a draft, each of this length
WITHHELD = "withheld"  # the digest of a table whose rows a lesson leaves behind

Packed = Annotated[str, Field(max_length=MAX_PACKED)]  # a whole lesson, as views/lessons/saving.py packs it
StepIndex = Annotated[int, Field(ge=0, le=101)]
Mark = Literal["right", "wrong", "shown"]


class Note(Frozen):
    """An author's words about a scenario."""

    title: Annotated[str, Field(max_length=MAX_TITLE)] = ""
    text: Annotated[str, Field(max_length=MAX_NOTE)] = ""
    written_for: int = 0  # the scenario's fingerprint at the time


class Progress(Frozen):
    """Which lesson is open, at which step, and how its questions have gone."""

    key: Name
    packed: Packed = ""  # empty for one of the server's own lessons
    private: bool = False  # a step was made from an upload
    mode: Literal["playing", "editing", "previewing"] = "playing"
    step: StepIndex = 0  # one past the last is the summary
    guess: Annotated[int, Field(ge=-1, le=10)] | None = None  # once answered, the choice; −1 if only shown
    given: float | None = None  # the number that was typed
    found: float | None = None  # the live number, when an answer was checked against it
    marks: Annotated[tuple[tuple[StepIndex, Mark], ...], Field(max_length=101)] = ()
    opened_as: int | None = None  # the fingerprint of the step's own scenario
