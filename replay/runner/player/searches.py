"""Whether a search asks what a recorded one did, in other words. It decides only where the real tool cannot run.

The test is strict, since a query about another subject must miss: every word of substance has to stay.
"""

import re
from collections.abc import Collection
from contextlib import suppress

from contracts.activity import leaves, name_words
from contracts.arguments import is_free_text
from contracts.phrases import COMMON_ENGLISH
from kernel.documents import Json, loads
from kernel.errors import Invalid
from replay.items.recordings import fingerprint_of

_QUERY_NAMES = frozenset(name_words("input keywords phrase prompt q query question search terms text topic"))
_LIMIT = re.compile(r"limit|(top_?)?[kn]|(max|num|n)_?(results|rows|items|hits)|page_?size|per_?page", re.IGNORECASE)
_PAGE = re.compile(r"page(_?(no|num|number|index))?", re.IGNORECASE)
_CODE = re.compile(r"[=<>{}|\\*\"]|\w[(:]\S|(^| )-|^\s*(?i:select) |\b(AND|OR|NOT)\b")
_WORD = re.compile(r"\w+(?:[-.@/'’]\w+)*")
_ENDING = re.compile(r"(?<=[a-z]{3})(ation|age|ing|ies|ed|y|s|['’]s)$|(?<=[a-z]{5})es?$")
_EXACT = re.compile(r"\d|n['’]t$|^(no|non|not|never|without|except|or|before|after|over|under|than)$")
"""Words that change what is asked wherever they came from."""
_ASKING = re.findall(
    r"\w+",
    "about any can could details do does get how i info information me my please policies policy regarding there what "
    "will would",
)
_FILLER = {word for word in (*COMMON_ENGLISH, *_ASKING) if not _EXACT.search(word)}


def rewording(tool: str, recorded: Json, asked: Json, context: Json) -> int | None:
    """How many words two calls of a search differ by, or None if they may ask different things.

    `context` is the conversation and the recorded answer, from which the new query may take further words.
    """
    if not (isinstance(recorded, dict) and isinstance(asked, dict) and recorded.keys() == asked.keys()):
        return None
    changed = [name for name in asked if fingerprint_of([asked[name]]) != fingerprint_of([recorded[name]])]
    if len(changed) != 1 or not all(_is_query(changed[0], each[changed[0]]) for each in (recorded, asked)):
        return None
    old, new = recorded[changed[0]], asked[changed[0]]
    own = {_stem(word) for word in name_words(tool)}
    known = {_stem(word) for leaf in leaves(context) for word in _WORD.findall(str(leaf))}
    if not _same_subject(_subject(old, own), _subject(new, own), known, directed=" to " in f"{old} {new}".casefold()):
        return None
    return len(set(old.casefold().split()) ^ set(new.casefold().split())) or 1


def with_recorded_limit(recorded: Json, asked: Json, found: Json) -> Json:
    """The arguments asked. A higher limit is put back if the recording found fewer rows, which is all there are."""
    if not (isinstance(recorded, dict) and isinstance(asked, dict)) or (rows := _rows(found)) is None:
        return asked
    if any(_PAGE.fullmatch(name) and value not in (None, 0, 1) for name, value in asked.items()):
        return asked  # The limit decides where a later page starts.
    limits = ((name, recorded.get(name), asked[name]) for name in asked if _LIMIT.fullmatch(name))
    return asked | {name: old for name, old, new in limits if type(old) is type(new) is int and rows < old < new}


def _rows(found: Json) -> int | None:
    """Of a list, alone or beside its count. Any other field may say that there is more, or repeat the limit."""
    if isinstance(found, str):
        with suppress(Invalid):
            found = loads(found)
    parts = list(found.values()) if isinstance(found, dict) else [found]
    counts = [len(each) for each in parts if isinstance(each, list)]
    others = (each for each in parts if each and not isinstance(each, list))
    return counts[0] if len(counts) == 1 and all(type(each) is int and each == counts[0] for each in others) else None


def _is_query(name: str, value: Json) -> bool:
    named = not _QUERY_NAMES.isdisjoint(name_words(name)[-1:])
    return isinstance(value, str) and (named or is_free_text(name, value)) and not _CODE.search(value)


def _same_subject(old: list[str], new: list[str], known: Collection[str], *, directed: bool) -> bool:
    added = [word for word in new if word not in old]
    kept = [word for word in new if word in old]
    # "Paris to Rome" is not "Rome to Paris", and nor is "2 adults 3 children" the other way round.
    in_order = directed or any(_EXACT.search(word) or word == "from" for word in old)
    has_all = kept == old if in_order else set(kept) == set(old)
    return bool(old) and has_all and all(word in known and not _EXACT.search(word) for word in added)


def _subject(query: str, of_the_tool: Collection[str]) -> list[str]:
    """Capitals make a word count, as in "plan A" and "IT support"."""
    words = (
        word for word in _WORD.findall(query) if word.casefold() not in _FILLER or (word.isupper() and word != "I")
    )
    return [stem for stem in map(_stem, words) if stem not in of_the_tool]


def _stem(word: str) -> str:
    """Finer than the stems of `topic_words`, to which "insulin" is "insurance"."""
    word = word.casefold()
    return word if _EXACT.search(word) else _ENDING.sub("", word)
