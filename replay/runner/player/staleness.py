"""Whether a real read may be out of date. A trial's writes are only served, so no real tool has seen them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from contracts.activity import fields, leaves, name_words
from contracts.run import Effect
from kernel.documents import Json, loads
from kernel.errors import Invalid
from replay.runner.transcript import ServedCall


def may_be_stale(read: ServedCall, found: Json, writes: Iterable[ServedCall]) -> bool:
    return any(not is_search(read.arguments) or _may_show(write, read, found) for write in writes)


def earlier_writes(history: Sequence[Mapping[str, Json]], effects: Mapping[str, Effect]) -> Iterator[ServedCall]:
    """The writes of the turns before the item's."""
    for call in (call.get("function", {}) for message in history for call in message.get("tool_calls") or ()):
        if effects.get(name := str(call.get("name")), "write") == "write":
            arguments = call.get("arguments")
            with suppress(Invalid, TypeError):
                arguments = loads(arguments)
            yield ServedCall(name, arguments, "write", "run")


def is_search(arguments: Json) -> bool:
    """Whether a read is asked in words. A read that names a record, or nothing, may show any write."""
    texts = [leaf for leaf in leaves(arguments) if isinstance(leaf, str)]
    return bool(texts) and all(len(text.split()) > 1 for text in texts)


def _may_show(write: ServedCall, search: ServedCall, found: Json) -> bool:
    """Whether a search is about the same things as a write: by their names, their values or their words."""
    subjects = {word for path, _ in fields(found) for key in path for word in name_words(key)}
    answer = " ".join(map(str, leaves(found))).casefold()
    written = [leaf.casefold() for leaf in leaves([write.arguments, write.output]) if isinstance(leaf, str)]
    prose = _words([text for text in leaves(write.arguments) if " " in str(text)])
    return (
        not subjects.union(name_words(search.tool)).isdisjoint(name_words(write.tool))
        or any(len(text) > 2 and text in answer for text in written)
        or not prose.isdisjoint(_words(search.arguments))
    )


def _words(value: Json) -> set[str]:
    return set(re.findall(r"\w{4,}", " ".join(map(str, leaves(value))).casefold()))
