"""What a tool is given besides its arguments, such as a framework's context, in a form that two trials can compare."""

import re
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextvars import copy_context
from itertools import islice

from resolveai_sdk.values import plain

_DEPTH, _FIELDS = 4, 200
_HELD = {
    "RunContextWrapper": ("context",),
    "ToolContext": ("context",),
    "RunContext": ("deps",),
    "ToolRuntime": ("context", "state"),
}
_ONE_OFF = re.compile(r"/|[0-9a-f]{8}", re.IGNORECASE)
"""Paths, addresses, times and random ids differ between two processes that run the same code."""


def describe_context(context: Mapping[str, object], source: str) -> dict[str, str]:
    """A mark for each field by its dotted path: too short to give the value away, and empty if the field is.

    Context variables are among them, since a tool that moves to another thread loses those.
    """
    variables = {each.name: value for each, value in copy_context().items() if isinstance(value, str | int)}
    try:
        return dict(islice(_marks(variables | dict(context), (), source), _FIELDS))
    except Exception:  # The agent's objects may do anything when they are looked at.
        return {}


def _marks(fields: Mapping[str, object], path: tuple[str, ...], source: str) -> Iterator[tuple[str, str]]:
    for name, value in islice(tuple(fields.items()), _FIELDS // 4):
        if isinstance(name, str) and name.isidentifier():
            parts = _parts(value, source)
            yield ".".join((*path, name)), _mark(value) if parts is None else "object"
            if parts and len(path) + 1 < _DEPTH:
                yield from _marks(parts, (*path, name), source)


def _parts(value: object, source: str) -> Mapping[str, object] | None:
    """The fields of a dictionary, of a framework's wrapper, or of an object of the agent's own class."""
    kind = type(value)
    if isinstance(value, dict):
        return value or None
    if kind.__name__ in _HELD:
        return {name: getattr(value, name, None) for name in _HELD[kind.__name__]}
    if kind.__name__ == "SimpleNamespace" or str(vars(sys.modules[kind.__module__]).get("__file__")).startswith(source):
        names = getattr(value, "__dict__", None) or getattr(kind, "_fields", None) or getattr(kind, "__slots__", ())
        return {name: getattr(value, name, None) for name in names}
    return None


def _mark(value: object) -> str:
    if value is None or (isinstance(value, str | list | tuple | set | dict) and not value):
        return ""
    if isinstance(value, str | int | float) and not _ONE_OFF.search(text := str(plain(value))[:1000]):
        return f"{zlib.crc32(text.encode(errors='replace')) & 0xFFFF:04x}"
    return "object"
