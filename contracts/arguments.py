"""Whether two calls of a tool are the same call.

Ids, amounts, dates and choices tell calls apart. A default that is spelt out and the wording of free text do not.
"""

import re
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from contracts.activity import fields, name_words
from contracts.figures import figures
from contracts.run import Step
from kernel.documents import Json

_PROSE_NAMES = frozenset(
    name_words(
        "answer body comment description details explanation feedback justification memo message msg notes "
        "rationale reason remarks reply response subject summary text title"
    )
)
_EXACT_NAMES = frozenset(
    name_words(
        "address category city cmd code command id item label line location name option path plan product query sql "
        "state statement status street type url"
    )
)
_NONCE = re.compile(r"idempoten|^nonce$", re.IGNORECASE)
_CODE = re.compile(r"[={}|\\]|\w\(| --?[a-z]")
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
_SHORT_SENTENCE = re.compile(r"[A-Z][a-z]*(?:,? [a-z]+){1,2}[.!]")
_SENTENCE = 4
"""Words. A choice can be a phrase too, such as "no longer needed"."""


class Signature(NamedTuple):
    """What an agent's code says of a tool's arguments."""

    defaults: Mapping[str, Json] = MappingProxyType({})
    volatile: Collection[str] = ()


UNDECLARED = Signature()


def signature_of(step: Step) -> Signature:
    defaults, volatile = step.attributes.get("defaults"), step.attributes.get("volatile")
    return Signature(defaults if isinstance(defaults, dict) else {}, volatile if isinstance(volatile, list) else ())


def with_defaults(arguments: Json, signature: Signature) -> Json:
    return (
        {**signature.defaults, **(arguments or {})} if arguments is None or isinstance(arguments, dict) else arguments
    )


def essential(value: Json, volatile: Collection[str]) -> Json:
    """A value without its volatile names, at any depth."""
    if isinstance(value, dict):
        return {key: essential(item, volatile) for key, item in value.items() if key not in volatile}
    return [essential(item, volatile) for item in value] if isinstance(value, list) else value


def without_rewording(recorded: Json, asked: Json, name: str = "") -> tuple[Json, Json]:
    """The arguments of two writes, less the free text that they only word differently, and less nonces."""
    if isinstance(recorded, dict) and isinstance(asked, dict):
        names = (key for key in recorded | asked if not _NONCE.search(key))
        pairs = {key: without_rewording(recorded.get(key), asked.get(key), key) for key in names}
        return {key: pair[0] for key, pair in pairs.items()}, {key: pair[1] for key, pair in pairs.items()}
    if isinstance(recorded, list) and isinstance(asked, list) and len(recorded) == len(asked):
        items = [without_rewording(*pair, name) for pair in zip(recorded, asked, strict=True)]
        return [pair[0] for pair in items], [pair[1] for pair in items]
    return (None, None) if recorded != asked and _is_reworded(name, recorded, asked) else (recorded, asked)


def is_free_text(name: str, value: Json) -> bool:
    """A phrase under a name such as `summary`, or a sentence that is no address, product or code."""
    if not isinstance(value, str):
        return False
    words = _WORD.findall(value)
    if is_prose_name(name):
        return len(words) > 1
    plain = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    is_sentence = (len(words) >= _SENTENCE and 2 * plain > len(words)) or bool(_SHORT_SENTENCE.fullmatch(value))
    return is_sentence and _EXACT_NAMES.isdisjoint(name_words(name)[-1:]) and not _CODE.search(value)


def free_texts(value: Json) -> list[str]:
    """Those among a call's arguments."""
    return [str(leaf) for path, leaf in fields(value) if is_free_text("".join(path[-1:]), leaf)]


def is_prose_name(name: str) -> bool:
    return not _PROSE_NAMES.isdisjoint(name_words(name)[-1:])


def _is_reworded(name: str, recorded: Json, asked: Json) -> bool:
    if not (is_free_text(name, recorded) or is_free_text(name, asked)):
        return False
    if not recorded:
        return is_prose_name(name) and isinstance(asked, str)
    if not (isinstance(recorded, str) and isinstance(asked, str) and asked.strip()):
        return False
    ours, theirs = (_WORD.findall(text.casefold()) for text in (recorded, asked))
    may_be_choices = name_words(name)[-1:] == ("reason",) and max(len(ours), len(theirs)) < _SENTENCE
    return not (may_be_choices and set(ours).isdisjoint(theirs)) and not _contradict(recorded, asked)


def _contradict(one: str, other: str) -> bool:
    """Each has an id, an amount or a date where the other has another. To leave one out is only to be brief."""
    ours, theirs = ([figure for figure in figures(text) if not figure.is_count] for text in (one, other))
    shared = {reading for figure in ours for reading in figure.readings}
    shared &= {reading for figure in theirs for reading in figure.readings}
    left, right = ({figure.kind for figure in each if shared.isdisjoint(figure.readings)} for each in (ours, theirs))
    return not left.isdisjoint(right)
