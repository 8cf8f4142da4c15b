"""Getting a new server ready while its first visitor's browser is still loading."""

import gc
import importlib
import threading

from discrim_core.app.server.compiling import Compiler
from discrim_core.app.server.warm_up import warm_up
from discrim_core.app.views import PAGE_TITLES
from discrim_core.kernels.compiler import delegate_compiling
from discrim_core.kernels.interpreter import compiling

_LATE_IMPORTS = [
    *(f"app.views.{page}.page" for page in PAGE_TITLES),
    "app.views.shared.share",
    "app.export.downloads",
    "app.state.carried",
    "plot.space",
]

# Requests wait for this, since two threads that import the same libraries can each see them half made.
imported = threading.Event()
compiler = Compiler()


def prepare() -> None:
    compiling.set()
    delegate_compiling(compiler.is_at_work)
    try:
        for name in _LATE_IMPORTS:
            importlib.import_module(f"discrim_core.{name}")
    finally:
        imported.set()
    try:
        warm_up()
    finally:
        compiling.clear()
    gc.freeze()  # the libraries' objects never die, and visiting them is what makes a collection slow
