"""Recorded JSON back into the types that the agent's code expects."""

import base64
import os
import sys
from collections import Counter, OrderedDict, abc, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import Enum
from types import MappingProxyType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from resolveai_sdk.hooks import own_modules, own_scopes
from resolveai_sdk.values import (
    BINARY_BYTES,
    BY_NAME,
    DEFAULT_FACTORIES,
    KEYED_BY,
    NAMED,
    SPELLED_AS_TEXT,
    TEXT_BYTES,
    UNSET,
    Copy,
    Json,
    class_name,
    field_names,
    loaded_class,
    plain,
)

_COLLECTIONS = (list, tuple, set, frozenset, deque)
_VIEWS: dict[str, Callable[[Any], object]] = {
    "builtins:dict_keys": lambda keys: dict.fromkeys(keys).keys(),
    "builtins:dict_values": lambda values: dict(enumerate(values)).values(),
    "builtins:dict_items": lambda items: dict(items).items(),
    "builtins:mappingproxy": MappingProxyType,
    "builtins:range": lambda n: range(n[0], n[-1] + (step := n[1] - n[0] if n[1:] else 1), step) if n else range(0),
}


def restore(value: Json, declared: object = Any, types: Json = None) -> Any:
    """Rebuild `value` from the `types` recorded with it, then as `declared`. What does not fit stays JSON."""
    root = [value]
    for path, note in types or ():
        with suppress(Exception):
            keys: list[Json] = [0, *path]
            *parents, last = keys
            holder: Json = root
            for key in parents:
                holder = holder[key]
            holder[last] = _as_recorded(holder[last], note)
    return _fit(root[0], declared)


def loss(copy: Copy, declared: Callable[[], object] = lambda: Any) -> str | None:
    """The class of a part that a replay could not give back as it was, if there is one."""
    if copy.lost or not copy.unusual:
        return next(iter(copy.lost), None)
    again = Copy(restore(plain(copy.json), declared(), copy.types))
    return None if (again.json, again.types) == (copy.json, copy.types) else copy.unusual[0]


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


def _as_recorded(value: Any, note: Json) -> Any:
    if isinstance(note, dict):
        ((name, part),) = (note.get("keys") or note["attribute"]).items()
        part = restore(plain(part), types=note["types"])
        return {part.get(key, key): item for key, item in value.items()} if "keys" in note else _with(value, name, part)
    if note.startswith(UNSET):
        value.model_fields_set.difference_update(note.split()[1:])
        return value
    if note.startswith(NAMED):
        return _named(value, loaded_class(note.removeprefix(NAMED)))
    if note in _VIEWS:
        return _VIEWS[note](value)
    kind: Any = loaded_class(note.removeprefix(KEYED_BY)) or _successor(note, value) or Any
    if note.startswith(KEYED_BY):
        return {_key(key, kind): item for key, item in value.items()}
    if getattr(kind, "__pydantic_root_model__", None) is False and kind.model_fields.keys() <= value.keys():
        # These values have been through the validators already, and a second pass may change them.
        return kind.model_construct(**_fitted_fields(value, kind))
    try:
        return _convert(value, kind)
    except TypeError:
        return _subclass(value, kind)


def _successor(name: str, value: Any) -> type | None:
    """The agent's class that has moved or been renamed since: the only one of that name or, else, with those fields."""
    defined = ((scope.get("__name__"), each) for scope in own_modules() for each in tuple(scope.values()))
    own = {each for module, each in defined if issubclass(type(each), type) and each.__module__ == module}
    records = [each for each in own if isinstance(value, dict) and set(field_names(each) or ()) >= value.keys()]
    namesakes = [each for each in records if each.__qualname__ == name.partition(":")[2]]
    found = namesakes or [each for each in records if value and len(field_names(each) or ()) == len(value)]
    return found[0] if len(found) == 1 and "<locals>" not in name else None


def _named(name: str, kind: Any) -> object:
    """The revision's own agent of that name. Two of one name cannot be told apart."""
    due = [value for scope in own_scopes() for value in tuple(scope.values()) if kind in type(value).__mro__]
    found: dict[int, Any] = {}
    while due:
        if id(each := due.pop()) not in found and isinstance(each, kind):
            found[id(each)] = each
            due += BY_NAME[kind](each)
    [only] = (each for each in found.values() if each.name == name)
    return only


def _subclass(value: Any, kind: Any) -> Any:
    """A class that adds to a built-in one is made as that one is, so that none of its own code runs."""
    base: Any
    for base in (str, int, float, tuple, frozenset):
        if issubclass(kind, base):
            return base.__new__(kind, value)
    for base, fill in ((OrderedDict, "update"), (dict, "update"), (list, "extend"), (set, "update")):
        if issubclass(kind, base):
            made = base.__new__(kind)
            getattr(base, fill)(made, value)
            return made
    return kind(value) if issubclass(kind, abc.Mapping) else value


def _with(value: Any, name: str, part: Any) -> Any:
    """`value`, with one thing that it held beside its fields or members."""
    if isinstance(value, (datetime, time)):
        from zoneinfo import ZoneInfo

        return value.replace(tzinfo=ZoneInfo(part)) if name == "tzinfo" else value.replace(fold=part)
    if isinstance(value, deque):
        return deque(value, part)
    if type(value).__module__ == "numpy":
        return value.astype(part) if name == "dtype" else value.reshape(part)[()]
    if isinstance(value, defaultdict) and name == "default_factory":
        value.default_factory = next(each for each in DEFAULT_FACTORIES if class_name(each) == part)
    elif name in getattr(type(value), "__private_attributes__", ()):
        setattr(value, name, part)
    else:
        vars(value)[name] = part
    return value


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
    if set(fields) != set(names) or not (hasattr(kind, "__dataclass_fields__") or hasattr(kind, "__attrs_attrs__")):
        return kind(**fields)
    # These values have been through converters and `__post_init__` already, and `__init__` may not take them all.
    record = object.__new__(kind)
    for name, item in fields.items():
        object.__setattr__(record, name, item)
    return record
