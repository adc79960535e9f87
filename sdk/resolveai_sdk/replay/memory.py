"""What an agent keeps of a request in its process. Each trial is a fresh fork, so none can meet what another kept."""

import functools
import gc
import json
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from resolveai_sdk import snapshots
from resolveai_sdk.hooks import own_modules
from resolveai_sdk.values import Json, leaves

NAMES = TEXTS, SESSIONS, IDS, SETTINGS, WORK = (
    "process memory",
    "sessions in process memory",
    "ids in process memory",
    "settings in process memory",
    "unfinished work in process memory",
)
"""Among a trial's writes. A name holds wherever the text is kept, so that moving it is no change."""
FORGOTTEN = "history that ends with the request"
"""Likewise, for a framework's store of conversations that each request makes anew."""

_MAX_OBJECTS = 20_000
_LARGEST_TABLE = 500
_LIBRARY_DEPTH = 2
"""A framework's agent keeps its messages near the top. Further in lie connections and buffers, which come and go."""
_DISTINCT = 8
_ID = re.compile(r"(?=.*[\d@])\S{3,100}")
_KEY = re.compile(r"\S{1,100}")
_CACHE = type(functools.cache(len))


class _Holder(NamedTuple):
    """What lies on the way to a value."""

    cached: bool = False
    """A function's cache."""
    keyed: bool = False
    """A dictionary's entry for one of the request's ids."""


class Memory:
    """The texts that the agent held before a turn, to compare with those after it."""

    def __init__(self, sandbox: str) -> None:
        self._sandbox = sandbox
        tables: list[dict[Any, Any]] = []
        self._before = {id(text): text for text, _ in self._texts(tables)}
        self._tables = [(table, table.copy()) for table in tables if len(table) <= _LARGEST_TABLE]

    def kept(self, input: Json, run: Json) -> set[str]:
        """`TEXTS` if it now holds the turn's input, its reply, or a call's arguments as the model wrote them.

        `SESSIONS` instead if they are under an id of the input's, so that sessions excuse nothing that all share.
        `IDS` if it holds an id of the input's, as a table of customers does. A function's cache counts only if it holds
        the reply. One that holds just the input is a helper's. `SETTINGS` if the turn has altered what all turns share.
        """
        asked, answered = _longest_text(input), _longest_text(run.get("outcome", {}).get("reply"))
        calls = [step["input"] for step in run.get("steps", ()) if step.get("layer") == "tool" and step.get("input")]
        ids = {each for each in leaves(input) if isinstance(each, str) and _ID.fullmatch(each)}
        found = {SETTINGS} if any(_is_altered(*each) for each in self._tables) else set()
        found |= {FORGOTTEN} if snapshots.is_forgotten() else set()
        keys = {str(each) for each in leaves(input) if type(each) in (str, int) and _KEY.fullmatch(str(each))}
        for text, (cached, keyed) in (each for each in self._texts([], keys) if id(each[0]) not in self._before):
            wanted = (answered,) if cached else (asked, answered)
            holds = any(len(each) >= _DISTINCT and each in text.casefold() for each in wanted)
            if holds or (not cached and _is_among(text, calls)):
                found.add(SESSIONS if keyed else TEXTS)
            elif text in ids and not cached:
                found.add(IDS)
        return found

    def _texts(self, tables: list[dict[Any, Any]], keys: Collection[str] = ()) -> Iterator[tuple[str, _Holder]]:
        """Those that the agent's own modules lead to, nearest first. `keys` are the request's ids.

        The agent's own dictionaries on the way are added to `tables`, with those of its modules and objects.
        """
        tables += own_modules(self._sandbox)
        scopes = [scope.copy() for scope in tables]
        own = {scope.get("__name__") for scope in scopes}
        roots = (value for scope in scopes for name, value in scope.items() if not name.startswith("__"))
        due: deque[tuple[Any, int, _Holder]] = deque((value, 0, _Holder()) for value in roots)
        seen: dict[tuple[int, _Holder], object] = {}
        while due and len(seen) < _MAX_OBJECTS:
            value, depth, holder = due.popleft()
            if (id(value), holder) in seen:
                continue
            seen[id(value), holder], kind = value, type(value)
            if kind is str:
                yield value, holder
            elif issubclass(kind, (dict, list, tuple, set, deque)) or kind is _CACHE:
                tables += [value] if kind is dict and not (depth or holder.cached) else []
                cached, filed = holder.cached or kind is _CACHE, _filed_under(keys, value)
                members = _members(value)[-_MAX_OBJECTS // 10 :]
                due.extend((each, depth, _Holder(cached, holder.keyed or id(each) in filed)) for each in members)
            elif kind is FunctionType:
                closure = () if "resolveai_sdk" in value.__code__.co_filename else value.__closure__ or ()
                held = (value.__defaults__, value.__kwdefaults__, vars(value), *gc.get_referents(*closure))
                due.extend((each, depth, _Holder(keyed=holder.keyed)) for each in held)
            elif issubclass(kind, type):
                attributes = dict(vars(value))
                is_own = attributes.get("__module__") in own
                due.extend((each, depth, _Holder()) for each in attributes.values() if is_own)
            elif not (issubclass(kind, ModuleType) or str(kind.__module__).startswith("resolveai_sdk")):
                inner = depth + (kind.__module__ not in own)
                tables += [] if inner or holder.cached else [_fields(value)]
                due.extend((each, inner, holder) for each in _fields(value).copy().values() if inner <= _LIBRARY_DEPTH)


def _filed_under(keys: Collection[str], container: object) -> set[int]:
    """The identities of a dictionary's keys and values, where the key is or holds one of these, as "chat:C-17" does."""

    def fits(key: object) -> bool:
        if isinstance(key, tuple):
            return any(map(fits, key))
        text = str(key) if type(key) in (str, int) else ""
        return any(each == text or (len(each) > 2 and each in text) for each in keys)

    entries = list(dict.items(container))[-_LARGEST_TABLE:] if keys and isinstance(container, dict) else ()
    return {id(part) for entry in entries if fits(entry[0]) for part in entry}


def _is_altered(table: dict[Any, Any], before: dict[Any, Any]) -> bool:
    """An entry is gone, or a text has become another. Filling a blank, counting and setting a flag are none of that."""
    texts = ((old, table.get(key)) for key, old in before.items() if type(old) is str and old)
    return not before.keys() <= table.keys() or any(type(new) is str and new != old for old, new in texts)


def _is_among(text: str, calls: list[Json]) -> bool:
    """A recorded call also has the defaults that the model left out."""
    with suppress(ValueError, AttributeError):
        written = json.loads(text).items() if text.startswith("{") else ()
        return bool(written) and any(all(call.get(name) == value for name, value in written) for call in calls)
    return False


def _members(container: object) -> list[object]:
    """The collector leaves out the keys of a dictionary that has only text for keys."""
    return [*gc.get_referents(container), *(dict.keys(container) if isinstance(container, dict) else ())]


def _fields(value: object) -> dict[str, object]:
    """Not by attribute, which would wake a lazy object."""
    try:
        fields = object.__getattribute__(value, "__dict__")
    except Exception:  # A proxy may raise anything.
        return {}
    return fields if type(fields) is dict else {}


def _longest_text(value: Json) -> str:
    return max((each for each in leaves(value) if isinstance(each, str)), key=len, default="").strip().casefold()
