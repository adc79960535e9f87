"""An agent's values as JSON, copied at once so that changing them later does not change the record."""

import base64
import importlib
import os
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView
from datetime import date, datetime, time, timedelta
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = Any
"""A value whose shape belongs to the agent: arguments, a result, a piece of state."""

Path: TypeAlias = tuple[str | int, ...]

MAX_DEPTH = 100
TEXT_BYTES, BINARY_BYTES = "$bytes", "$base64"
KEYED_BY, UNSET, NAMED = "keyed by ", "unset ", "named "
"""In `Copy.types`: before the class of a dictionary's keys, a model's unset fields, and an agent's class."""
SPELLED_AS_TEXT = frozenset({"decimal", "fractions", "ipaddress", "pydantic.networks", "uuid"})
"""Modules whose values `str` spells in full. Named, so that the SDK need not import them."""

RECORD_FIELDS: dict[type, list[str]] = {}
"""Where an adapter lists the fields of a library's class that does not list them itself."""

BY_NAME: dict[type, Callable[[Any], Iterable[object]]] = {}
"""A framework's agents are code, and are recorded by `name`. With each class, the others that one leads to."""

DEFAULT_FACTORIES = (list, dict, set, int, float, str, bool, deque, Counter)

renamed_modules: dict[str, str] = {}
"""A script is `__main__` when it is recorded, and has a name of its own when a replay imports it."""

_SCALARS = frozenset({str, int, float, bool, type(None)})
_CONTAINERS = frozenset({dict, list})


class Copy:
    """`value` as JSON, with what JSON cannot say about it."""

    def __init__(self, value: object, enclosing: set[int] | None = None) -> None:
        self.types: list[Json] = []
        """`[path, note]` for each part that was more than JSON, inner parts first. Most notes are "module:Class"."""
        self.lost: list[str] = []
        """The classes of the parts that could not be copied."""
        self.unusual: list[str] = []
        """The classes of the parts that were copied, but may not come back."""
        self._enclosing = set() if enclosing is None else enclosing
        self.json: Json = self._copy(value, ())

    def _copy(self, value: object, path: Path) -> Json:
        kind: type = type(value)
        if kind in _SCALARS:
            return value
        if len(self._enclosing) >= MAX_DEPTH or (identity := id(value)) in self._enclosing:
            return self._lose(value)
        self._enclosing.add(identity)
        try:
            if kind in _CONTAINERS:
                return self._parts(value, path)
            for named in BY_NAME:
                if isinstance(value, named):
                    self.types.append([list(path), NAMED + class_name(named)])
                    self.unusual.append(named.__name__)
                    return vars(value)["name"]
            traits = _traits(kind)
            copied = simple if type(simple := _simplify(value, traits)) in _SCALARS else self._parts(simple, path)
            self._note_class(value, traits, path)
            return copied
        except Exception:
            return self._lose(value)
        finally:
            self._enclosing.discard(identity)

    def _parts(self, value: Json, path: Path) -> Json:
        if isinstance(value, dict):
            items, copied, keys = list(value.items()), {}, {}
            for key, item in items:
                if type(name := key) is not str:
                    keys[name := str(plain(key))] = key
                copied[name] = item if type(item) in _SCALARS else self._copy(item, (*path, name))
            if len(copied) < len(items):
                self.lost.append("dict with two keys that are spelt alike")
            elif keys:
                self._note_keys(keys, len(items), path)
            return copied
        if isinstance(value, list):
            members = enumerate(value.copy())
            return [item if type(item) in _SCALARS else self._copy(item, (*path, index)) for index, item in members]
        return self._copy(value, path)

    def _note_keys(self, keys: dict[str, object], among: int, path: Path) -> None:
        if len(keys) == among and all(type(key) is int for key in keys.values()):
            self.types.append([list(path), KEYED_BY + class_name(int)])
        else:
            self._note(path, "keys", "keys", Copy(keys, self._enclosing))

    def _note_class(self, value: Any, traits: "_Traits", path: Path) -> None:
        self.types.append([list(path), traits.name])
        if not traits.comes_back:
            self.unusual.append(type(value).__name__)
        is_model = traits.is_model
        if is_model and (unset := [name for name in traits.fields or () if name not in value.model_fields_set]):
            self.types.append([list(path), UNSET + " ".join(unset)])
        for name, part in _attributes(value, traits).items():
            copy = Copy(part, self._enclosing)
            # A private handle, such as an ORM's session, is no part of the value.
            if not (copy.lost and name.startswith("_") and not is_model):
                self._note(path, "attribute", name, copy)

    def _note(self, path: Path, what: str, name: str, copy: "Copy") -> None:
        """A part that the JSON has no place for. It stands under its own name, by which redaction knows a secret."""
        self.types.append([list(path), {what: {name: copy.json}, "types": copy.types}])
        self.lost += copy.lost
        self.unusual += copy.unusual

    def _lose(self, value: object) -> str:
        # Never its repr, which holds an address that no replay would match and, for a client, often a key.
        self.lost.append(type(value).__name__)
        return f"<{type(value).__name__}>"


