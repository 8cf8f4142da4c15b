"""A browserless tab that also keeps what kept.js does: the draft of a lesson, and the lesson last left."""

from discrim_core.app.views.lessons.course import lesson_of
from tests.app.tab import Tab, text_of


class Teacher(Tab):
    def __init__(self, *arguments, browser=None, **options):
        self.browser = {"draft": ""} if browser is None else browser  # shared by its tabs
        self.seen, self.left, self.arrival, self.former = "", {}, {}, None
        super().__init__(*arguments, **options)

    def ask(self, **details):
        draft = self.browser["draft"]
        kept = {"draft": draft, "newer": draft != self.seen, **self.left} if self.page == "lessons" else {}
        reply = super().ask(kept=kept, **self.arrival, **details)
        if "state" not in reply or details.get("moving"):
            return reply
        self.arrival = {}
        self.former = reply.get("formerDraft") or self.former
        if reply.get("inLesson"):
            self.left = {"left": reply["state"], "resuming": True}
        elif self.page == "lessons":
            self.left |= {"resuming": False}
        if "draft" in reply:
            self.seen = reply["draft"]
            if reply["rewritten"]:
                self.browser["draft"] = reply["draft"]
        return reply

    def refresh(self, edits=()):
        self.former = None
        super().refresh(edits)
        if self.former:
            self.past.append((self.former, True))
        return self

    def act(self, action, **extra):
        if "page" not in action:
            return super().act(action, **extra)
        self.ui |= action.get("ui", {})
        self.page = action["page"]
        return self.refresh([action["on_arrival"]] if "on_arrival" in action else [])

    def undo(self):
        if self.reply["aside"]:
            self.left |= {"resuming": False}
        return super().undo()

    def follow(self, link):
        """In this same tab."""
        address, _, code = link.partition("s=")
        self.arrival = {"followed": True, "replaces": self.state}
        self.past.append((self.state, self.reply["aside"]))
        self.state, self.page = code, address[:-1].rpartition("/")[2] or "explore"
        return self.refresh()

    def add_step(self, title, text="", **words):
        self.click("+ Add a step" if self.whole.editing else "Add this view as a step")
        self.enter("Step title", title).enter("Text", text)
        for label, value in words.items():
            self.enter(label.title(), value)
        return self

    def ask_question(self, kind, question, because="", choices=(), answer=1):
        self.click("Question")
        self.click(kind).enter("Question", question).enter("Explanation", because)
        for number, choice in enumerate(choices, 1):
            self.enter(f"Choice {number}", choice)
        return self.click(f"Choice {answer} is right") if choices else self

    def click(self, label):
        """A button's own words come before another control's label."""
        buttons = (node for node in self.nodes if node[0] == "button" and text_of(node) == label)
        return self.act((next(buttons, None) or self.find(label))[1]["on"])

    def press(self, key="PageDown"):
        return self.act(next(node for node in self.nodes if key in node[1].get("data-keys", ""))[1]["on"])

    @property
    def lesson(self):
        return lesson_of(self.whole.lesson)

    @property
    def titles(self):
        return [step.title for step in self.lesson.steps]

    def fact(self, name):
        return next(text_of(node) for node in self.nodes if node[1].get("data-fact") == name)


class Undrawn(Teacher):
    """It never measures its plots, so none is drawn. That is far quicker, where only the words matter."""

    def _measured(self):
        return False
