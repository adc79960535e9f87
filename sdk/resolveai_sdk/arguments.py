"""A call's arguments by name, and a call made again from them."""

import inspect
import sys
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import partial
from inspect import Parameter
from typing import Any

from resolveai_sdk.restoration import hints, loss, restore
from resolveai_sdk.spans import Function
from resolveai_sdk.values import Copy, Json, plain

CONTEXTS = ("RunContext", "ToolContext", "ToolRuntime", "Injected")
"""How a framework's own arguments are annotated."""

_DATA = (str, int, float, list, tuple, dict, Enum, type(None))


class Parameters:
    """What a function takes, less what is not data: `self`, a framework's context and the `ignore`d."""

    def __init__(self, function: Function, ignore: Iterable[str] = (), contexts: Iterable[str] = CONTEXTS) -> None:
        self._function = function
        self._all = list(signature(function).parameters.values())
        self._positional = [each.name for each in self._all if each.kind <= Parameter.POSITIONAL_OR_KEYWORD]
        self._rest = next((each.name for each in self._all if each.kind is Parameter.VAR_POSITIONAL), "args")
        supplied = {each.name for each in self._all for name in contexts if name in str(each.annotation)}
        self._ignored = {*ignore, "self", "cls", *supplied}

    def named(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """The arguments as they were passed. Defaults belong to the code, not to the call."""
        passed = dict(zip(self._positional, args, strict=False)) | kwargs
        if rest := args[len(self._positional) :]:
            passed[self._rest] = list(rest)
        return {name: value for name, value in passed.items() if name not in self._ignored}

    def losses(self, named: dict[str, Any]) -> dict[str, str]:
        """The arguments that a replay could not give back, each with the class that is in the way."""
        declared = hints(self._function)
        found = {name: loss(Copy(value), partial(declared.get, name, Any)) for name, value in named.items()}
        return {name: lost for name, lost in found.items() if lost}

    def supplied(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """The rest of what was passed."""
        passed = dict(zip(self._positional, args, strict=False)) | kwargs
        return {name: value for name, value in passed.items() if name in self._ignored}

    def defaults(self) -> dict[str, Json]:
        """The defaults that are data. A sentinel or a client says nothing of a call."""
        given = {each.name: each.default for each in self._all if each.name not in self._ignored}
        return {name: plain(value) for name, value in given.items() if isinstance(value, _DATA)}

    def restored(
        self, recorded: Json, types: Json = None, supplied: Mapping[str, Any] | None = None
    ) -> tuple[list[Any], dict[str, Any]]:
        """Arguments from a run's input. An input that does not name them is the first argument."""
        declared = hints(self._function)
        by_name = supplied is not None or self._takes(recorded)
        named = restore(recorded, types=types) if by_name else {self._first_name(): recorded}
        kwargs = {name: restore(value, declared.get(name, Any)) for name, value in named.items()}
        kwargs |= {each.name: None for each in self._all if each.name in self._ignored and each.default is each.empty}
        kwargs |= supplied or {}
        args: list[Any] = []
        for name in self._positional:
            if name not in kwargs:
                return args, kwargs
            args.append(kwargs.pop(name))
        return [*args, *kwargs.pop(self._rest, ())] if self._has(Parameter.VAR_POSITIONAL) else args, kwargs

    def _takes(self, recorded: Json) -> bool:
        if not isinstance(recorded, dict):
            return False
        names = {each.name for each in self._all}
        return self._has(Parameter.VAR_KEYWORD) or recorded.keys() <= names or not names.isdisjoint(recorded)

    def _has(self, kind: object) -> bool:
        return any(each.kind is kind for each in self._all)

    def _first_name(self) -> str:
        return next((each.name for each in self._all if each.name not in self._ignored), "input")


def schema_defaults(schema: Json) -> dict[str, Json]:
    """The defaults in a tool's JSON Schema, or in a definition that holds one."""
    if not isinstance(schema, dict):
        return {}
    if isinstance(properties := schema.get("properties"), dict):
        return {
            name: each["default"] for name, each in properties.items() if isinstance(each, dict) and "default" in each
        }
    return next(filter(None, map(schema_defaults, schema.values())), {})


def signature(function: Function) -> inspect.Signature:
    """An annotation may name what is imported only for type checking."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)
