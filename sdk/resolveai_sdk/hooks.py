"""Which of the tools that a model is offered would reach a hook in this process."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, ModuleType
from typing import Any, Literal, TypeAlias, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
Reach: TypeAlias = Literal["hooked", "wrapper"]

hooked: set[str] = set()
"""The names that `@tool` or an adapter catches, and those with which an adapter's framework steers."""
present = False
"""Whether there is a hook at all, or an adapter at work that would catch any tool that its framework had."""

_functions: set[str] = set()
"""The names that the functions under `@tool` have in the code."""


def add(names: Iterable[str]) -> None:
    global present
    present = True
    hooked.update(names)


def add_function(name: str, function: F) -> F:
    add([name])
    _functions.add(function.__name__)
    _read_source.cache_clear()
    vars(function)["resolveai_tool"] = True
    return function


def reach(name: str) -> Reach | None:
    """A `wrapper` is a function of the agent's that calls a `@tool`. None if there is any doubt."""
    return "hooked" if name in hooked else _read_source(name) if _functions else None


@functools.lru_cache(1024)
def _read_source(name: str) -> Reach | None:
    found = {_reach_of(function) for scope in own_scopes() if (function := _function(scope.get(name)))}
    return found.pop() if len(found) == 1 else None


def own_modules(folder: str | None = None) -> Iterator[dict[str, Any]]:
    """The globals of each module that was loaded from `folder` or, with none, from outside the Python environment."""
    for module in tuple(sys.modules.values()):
        # Not by attribute, which would wake a lazy module.
        scope = object.__getattribute__(module, "__dict__") if issubclass(type(module), ModuleType) else {}
        file = str(scope.get("__file__") or sys.prefix)
        if file.startswith(folder) if folder else not file.startswith((sys.prefix, sys.base_prefix)):
            yield scope


def own_scopes() -> Iterator[dict[str, Any]]:
    """Where the agent's own code may keep a tool or an agent: its modules, and their classes and dictionaries."""
    for scope in own_modules():
        yield scope
        for value in tuple(scope.values()):
            if type(value) is dict or type(value) is type:
                yield value if type(value) is dict else dict(vars(value))


def _function(value: Any) -> Any:
    """The function itself, or the one that a framework's tool or a `partial` holds."""
    held = (inspect.getattr_static(value, name, None) for name in ("__wrapped__", "func", "_fn"))
    return next(filter(inspect.isfunction, (value, *held)), None)


def _reach_of(function: Any) -> Reach | None:
    if hasattr(function, "resolveai_tool"):
        return "hooked"
    code = getattr(inspect.unwrap(function), "__code__", function.__code__)
    return None if _functions.isdisjoint(_names(code)) else "wrapper"


def _names(code: CodeType) -> Iterable[str]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return (*code.co_names, *code.co_freevars, *inner)
