"""The boxes in which one step is written."""

import re
from collections.abc import Iterator

from discrim_core.app.state.scenario import LessonPlace
from discrim_core.app.ui.actions import Action, edit
from discrim_core.app.ui.controls import (
    button,
    checkbox,
    entry,
    field,
    flag,
    segmented,
    select,
    titled,
    writing,
)
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import note, section, warning
from discrim_core.app.views.lessons import figures
from discrim_core.app.views.lessons.facts import GROUPS, Facts, offered
from discrim_core.app.views.lessons.form import LONGEST, MAX_CHOICE, MAX_CHOICES, Lesson
from discrim_core.app.views.lessons.formulas import PLACEHOLDER, formula
from discrim_core.app.views.lessons.mending import gaps
from discrim_core.app.views.lessons.questions import PRACTICE, moving
from discrim_core.app.views.lessons.words import faults, prose
from discrim_core.app.views.shared.axes import axes_picker
from discrim_core.app.views.shared.page_parts import PageParts
from discrim_core.app.views.shared.panels import PANELS
from discrim_core.app.views.shared.toolbar import CONTROLS, dimensions_switch, examples_menu
from discrim_core.base.cached import cached_property

_MARKUP = re.compile(r"\*\*\S|\$[^\s\d$][^$\n]*\$|\\[a-zA-Z(]|</[a-z]+>")
_KINDS = {"choice": "A choice", "number": "A number", "task": "A task"}
_EXAMPLES = {
    "choice": "B becomes rare. What happens to its region?",
    "number": "What is the rule's error?",
    "task": "Get the expected cost under 0.2.",
}
_PANELS = {
    "priors": "Priors and costs",
    "classes": "Classes",
    "rule": "Rule",
    "sample": "Sample",
    "point": "Point",
    "view": "Layers",
}