def plain(value: object) -> Json:
    """A copy made of dictionaries, lists and scalars. Never raises."""
    return value if type(value) in _SCALARS else Copy(value).json


def leaves(value: Json) -> Iterator[Json]:
    """All in a JSON value that is neither an object nor a list."""
    if isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from leaves(part)
    else:
        yield value


def map_texts(value: Json, change: Callable[[str], Json]) -> Json:
    """A copy of a JSON value, with each text in it changed. Keys stay."""
    if isinstance(value, dict):
        return {key: map_texts(part, change) for key, part in value.items()}
    if isinstance(value, list):
        return [map_texts(part, change) for part in value]
    return change(value) if isinstance(value, str) else value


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
        if isinstance(names := getattr(kind, listing, None), dict | tuple | list):
            return list(names)
    return RECORD_FIELDS.get(kind)


class _Traits(NamedTuple):
    """What copying needs to know of a class, found out once for all its values."""

    name: str
    fields: list[str] | None
    is_model: bool
    is_root_model: bool
    is_enum: bool
    comes_back: bool


@lru_cache(maxsize=1024)
def _traits(kind: type) -> _Traits:
    is_model, is_root_model = hasattr(kind, "model_fields_set"), getattr(kind, "__pydantic_root_model__", False)
    return _Traits(
        class_name(kind), field_names(kind), is_model, is_root_model, issubclass(kind, Enum), _always_comes_back(kind)
    )


def loaded_class(name: str) -> type | None:
    """The class called `module:Class`. A recording never gets to import anything of its own choosing."""
    module, _, qualified = name.partition(":")
    found: object = sys.modules.get(renamed_modules.get(module, module))
    if found is None and module in SPELLED_AS_TEXT:
        found = importlib.import_module(module)
    generic = getattr(found, qualified, None)  # Such as Page[Order], which a replay may not have made yet.
    for part in qualified.partition("[")[0].split("."):
        found = getattr(found, part, None)
    found = generic or found
    return found if isinstance(found, type) else None


def _always_comes_back(kind: Any) -> bool:
    if kind in (tuple, set, frozenset, bytes, date, datetime):
        return True
    named = loaded_class(class_name(kind)) is kind
    if field_names(kind) is not None or issubclass(kind, Enum) or kind.__module__ in SPELLED_AS_TEXT:
        return named
    return issubclass(kind, Mapping) and not issubclass(kind, dict)  # At worst as a dictionary, which it equals.


def _attributes(value: Any, traits: _Traits) -> dict[str, object]:
    """What a value holds beside its fields or members."""
    if (kind := type(value)) is date:
        return {}
    if traits.fields is not None or isinstance(value, (dict, list, tuple, set, str)):
        own, fields = {} if traits.is_enum else getattr(value, "__dict__", {}), traits.fields or ()
        beside = {name: own[name] for name in own if name not in fields} if len(own) > len(fields) else {}
        return beside | (value.__pydantic_private__ or {} if traits.is_model else _factory(value))
    if isinstance(value, (datetime, time)):
        zone = getattr(value.tzinfo, "key", None) or getattr(value.tzinfo, "zone", None)
        return {name: part for name, part in {"tzinfo": zone, "fold": value.fold}.items() if part}
    if isinstance(value, deque) and value.maxlen is not None:
        return {"maxlen": value.maxlen}
    return {"dtype": value.dtype.str, "shape": value.shape} if kind.__module__ == "numpy" else {}


def _factory(value: object) -> dict[str, object]:
    """A function cannot be copied, and so neither can a `defaultdict` that calls one."""
    if not isinstance(value, defaultdict) or (factory := value.default_factory) is None:
        return {}
    return {"default_factory": class_name(factory) if factory in DEFAULT_FACTORIES else factory}


def _simplify(value: Any, traits: _Traits) -> Json:
    """One level closer to JSON."""
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, Enum):
        return value.value
    if traits.is_root_model:
        return value.root
    if traits.fields is not None:
        fields = {name: getattr(value, name) for name in traits.fields}
        return fields | extra if (extra := getattr(value, "__pydantic_extra__", None)) else fields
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
    if isinstance(value, timedelta) and timedelta(seconds=value.total_seconds()) == value:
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
