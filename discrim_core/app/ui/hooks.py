"""The steps of an answer that a page may take in its own way."""

from typing import Any

from discrim_core.app.state.edits import apply_edits
from discrim_core.app.state.edits.draft import Edited
from discrim_core.app.state.files import Files
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sharing import shared_scenario
from discrim_core.app.study.effort import Effort
from discrim_core.app.ui.nodes import Child
from discrim_core.app.ui.request import Request


class Hooks:
    """What most pages do. One that differs has an instance of a subclass in its `page.py`, named `hooks`."""

    def on_arrival(self, sent: Scenario, request: Request) -> Scenario:
        """The scenario that the page starts from, given the one that the tab `sent`."""
        return sent

    def edited(self, before: Scenario, request: Request, files: Files) -> Edited:
        return apply_edits(before, request.edits, files)

    def for_others(self, whole: Scenario) -> Scenario:
        """What a link is made from."""
        return whole

    def cautions(self, whole: Scenario, effort: Effort) -> Child:
        """What the Share dialog should say first."""
        return None

    def for_the_address_bar(self, whole: Scenario) -> Scenario | None:
        """None leaves the address without a scenario."""
        return shared_scenario(self.for_others(whole), presenting=True) if whole.aside else whole

    def news(self, sent: Scenario, whole: Scenario, request: Request) -> dict[str, Any]:
        """Fields that join the reply, or replace its own."""
        return {}
