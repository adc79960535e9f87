"""An agent's values as JSON, copied at once so that changing them later does not change the record."""

import base64
import os
from collections import deque
from collections.abc import Mapping, MappingView
from datetime import date, time, timedelta
from enum import Enum
from functools import lru_cache
from typing import Any, TypeAlias

Json: TypeAlias = Any
"""A value whose shape belongs to the agent: arguments, a result, a piece of state."""

Path: TypeAlias = tuple[str | int, ...]

MAX_DEPTH = 100
TEXT_BYTES, BINARY_BYTES = "$bytes", "$base64"
KEYED_BY, UNSET = "keyed by ", "unset "
"""In `Copy.types`: before the class of a dictionary's keys, and before the fields that a model was not given."""
SPELLED_AS_TEXT = frozenset({"decimal", "fractions", "ipaddress", "pydantic.networks", "uuid"})
"""Modules whose values `str` spells in full. Named, so that the SDK need not import them."""

RECORD_FIELDS: dict[type, list[str]] = {}
"""Where an adapter lists the fields of a library's class that does not list them itself."""

_SCALARS = frozenset({str, int, float, bool, type(None)})


class Copy:
    """`value` as JSON, with what JSON cannot say about it."""

    def __init__(self, value: object) -> None:
        self.types: list[Json] = []
        """`[path, "module:Class"]` for each part that was more than JSON, inner parts first."""
        self.lost: list[str] = []
        """The classes of the parts that could not be copied."""
        self._enclosing: set[int] = set()
        self.json: Json = self._copy(value, ())

    def _copy(self, value: object, path: Path) -> Json:
        if type(value) in _SCALARS:
            return value
        if len(path) >= MAX_DEPTH or id(value) in self._enclosing:
            return self._lose(value)
        self._enclosing.add(id(value))
        try:
            copied = self._parts(value if type(value) in (dict, list) else _simplify(value), path)
            notes = _notes(value)
        except Exception:
            return self._lose(value)
        finally:
            self._enclosing.discard(id(value))
        for note in notes:
            self.types.append([list(path), note])
        return copied

    def _parts(self, value: Json, path: Path) -> Json:
        if isinstance(value, dict):
            items = [(key if type(key) is str else str(plain(key)), item) for key, item in list(value.items())]
            return {key: item if type(item) in _SCALARS else self._copy(item, (*path, key)) for key, item in items}
        if isinstance(value, list):
            return [self._copy(item, (*path, index)) for index, item in enumerate(value.copy())]
        return self._copy(value, path)

    def _lose(self, value: object) -> str:
        # Never its repr, which holds an address that no replay would match and, for a client, often a key.
        self.lost.append(type(value).__name__)
        return f"<{type(value).__name__}>"


def plain(value: object) -> Json:
    """A copy made of dictionaries, lists and scalars. Never raises."""
    return value if type(value) in _SCALARS else Copy(value).json


@lru_cache(maxsize=1024)
def class_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


@lru_cache(maxsize=1024)
def field_names(kind: type) -> list[str] | None:
    """The fields of a record class: a pydantic model, dataclass, attrs class, msgspec struct or named tuple."""
    if hasattr(kind, "__dataclass_fields__"):
        from dataclasses import fields

        return [field.name for field in fields(kind)]
    if hasattr(kind, "__attrs_attrs__"):
        return [field.name for field in kind.__attrs_attrs__]
    for listing in ("__pydantic_fields__", "__struct_fields__", "_fields"):
        if hasattr(kind, listing):
            return list(getattr(kind, listing))
    return RECORD_FIELDS.get(kind)


@lru_cache(maxsize=1024)
def _is_model(kind: type) -> bool:
    return hasattr(kind, "model_fields_set")


def _notes(value: Any) -> list[str]:
    kind: type = type(value)
    notes = [] if kind in (dict, list) else [class_name(kind)]
    if isinstance(value, dict):
        if type(next(iter(value), "")) is not str and len(keys := set(map(type, value))) == 1:
            notes.insert(0, KEYED_BY + class_name(*keys))
    elif notes and _is_model(kind):
        unset = [name for name in field_names(kind) or () if name not in value.model_fields_set]
        notes += [UNSET + " ".join(unset)] if unset else []
    return notes


def _simplify(value: Any) -> Json:
    """One level closer to JSON."""
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, Enum):
        return value.value
    kind: type = type(value)
    if getattr(kind, "__pydantic_root_model__", False):
        return value.root
    if (names := field_names(kind)) is not None:
        return {name: getattr(value, name) for name in names} | (getattr(value, "__pydantic_extra__", None) or {})
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=lambda item: repr(plain(item)))
    if isinstance(value, (list, tuple, deque, range, MappingView)):
        return list(value)  # type: ignore[arg-type]  # every view is iterable, but their base class does not say so
    return _scalar(value)


def _scalar(value: Any) -> Json:
    if isinstance(value, (bytes, bytearray, memoryview)):
        return _tagged(bytes(value))
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, (str, os.PathLike)) or type(value).__module__ in SPELLED_AS_TEXT:
        return str.__str__(str(value))
    if isinstance(value, (int, float)):
        return int(value) if isinstance(value, int) else float(value)
    if type(value).__module__ == "numpy":
        return value.tolist()
    raise TypeError(type(value))


def _tagged(raw: bytes) -> Json:
    # Text stays readable, to people and to redaction.
    try:
        return {TEXT_BYTES: raw.decode()}
    except UnicodeDecodeError:
        return {BINARY_BYTES: base64.b64encode(raw).decode()}
