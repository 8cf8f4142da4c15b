"""One package a page, holding all that is particular to it. `shared` holds what several pages show."""

import importlib
from collections.abc import Callable
from functools import cache
from types import ModuleType

from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.hooks import Hooks
from discrim_core.app.ui.request import Page

PAGE_TITLES: dict[Page, str] = {
    "explore": "Explore",
    "data": "Data",
    "report": "Report",
    "fisher": "Fisher",
    "tradeoffs": "Trade-offs",
    "sampling": "Sampling",
    "lessons": "Lessons",
}
DOCUMENTS = ("data", "report")  # the pages that read from top to bottom, and can't be presented

_USUAL_HOOKS = Hooks()


@cache
def _module_of(page: Page) -> ModuleType:
    """Importing a page also registers its edits. A helper process imports only the page that it draws."""
    return importlib.import_module(f"{__name__}.{page}.page")


def view_of(page: Page) -> Callable[[Frame], Layout]:
    view: Callable[[Frame], Layout] = _module_of(page).view
    return view


def hooks_of(page: Page) -> Hooks:
    return getattr(_module_of(page), "hooks", _USUAL_HOOKS)
