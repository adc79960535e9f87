"""How one reply differs from what other replies to the same input always say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import TypeAlias

from contracts.activity import Activity, leaves, text_of
from contracts.checks.reply import MAX_FACTS, opening, prose, readings_in, results
from contracts.contract import Contract
from contracts.figures import Figure, currencies, figures, is_among, plain_text
from contracts.phrases import language, sides, topic_words
from contracts.run import RunDocument

Change: TypeAlias = frozenset[str]
"""The figures or words by which a contract can accept it."""

_WORD = re.compile(r"((?:\b(?:not|no|never|cannot|no longer)|n['’]t)(?: (?:be|been|yet|an?))? |\bnon-)?\b([a-z]{4,})\b")
"""An English word, and the denial before it if there is one."""
_ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]{1,64}@)?(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,}(?:/[\w./%=?#-]*\w)?")
"""A link, a host, an e-mail address or a file's name."""
_GARBLED = re.compile(r"&(?:lt|gt|amp|quot|#\w+);|\\[nu]|\ufffd|[ÃÂ][\x80-\xbf]|â€")
"""What is left of text that was escaped or decoded once too often."""
_EMPTY_WORDS = frozenset(
    {"able", "anything", "done", "find", "have", "help", "hesitate", "know", "need", "ok", "success", "sure", "worry"}
)
"""These come and go with the wording."""
_WORKED_OUT_FROM = 12


class Said:
    """One trial's reply, and where its parts came from."""

    def __init__(self, run: RunDocument) -> None:
        self._activity = Activity(run, {})
        self.text = prose(self._activity)
        self.answers = [step.output for step in run.steps if step.layer == "provider"]

    @cached_property
    def words(self) -> set[str]:
        return _words(self.text)

    @cached_property
    def figures(self) -> set[Figure]:
        """A currency stands among them as an id."""
        return {*figures(self.text), *(Figure("id", name, frozenset({name})) for name in currencies(self.text))}

    @cached_property
    def stances(self) -> dict[str, set[bool]]:
        return _stances(self.text)

    @cached_property
    def sides(self) -> set[tuple[int, bool]]:
        return sides(self.text)

    @cached_property
    def own_figures(self) -> set[Figure]:
        """Those that come from the agent's prompt or code, such as a notice period, and are no sum."""
        given = readings_in([*results(self._activity), *opening(self._activity)])
        numbers = sorted(float(each) for each in given if re.fullmatch(r"\d{1,9}(\.\d+)?", each))[:_WORKED_OUT_FROM]
        given |= readings_in(round(each, 2) for a, b in combinations(numbers, 2) for each in (a + b, b - a, a * b))
        return {each for each in figures(self.text) if not (each.is_count or is_among(each, given))}

    @cached_property
    def language(self) -> str | None:
        return language(self.text)

    @cached_property
    def addresses(self) -> set[str]:
        """Not those that the customer gave."""
        return _addresses(self.text) - _addresses(text_of(opening(self._activity)))

    @cached_property
    def labels(self) -> set[str]:
        """The one-word values of tools' results that it passes on, such as a status or the name of a source."""
        values = {leaf.casefold() for leaf in leaves(results(self._activity)) if isinstance(leaf, str)}
        return (values & self.words) - _EMPTY_WORDS - _words(text_of(opening(self._activity)))

    @cached_property
    def passes_on_an_answer(self) -> bool:
        """Whether it has every word of something that the model wrote."""
        written = (each.get("text") for each in self.answers if isinstance(each, dict))
        whole = self.words | _words(text_of(self._activity.reply).replace("\\n", " "))
        return any(_words(text) <= whole for text in written if isinstance(text, str))


def changes(before: Sequence[Said], now: Said, *, guard: bool) -> Iterator[Change]:
    """A guard's contract sees a swapped figure itself."""
    yield from _figure_changes(before, now, swaps=not guard)
    yield from _reversals(before, now)
    yield from _omissions(before, now)
    if len(spoken := {each.language for each in before} - {None}) == 1 and now.language not in (*spoken, None):
        yield _new_words(before, now)
    if _GARBLED.search(now.text) and not any(_GARBLED.search(each.text) for each in before):
        yield frozenset(_words(" ".join(_GARBLED.findall(now.text))))


def accepted_by(contract: Contract) -> set[str]:
    named = [*contract.reply_facts, contract.right_answer or "", *(contract.reply.may_state if contract.reply else ())]
    text = " ".join(named)
    return readings_in(named) | currencies(text) | _words(text) | _addresses(text)


def _figure_changes(before: Sequence[Said], now: Said, *, swaps: bool) -> Iterator[Change]:
    always = {each for each in before[0].figures if all(_among(each, other.figures) for other in before)}
    dropped = {each for each in always if not _among(each, now.figures)}
    new = [each for each in now.figures if not any(_among(each, other.figures) for other in before)]
    swappable = {_kind(each) for each in dropped if swaps} - {"id", "number", "time"}
    yield from (each.readings for each in new if _kind(each) in swappable)
    if dropped and dropped & before[0].own_figures and len(always) <= MAX_FACTS + 1:
        yield frozenset().union(*(each.readings for each in new))


def _reversals(before: Sequence[Said], now: Said) -> Iterator[Change]:
    for word, how in now.stances.items():
        if all(each.stances.get(word, how).isdisjoint(how) for each in before):
            yield frozenset({word})
    taken, ever = now.sides, [each.sides for each in before]
    if any((pair, not side) in taken.difference(*ever) for pair, side in set.intersection(*ever) - taken):
        yield _new_words(before, now)


def _omissions(before: Sequence[Said], now: Said) -> Iterator[Change]:
    links = set.intersection(*(each.addresses for each in before))
    if len(links) <= MAX_FACTS and any(link not in now.text.casefold() for link in links):
        yield frozenset(now.addresses - links)
    # Other wording brings other words. A reply that brings none has only left something out.
    if not _new_words(before, now) and set.intersection(*(each.labels for each in before)) - now.words:
        yield frozenset()
    if now.answers and not any(each.answers for each in before):  # The agent's code used to answer this itself.
        topic = set.intersection(*(topic_words(each.text) for each in before))
        yield from [frozenset()] if topic and topic.isdisjoint(topic_words(now.text)) else []


def _new_words(before: Sequence[Said], now: Said) -> Change:
    return frozenset(now.words.difference(*(each.words for each in before)))


def _kind(figure: Figure) -> str:
    return "currency" if figure.kind == "id" and not re.search(r"\d", figure.text) else figure.kind


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", plain_text(text).casefold()))


def _addresses(text: str) -> set[str]:
    return set(_ADDRESS.findall(text.casefold()))


def _stances(text: str) -> dict[str, set[bool]]:
    found: dict[str, set[bool]] = defaultdict(set)
    for denial, word in _WORD.findall(text.casefold()):
        found[word].add(not denial)
    return {word: how for word, how in found.items() if word not in _EMPTY_WORDS}


def _among(figure: Figure, others: set[Figure]) -> bool:
    return any(not figure.readings.isdisjoint(other.readings) for other in others)
