"""Getting a new server ready while its first visitor's browser is still loading."""

import gc
import importlib
import threading

from discrim_core.app.server.compiling import Compiler
from discrim_core.app.server.warm_up import warm_up
from discrim_core.app.state import budget
from discrim_core.app.views import PAGE_TITLES
from discrim_core.base.machine import cores
from discrim_core.kernels.compiler import delegate_compiling
from discrim_core.kernels.interpreter import compiling

_LATE_IMPORTS = [
    *(f"app.views.{page}.page" for page in PAGE_TITLES),
    "app.views.shared.share",
    "app.export.downloads",
    "app.state.carried",
    "plot.space",
]
# Only some choices need these.
_SLOW_LIBRARIES = ["scipy.stats", "sklearn.model_selection", "sklearn.linear_model", "sklearn.neighbors"]
_MOST_HELPERS = 3

# Requests wait for this, since two threads that import the same libraries can each see them half made.
imported = threading.Event()
_compiler = Compiler()


def prepare() -> None:
    compiling.set()
    delegate_compiling(_compiler.is_at_work)
    try:
        for name in _LATE_IMPORTS:
            importlib.import_module(f"discrim_core.{name}")
    finally:
        imported.set()
    try:
        warm_up()
    finally:
        compiling.clear()
    for name in _SLOW_LIBRARIES:
        importlib.import_module(name)
    gc.freeze()  # the libraries' objects never die, and visiting them is what makes a collection slow


def most_helpers() -> int:
    """None while each would have to compile the kernels for itself."""
    allowed = budget.setting("DISCRIM_HELPERS", min(cores() - 1, budget.helpers(), _MOST_HELPERS), unit=1)
    return 0 if compiling.is_set() or _compiler.in_this_process else int(allowed)
