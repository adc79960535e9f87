"""Recorded JSON back into the types that the agent's code expects."""

import base64
import os
import sys
from collections import Counter, OrderedDict, abc, deque
from contextlib import suppress
from datetime import date, time, timedelta
from enum import Enum
from types import SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from resolveai_sdk.values import BINARY_BYTES, KEYED_BY, SPELLED_AS_TEXT, TEXT_BYTES, UNSET, Json, field_names

_COLLECTIONS = (list, tuple, set, frozenset, deque)

renamed_modules: dict[str, str] = {}
"""A script is `__main__` when it is recorded, and has a name of its own when a replay imports it."""


def restore(value: Json, declared: object = Any, types: Json = None) -> Any:
    """Rebuild `value` from the `types` recorded with it, then as `declared`. What does not fit stays JSON."""
    root = [value]
    for path, name in types or ():
        with suppress(Exception):
            keys: list[Json] = [0, *path]
            *parents, last = keys
            holder: Json = root
            for key in parents:
                holder = holder[key]
            holder[last] = _as_recorded(holder[last], name)
    return _fit(root[0], declared)


def hints(owner: Any) -> dict[str, Any]:
    """A function's or class's annotations. One that cannot be resolved does not cost the others."""
    with suppress(Exception):
        return get_type_hints(owner)
    resolved: dict[str, Any] = {}
    with suppress(NameError):  # From Python 3.14, reading them evaluates them.
        for name, annotation in getattr(owner, "__annotations__", {}).items():
            with suppress(Exception):
                alone: Any = SimpleNamespace(__annotations__={name: annotation})
                resolved |= get_type_hints(alone, vars(sys.modules[owner.__module__]))
    return resolved


def loaded_class(name: str) -> type | None:
    """The class called `module:Class`. A recording never gets to import anything."""
    module, _, qualified = name.partition(":")
    found: object = sys.modules.get(renamed_modules.get(module, module))
    for part in qualified.split("."):
        found = getattr(found, part, None)
    return found if isinstance(found, type) else None


def _as_recorded(value: Json, name: str) -> Any:
    if name.startswith(UNSET):
        value.model_fields_set.difference_update(name.split()[1:])
        return value
    kind: Any = loaded_class(name.removeprefix(KEYED_BY)) or Any
    if name.startswith(KEYED_BY):
        return {_key(key, kind): item for key, item in value.items()}
    if getattr(kind, "__pydantic_root_model__", None) is False and kind.model_fields.keys() <= value.keys():
        # These values have been through the validators already, and a second pass may change them.
        return kind.model_construct(**_fitted_fields(value, kind))
    return _fit(value, kind)


def _key(key: Any, declared: Any) -> Any:
    """JSON's keys are text, whatever they were."""
    return int(key) if declared is int else _fit(key, declared)


def _fit(value: Json, declared: Any) -> Any:
    try:
        return _convert(value, declared)
    except Exception:
        return value


def _convert(value: Json, declared: Any) -> Any:
    kind, arguments = get_origin(declared) or declared, get_args(declared)
    if value is None or declared is Any:
        return value
    if kind is Annotated:
        return _convert(value, arguments[0])
    if kind is Union or kind is UnionType:
        return _first_that_fits(value, arguments)
    if kind is Literal:
        return arguments[arguments.index(value)]
    if hasattr(kind, "__required_keys__"):
        declared_keys = hints(kind)
        return {key: _fit(item, declared_keys.get(key, Any)) for key, item in value.items()}
    if arguments and field_names(kind) is None:
        return _container(value, kind, arguments)
    return value if isinstance(value, kind) else _instance(value, kind)


def _first_that_fits(value: Json, choices: tuple[Any, ...]) -> Any:
    if type(value) in choices:
        return value
    for choice in choices:
        with suppress(Exception):
            return _convert(value, choice)
    raise TypeError(choices)


def _container(value: Json, kind: type, arguments: tuple[Any, ...]) -> Any:
    if issubclass(kind, abc.Mapping):
        keys, items = arguments
        return {_key(key, keys): _fit(item, items) for key, item in value.items()}
    if not isinstance(value, _COLLECTIONS):
        raise TypeError(kind)
    if kind is tuple and arguments[-1] is not ...:
        return tuple(_fit(item, each) for item, each in zip(value, arguments, strict=True))
    fitted = [_fit(item, arguments[0]) for item in value]
    return kind(fitted) if kind in _COLLECTIONS else fitted


def _instance(value: Json, kind: Any) -> Any:
    if hasattr(kind, "model_validate"):
        return _model(value, kind)
    if (names := field_names(kind)) is not None:
        return _record(value, kind, names)
    if kind in (bytes, bytearray):
        return kind(value[TEXT_BYTES].encode() if TEXT_BYTES in value else base64.b64decode(value[BINARY_BYTES]))
    if issubclass(kind, (date, time)):
        return kind.fromisoformat(value.replace("Z", "+00:00"))
    if kind is timedelta:
        return timedelta(seconds=value)
    if issubclass(kind, (Enum, os.PathLike)) or kind.__module__ in SPELLED_AS_TEXT:
        return kind(value)
    if (kind in _COLLECTIONS and isinstance(value, list)) or kind in (Counter, OrderedDict):
        return kind(value)
    if kind.__module__ == "numpy":
        return sys.modules["numpy"].asarray(value)[()]
    raise TypeError(kind)


def _model(value: Json, kind: Any) -> Any:
    fitted = value if kind.__pydantic_root_model__ else _fitted_fields(value, kind)
    return kind.model_validate(fitted, strict=False, by_name=True)


def _fitted_fields(value: Json, model: Any) -> dict[str, Any]:
    fields = model.model_fields
    return {key: _fit(item, fields[key].annotation) if key in fields else item for key, item in value.items()}


def _field(value: Json, declared: Any) -> Any:
    """A literal that does not fit rules the class out, which is how the members of a union are told apart."""
    return _convert(value, declared) if get_origin(declared) is Literal else _fit(value, declared)


def _record(value: Json, kind: Any, names: list[str]) -> Any:
    declared = hints(kind)
    fields = {name: _field(item, declared.get(name, Any)) for name, item in value.items()}
    if set(fields) != set(names) or not hasattr(kind, "__dataclass_fields__"):
        return kind(**fields)
    # These values have been through `__post_init__` already, and `__init__` may not take them all.
    record = object.__new__(kind)
    for name, item in fields.items():
        object.__setattr__(record, name, item)
    return record