class StepBoxes:
    def __init__(self, frame: Frame, place: LessonPlace, lesson: Lesson) -> None:
        self.frame = frame
        self.place = place
        self.lesson = lesson
        self.step = lesson.steps[place.step]
        self.facts = Facts(frame.study)

    def _edit(self, op: str, **arguments: object) -> Action:
        return edit(op, step=self.place.step, **arguments)

    @cached_property
    def _offered(self) -> list[tuple[str, str, str, bool]]:
        """Each live number's group, name and label, and whether it is a word."""
        return [
            (group, name, label, fact.is_word)
            for group, facts in GROUPS.items()
            for key, fact in facts.items()
            for name, label in offered(self.frame.scenario, key)
        ]

    def _options(self, pattern: str, words_too: bool) -> Child:
        def members(group: str) -> Iterator[Node]:
            for its_group, name, label, is_word in self._offered:
                if its_group == group and (words_too or not is_word):
                    yield h("option", label, value=pattern.format(name))

        return [h("optgroup", members(group), label=group, key=group) for group in GROUPS]

    def _box(self, title: str, part: str, rows: int, hint: str) -> Node:
        """A text area, its menu of live numbers, and how its words read where that isn't plain."""
        text = getattr(self.step, part)
        menu = h(
            "select.inserting",
            h("option", "+ Live number", value=""),
            self._options("[[{}]]", words_too=True),
            aria_label=f"Put a live number in the {title.lower()}",
            on={"inserts": True},
        )
        box = writing(title, text, self._edit("write_step", part=part), LONGEST[part], rows, hint)
        names = list(dict.fromkeys(PLACEHOLDER.findall(text)))
        reading: Child = bool(names) and h("p.reading", prose(text, self.facts.text))
        if part == "formula":
            reading = formula(text, self.facts.text)
        told = faults(self.step)
        lacking = [why for why in dict.fromkeys(map(self.facts.lack, names[:20])) if why and why not in told]
        plain = (
            part != "formula"
            and bool(_MARKUP.search(text))
            and note("This is plain text: ** and $ show as typed. LaTeX goes in the formula.")
        )
        heading = h("div.row", h("span.note", title), menu)
        return field(part, heading, box, plain, reading, map(warning, lacking[:2]))

    def text(self) -> Child:
        naming = self._edit("write_step", part="title")
        title = writing("Step title", self.step.title, naming, LONGEST["title"], hint="What this step shows")
        return (
            titled(f"Title of step {self.place.step + 1}", title),
            self._box("Text", "text", 6, "What should the student notice?"),
            self._box("Formula", "formula", 2, r"Optional LaTeX, one a line: \Phi(-\Delta/2) = [[phi]]"),
            map(warning, faults(self.step)),
        )

    def _choices(self) -> Child:
        step = self.step
        count = min(max(len(step.choices) + 1, 2), MAX_CHOICES)

        def row(place: int, text: str) -> Node:
            number = place + 1
            marking = self._edit("set_step", part="answer", value=number)
            is_right = flag(number == step.answer)
            writing_it = self._edit("write_choice", place=place)
            return h(
                "div.row",
                button("✓", marking, "tick", aria_label=f"Choice {number} is right", aria_pressed=is_right),
                writing(f"Choice {number}", text, writing_it, MAX_CHOICE, hint=f"Choice {number}"),
            )

        rows = (row(*entry) for entry in enumerate([*step.choices, "", ""][:count]))
        return field("choices", h("span.note", "Choices. Tick the right one."), rows), self._hiding()

    def _hiding(self) -> Node:
        hiding = self._edit("set_step", part="hide")
        return checkbox("Hide the picture's numbers until it is answered", self.step.hide, hiding)

    def _about(self, title: str) -> Child:
        about = self.step.about
        is_listed = any(name == about for _, name, _, _ in self._offered)
        menu = h(
            "select",
            not is_listed and h("option", about, value=about),
            self._options("{}", words_too=False),
            aria_label=title,
            value=about,
            on=self._edit("ask_as", kind=self.step.kind),
        )
        lack = self.facts.lack(about)
        now = (
            warning(lack)
            if lack
            else note("In this picture it is ", h("strong", self.facts.text(about)), ".")
        )
        return field("about", titled(title, menu), now)

    def _bound(self, title: str, part: str) -> Node:
        value = getattr(self.step, part)
        return titled(title, entry(title, "" if value is None else value, self._edit("set_bound", part=part)))

    def _number(self) -> Child:
        hidden = note("The picture's numbers are hidden until the student has tried.")
        return self._about("The answer is"), field(
            "tolerance", self._bound("Right within", "tolerance"), hidden
        )

    def _task(self) -> Child:
        kept = (
            checkbox(
                f"The {part}", part in self.step.keep, self._edit("include_in_step", part="keep", item=part)
            )
            for part in ("classes", "priors", "costs")
        )
        return (
            self._about("The goal is to get"),
            field("goal", h("div.columns", self._bound("Under", "under"), self._bound("Over", "over"))),
            titled("The student must leave alone", h("div.columns", kept)),
            titled("Controls for the student", self._given()),
            map(warning, gaps(self.frame.study.effort, self.lesson, self.place.step)),
        )

    def question(self) -> Child:
        step = self.step
        kinds = ((text, self._edit("ask_as", kind=kind), kind == step.kind) for kind, text in _KINDS.items())
        answering = {"choice": self._choices, "number": self._number, "task": self._task}[step.kind]
        forgetting = moving("forget_answers_picture", step=self.place.step)
        return (
            segmented("Kind of question", kinds),
            self._box("Question", "question", 2, f"Optional. For example: {_EXAMPLES[step.kind]}"),
            answering(),
            self._box("Explanation", "because", 3, "Shown once the student has answered"),
            map(warning, faults(step)),
            bool(step.then)
            and note(
                "The picture changes with the answer. ", button("Leave it as it was", forgetting, "link")
            ),
            note(PRACTICE),
        )

    def _given(self) -> Node:
        frame = self.frame
        step = self.step
        offers = CONTROLS | {"point": "A point to classify"}
        if step.figure in figures.BORROWED:
            offers["page"] = f"{figures.FIGURES[step.figure]}'s own controls"
        if step.figure == "projection" or "angle" in step.controls:
            offers["angle"] = "Angle of projection"
        if "neighbours" in frame.scenario.rule.rivals_shown or "k" in step.controls:
            offers["k"] = "Neighbours k"
        if step.figure == "sampling" or "points" in step.controls:
            offers["points"] = "Points a class in each sample"
        given = (
            checkbox(text, name in step.controls, self._edit("include_in_step", part="controls", item=name))
            for name, text in offers.items()
        )
        return h("div.columns.given", given)

    def picture(self, figure: PageParts) -> Child:
        frame = self.frame
        step = self.step
        tab = frame.ui.tab
        showing = self._edit("set_step", part="figure")
        return (
            section("Controls for the student", self._given(), key="given"),
            section(
                "Picture",
                h("div.row", examples_menu(frame), dimensions_switch(frame)),
                axes_picker(frame),
                select("Kind of picture", figures.FIGURES.items(), step.figure, showing),
                figure.topics,
                key="picture",
            ),
            figure.controls
            or (
                titled("Adjust", select("Adjust", _PANELS.items(), tab, {"ui_field": "tab"})),
                PANELS[tab](frame),
                tab == "priors" and PANELS["costs"](frame),
            ),
        )
