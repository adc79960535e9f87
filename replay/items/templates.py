"""Results that agree with their call's arguments: templates such as `{{order}}`, and recorded results made to fit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import UNSET

from contracts.activity import NAME_WORD, leaves
from contracts.arguments import is_free_text
from contracts.figures import figures
from contracts.phrases import states
from kernel.documents import Json, dumps
from resolveai_sdk.values import map_texts

_SLOT = re.compile(r"\{\{\s*([\w.-]+)\s*\}\}")
_ABSENT = object()


def fill(template: Json, arguments: Json) -> Json:
    """Text that is one slot and nothing else takes the argument's type. A slot that names nothing stays."""

    def filled(text: str) -> Json:
        if (slot := _SLOT.fullmatch(text)) and (value := _argument(slot[1], arguments)) is not _ABSENT:
            return value
        return _SLOT.sub(lambda slot: _spelled(slot, arguments), text)

    return map_texts(template, filled)


def _argument(path: str, value: Json) -> Json:
    for name in path.split("."):
        value = value.get(name, _ABSENT) if isinstance(value, dict) else _ABSENT
    return value


def _spelled(slot: re.Match[str], arguments: Json) -> str:
    value = _argument(slot[1], arguments)
    if value is _ABSENT:
        return slot[0]
    return value if isinstance(value, str) else dumps(value)


_NUMBER = re.compile(r"(?<![\w.])(?<!\w-)\d+(?:,\d{3})*(?:\.(\d+))?(?![\w-]|\.\d)")


class _Change(NamedTuple):
    name: str
    old: Json
    new: Json


def restated(result: Json, recorded: Json, asked: Json) -> Json:
    """Wherever the result echoes a recorded argument, it gets the new one. UNSET if an old value would still show."""
    changes = list(_changes("", recorded, asked))
    echoed = _echoed("", result, changes) if changes else result
    current = " ".join(map(str, leaves(asked)))
    texts = [str(leaf) for leaf in leaves(echoed)]
    stale = [mark for change in changes for mark in _marks(change) if not states(current, mark)]
    return UNSET if any(states(text, mark) for mark in stale for text in texts) else echoed


def _changes(name: str, old: Json, new: Json) -> Iterator[_Change]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changes(key, old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for pair in zip(old, new, strict=True):
            yield from _changes(name, *pair)
    elif old != new:
        yield _Change(name, old, new)


def _echoed(name: str, value: Json, changes: list[_Change]) -> Json:
    same = [
        change for change in changes if change.old == value and isinstance(change.old, bool) == isinstance(value, bool)
    ]
    # A flag or a small number turns up in any result by chance, so only its own name makes it an echo.
    if change := next((each for each in same if each.name == name), same[0] if same and _is_distinct(value) else None):
        return change.new
    if isinstance(value, dict):
        return {key: _echoed(key, field, changes) for key, field in value.items()}
    if isinstance(value, list):
        return [_echoed(name, item, changes) for item in value]
    numbers = {change.old: change.new for change in changes if _is_number(change.old) and _is_number(change.new)}
    if _is_number(value):
        in_cents = (round(new * 100) for old, new in numbers.items() if old and round(old * 100) == value)
        return next(in_cents, value)
    return _in_text(value, changes, numbers) if isinstance(value, str) else value


def _in_text(text: str, changes: list[_Change], numbers: dict[float, float]) -> str:
    def number(found: re.Match[str]) -> str:
        new = numbers.get(float(found[0].replace(",", "")))
        return found[0] if new is None else f"{new:.{len(found[1] or '')}f}" if float(new).is_integer() else str(new)

    words = {
        old.lower(): new for _, old, new in changes if isinstance(old, str) and isinstance(new, str) and old.strip()
    }
    text = _NUMBER.sub(number, text)
    if not words:
        return text
    pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda found: words.get(found[0].lower(), found[0]), text, flags=re.I)


def _marks(change: _Change) -> list[str]:
    """The words by which a result would show the old value."""
    if isinstance(change.old, bool) or isinstance(change.new, bool):
        return [" ".join(NAME_WORD.findall(change.name))] if change.name else []
    if is_free_text(change.name, change.old):
        return [figure.text for figure in figures(change.old) if not figure.is_count]
    return [
        str(leaf) for leaf in leaves(change.old) if str(leaf).strip() and (isinstance(leaf, str) or _is_distinct(leaf))
    ]


def _is_distinct(value: Json) -> bool:
    return bool(value) and not isinstance(value, bool) and value != 1


def _is_number(value: Json) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e15
