"""Running kernels as plain Python, so that a new server can draw before they are compiled.

An everyday flat picture takes a tenth of a second that way, where compiling for it takes ten seconds.
The source is the same, and so are the numbers. Whatever is too slow, or would differ, waits for the compiler.
"""

import ast
import inspect
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any, TypeVar, cast

import numpy as np

Result = TypeVar("Result")

# Set by a server until it has compiled or loaded every kernel.
compiling = threading.Event()

_PATIENCE = 20.0  # seconds for one piece of work; a 3-D picture takes 3 on an idle core
_deadline: ContextVar[float | None] = ContextVar("interpreting_deadline", default=None)


class _GivenUp(BaseException):
    """Ends work that has to be done again with compiled kernels."""


def without_waiting_to_compile(work: Callable[[], Result]) -> Result:
    """Do `work`, interpreting the kernels that aren't ready. If that fails, it is done a second time."""
    if compiling.is_set():
        token = _deadline.set(time.monotonic() + _PATIENCE)
        try:
            with suppress(_GivenUp):
                return work()
        finally:
            _deadline.reset(token)
    return work()


def may_interpret(arguments: tuple[Any, ...]) -> bool:
    """Whether that has been asked for, and Python's arithmetic on these arguments is the same as Numba's."""
    return _deadline.get() is not None and _is_full_width(arguments)


def interpret(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    """Call a kernel's source, and that of whatever it calls."""
    try:
        with np.errstate(all="ignore"):
            return _interpreted(function)(*map(_with_attributes, arguments))
    except Exception as difference:  # such as dividing by zero, which compiled code may do
        raise _GivenUp from difference


def _is_full_width(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_full_width, value))
    return isinstance(value, bool) or _has_full_width(np.asarray(value).dtype)


@cache
def _has_full_width(kind: np.dtype) -> bool:
    if kind.names:
        return all(_has_full_width(kind[name].base) for name in kind.names)
    return kind in (np.float64, np.int64)


def _with_attributes(value: Any) -> Any:
    if isinstance(value, tuple):
        parts = map(_with_attributes, value)
        return type(value)(*parts) if hasattr(value, "_fields") else tuple(parts)
    return _Records(value) if isinstance(value, np.ndarray | np.void) and value.dtype.names else value


class _Records:
    """A structured array or one of its rows, with fields as attributes, which is how kernels reach them.

    NumPy's own record arrays won't do, as their methods hide fields of the same name.
    """

    _records: Any

    def __init__(self, records: Any) -> None:
        vars(self)["_records"] = records

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, place: Any) -> Any:
        found = self._records[place]
        return _Records(found) if found.dtype.names else found

    def __setitem__(self, place: Any, value: Any) -> None:
        self._records[place] = value._records if isinstance(value, _Records) else value

    __getattr__ = __getitem__
    __setattr__ = __setitem__


def _like_c(function: Callable[[float], float], at_the_edge: np.ufunc) -> Callable[[float], np.float64]:
    """Gives an infinity or a NaN where Python would raise. So does dividing by its result."""

    def total(x: float) -> np.float64:
        try:
            return np.float64(function(x))
        except (ValueError, OverflowError):
            return at_the_edge(x)

    return total


_C_FUNCTIONS = {name: _like_c(getattr(math, name), getattr(np, name)) for name in ("sqrt", "log", "exp")}
_C_MATH = SimpleNamespace(**(vars(math) | _C_FUNCTIONS | {"hypot": np.hypot}))


def _interpreted(function: Callable[..., Result]) -> Callable[..., Result]:
    def run(*arguments: Any, **named: Any) -> Result:
        if time.monotonic() > (_deadline.get() or 0.0) or not compiling.is_set():
            raise _GivenUp
        return _uncompiled(function)(*arguments, **named)

    return run


@cache
def _uncompiled(function: FunctionType) -> FunctionType:
    """A copy of the function, in whose module each compiled function is replaced by its source."""
    names = dict(function.__globals__, math=_C_MATH)
    for name in names.keys() & function.__code__.co_names:
        if hasattr(names[name], "py_func"):
            names[name] = _interpreted(names[name].py_func)
    source = ast.parse(inspect.getsource(function))
    cast(ast.FunctionDef, source.body[0]).decorator_list.clear()
    code = compile(ast.fix_missing_locations(_PlainTruths().visit(source)), function.__name__, "exec")
    defined: dict[str, FunctionType] = {}
    exec(code, names, defined)
    return defined[function.__name__]


class _PlainTruths(ast.NodeTransformer):
    """Makes each comparison a `bool`. Adding two of NumPy's truths gives 1, where Python and Numba give 2."""

    def visit_Compare(self, node: ast.Compare) -> ast.Call:
        self.generic_visit(node)
        return ast.Call(ast.Name("bool", ast.Load()), [node], [])
