"""A lesson, as a server's file, a link and the editor all hold it. The keys are in docs/extending.md."""

from typing import Annotated, Any, Literal

from pydantic import Field

from discrim_core.app.state.frozen import Frozen
from discrim_core.app.state.teaching import MAX_TITLE
from discrim_core.app.state.view import Control
from discrim_core.base.errors import InputError

Figure = Literal["regions", "means", "projection", "score", "priors", "fisher", "tradeoffs", "sampling"]
StepControl = Control | Literal["angle", "page", "k", "points"]
Kind = Literal["choice", "number", "task"]
Kept = Literal["classes", "priors", "costs"]
Changes = dict[str, Any]

# These bind a lesson that a visitor brings or writes. A server's own are its administrator's affair.
MAX_STEPS = 40
MAX_CHOICES = 8
MAX_CHOICE = 200  # characters
LONGEST = {
    "title": MAX_TITLE,
    "summary": 300,
    "text": 2000,
    "formula": 1000,
    "question": 500,
    "because": 1000,
    "about": 40,
}


class Step(Frozen):
    title: str = ""
    text: str = ""
    formula: str = ""
    figure: Figure = "regions"
    controls: Annotated[tuple[StepControl, ...], Field(max_length=16)] = ()
    question: str = ""
    kind: Kind = "choice"
    choices: tuple[str, ...] = ()
    answer: int = 1  # counting from 1
    about: str = "error"  # the live number that a typed answer, or a task, is checked against
    tolerance: Annotated[float, Field(ge=0)] = 0.01
    under: float | None = None
    over: float | None = None
    keep: Annotated[tuple[Kept, ...], Field(max_length=3)] = ()  # what a task's solver may not change
    hide: bool = False  # the picture's numbers wait for the answer
    because: str = ""
    set: Changes = Field(default_factory=dict)
    then: Changes = Field(default_factory=dict)

    @property
    def asks(self) -> bool:
        return bool(self.question.strip())

    @property
    def has_answer_to_show(self) -> bool:
        return self.kind != "task" or bool(self.then)

    def is_met_by(self, value: float) -> bool:
        """Whether a task is done."""
        return (self.under is None or value < self.under) and (self.over is None or value > self.over)


class Lesson(Frozen):
    title: str = ""
    summary: str = ""
    steps: Annotated[tuple[Step, ...], Field(min_length=1)]

    @property
    def heading(self) -> str:
        return self.title.strip() or "Untitled lesson"

    def heading_of(self, step: int) -> str:
        return self.steps[step].title.strip() or f"Step {step + 1}"

    def check_size(self) -> None:
        if len(self.steps) > MAX_STEPS:
            raise InputError(f"A lesson can have up to {MAX_STEPS} steps. Make it into two.")
        for part in (self, *self.steps):
            for name, most in LONGEST.items():
                if len(getattr(part, name, "")) > most:
                    raise InputError(f"A lesson's “{name}” can have up to {most:,} characters.")
        for step in self.steps:
            if len(step.choices) > MAX_CHOICES or any(len(choice) > MAX_CHOICE for choice in step.choices):
                raise InputError(
                    f"A question can have {MAX_CHOICES} choices, of {MAX_CHOICE} characters each."
                )
