"""Reading loosely typed values, as other tools write them."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

import msgspec

from kernel.documents import MAX_DEPTH, Json, dumps, loads
from kernel.errors import Invalid

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_decode = msgspec.json.Decoder().decode


_REPR = re.compile(r"\[?\{'|\['")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_MAX_REPR = 100_000


def first(mapping: Mapping[str, Json], *keys: str) -> Json:
    """The value of the first key that has one."""
    for key in keys:
        if key in mapping and (value := mapping[key]) is not None:
            return value
    return None


def dig(value: Json, *path: str) -> Json:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def unpacked(value: Json) -> Json:
    """The object or list that a text spells out. Anything else is left as it is."""
    return decoded(value) if isinstance(value, str) and value.lstrip().startswith(("{", "[")) else value


def structured(value: Json) -> Json:
    """Like `unpacked`, also for the `repr` that many Python frameworks make of a dictionary or a list."""
    if not isinstance(value, str) or not _REPR.match(value) or len(value) > _MAX_REPR:
        return unpacked(value)
    try:
        return loads(dumps(ast.literal_eval(value)))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError, Invalid):
        return value


def decoded(value: Json) -> Json:
    """The value that a text spells out, if it is JSON."""
    if not isinstance(value, str):
        return value
    if len(value) <= 2 * MAX_DEPTH or value.count("{") + value.count("[") <= MAX_DEPTH:
        try:
            return _decode(value)  # several times faster, and it refuses what it cannot keep
        except (msgspec.DecodeError, UnicodeError):
            pass
    try:
        return loads(value)
    except Invalid:
        return value


def as_object(value: Json) -> dict[str, Json]:
    value = unpacked(value)
    return value if isinstance(value, dict) else {}


def as_list(value: Json) -> list[Json]:
    value = unpacked(value)
    return value if isinstance(value, list) else [] if value is None else [value]


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else dumps(value)


def as_count(value: Json) -> int:
    if type(value) is int and 0 <= value <= 10**12:
        return value
    try:
        return min(max(int(value or 0), 0), 10**12)
    except (TypeError, ValueError, OverflowError):
        return 0


@lru_cache(maxsize=256)
def snake_case(name: str) -> str:
    return _CAPITAL.sub("_", name).lower()


def nanoseconds(time: Json) -> int:
    """Since 1970, from ISO 8601 text (UTC unless it says otherwise) or a number in any usual unit. 0 if absent."""
    if not time or time == "0":
        return 0
    if isinstance(time, str) and not _NUMBER.fullmatch(time):
        moment = datetime.fromisoformat(time.strip().removesuffix(" UTC"))
        return max((moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // timedelta(microseconds=1) * 1000, 0)
    number = decoded(time)
    if not isinstance(number, (int, float)) or not 0 < number < 10**20:
        raise ValueError(f"{str(time)[:40]} is not a time")
    return int(number * next(unit for unit in (10**9, 10**6, 10**3, 1) if number * unit < 10**20))


def moment(since_1970_ns: int) -> datetime | None:
    """None too for a time that no calendar has, so that the rest of its run is kept."""
    with suppress(OverflowError):
        return EPOCH + timedelta(microseconds=since_1970_ns // 1000) if since_1970_ns else None
    return None
