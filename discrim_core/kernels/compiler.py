"""The decorators that compile a kernel once and keep the machine code on disk.

This is the only use of Numba's private names: the option `_nrt`, and its cache's classes.
`requirements.txt` allows only the versions in which they are known to work.
"""

import hashlib
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

from discrim_core.base.pausing import checkpoint
from discrim_core.kernels.interpreter import interpret, may_interpret

Function = TypeVar("Function", bound=Callable[..., Any])

_FOLDER = Path(__file__).parent
# Numba notices a change only in a function's own file, so the cache is named after all of them.
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_FOLDER.glob("*.py")))).hexdigest()
_LOOK_AGAIN = 0.1  # seconds between looks for a kernel that another process is compiling
_INNER: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, so other visitors aren't held up."""
    return cast(Function, _Kernel(function))


def lean_kernel(function: Function) -> Function:
    """A `kernel` that can't allocate, and so pays no reference counting on its working memory."""
    return cast(Function, _Kernel(function, _nrt=False))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. It can't allocate, and pays no reference counting."""
    return cast(Function, numba.njit(**_INNER)(function))


def vector_inner(function: Function) -> Function:
    """An `inner` function that may fuse a multiplication with an addition, which doubles its speed."""
    return cast(Function, numba.njit(**_INNER, fastmath={"contract"})(function))


def summing_inner(function: Function) -> Function:
    """A `vector_inner` function whose sums may be taken in any order, and so several terms at a time."""
    return cast(Function, numba.njit(**_INNER, fastmath={"reassoc", "contract"})(function))


def merged_inner(function: Function) -> Function:
    """An `inner` function that LLVM merges into its callers, where passing it arrays would be slow."""
    return cast(Function, numba.njit(**_INNER, forceinline=True)(function))


def inlined(function: Function) -> Function:
    """An `inner` function that is always inlined, where a call or its compilation would outweigh its work."""
    return cast(Function, numba.njit(error_model="numpy", inline="always")(function))


def _cache_folder() -> Path:
    """Where NUMBA_CACHE_DIR says, or beside the code, or among the user's caches if the code is read-only."""
    name = _DIGEST[:16]
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR) / name
    beside = _FOLDER / "__pycache__" / name
    if not (beside.is_dir() or os.access(_FOLDER, os.W_OK)):
        with suppress(RuntimeError):  # not every user has a home
            return Path.home() / ".cache" / "discrim" / name
    return beside


CACHE_FOLDER = _cache_folder()
_delegates: list[Callable[[], bool]] = []


def delegate_compiling(is_at_work: Callable[[], bool]) -> None:
    """Wait for a kernel that isn't on disk, instead of compiling it here, for as long as `is_at_work()`."""
    _delegates[:] = [is_at_work]


class _Delegated(Exception):
    """Another process is compiling the kernel."""


class _Locator(caching.InTreeCacheLocator):
    """Numba's own locators refuse a folder that is read-only, even if it holds all that is needed."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(CACHE_FOLDER)

    def get_source_stamp(self) -> str:
        return _DIGEST


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    """A folder that can't be read or written only means compiling again."""

    _impl_class = _Storage

    def load_overload(self, *arguments: Any) -> Any:
        found = self._find(*arguments)
        if found is None and any(is_at_work() for is_at_work in _delegates):
            raise _Delegated
        return found or self._find(*arguments)  # the other process may only just have finished

    def _find(self, *arguments: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(*arguments)

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


class _Kernel:
    """A compiled function, for which plain Python may stand in until it is ready."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        update_wrapper(self, function)
        self.py_func = function
        self.compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
            function
        )
        self.compiled._cache = _Cache(function)
        self._numba_type_ = numba.typeof(self.compiled)  # so that another kernel can call it

    def __call__(self, *arguments: Any) -> Any:
        if not self.compiled.overloads and may_interpret(arguments):
            return interpret(self.py_func, arguments)
        while True:
            try:
                return self.compiled(*arguments)
            except _Delegated:
                checkpoint()
                time.sleep(_LOOK_AGAIN)
