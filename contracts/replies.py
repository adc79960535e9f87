"""How one reply differs from what other replies to the same input always say."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import TypeAlias

from contracts.checks.reply import MAX_FACTS, readings_in, topic_of
from contracts.contract import Contract
from contracts.figures import Figure, currencies
from contracts.phrases import allows, is_common, sentences, topic_words
from contracts.said import Pair, Said, addresses_in, words_of

Change: TypeAlias = frozenset[str]
"""The figures or words by which a contract can accept it."""

_GARBLED = re.compile(r"&(?:lt|gt|amp|quot|#\w+);|\\[nu]|\ufffd|[ÃÂ][\x80-\xbf]|â€")
"""What is left of text that was escaped or decoded once too often."""
_TELLING_WORDS = 2
"""One word comes and goes with the wording."""


def changes(before: Sequence[Said], now: Said, *, guard: bool, stock: Collection[Pair] = ()) -> Iterator[Change]:
    """A guard's contract sees a swapped figure itself. `stock` is what the agent says to most, such as a sign-off."""
    yield from _figure_changes(before, now, guard=guard)
    yield from _reversals(before, now)
    yield from _omissions(before, now)
    yield from _dropped_statements(before, now, stock)
    yield from _edited_facts(before, now, stock)
    yield from _swapped_names(before, now, stock)
    yield from _withheld_results(before, now)
    yield from _emptied_notes(before, now)
    if len(spoken := {each.language for each in before} - {None}) == 1 and now.language not in (*spoken, None):
        yield _new_words(before, now)
    if _GARBLED.search(now.text) and not any(_GARBLED.search(each.text) for each in before):
        yield frozenset(words_of(" ".join(_GARBLED.findall(now.text))))


def shows_more(before: Sequence[Said], now: Said) -> bool:
    """Whether, of the same model answers, it passes on what the baseline holds back, such as a planner's notes."""
    alike = [each.topic for each in before if each.answers == now.answers]
    return bool(alike) and len((now.topic & now.model_topic).difference(*alike)) >= _TELLING_WORDS


def added_by_the_prompt(before: Sequence[Said], now: Sequence[Said]) -> set[str]:
    """The words that are new to the prompt, and that every new reply has in a sentence which says something new.

    Where the prompt has only lost a rule, they are the words of the tools that the baseline always held back.
    """
    known = set().union(*(each.topic for each in before))
    if now[0].prompt_words < before[0].prompt_words:
        looked_up = set.intersection(*(each.words & each.looked_up for each in now))
        return {word for word in looked_up if topic_words(word) - known}
    if not (added := now[0].prompt_words.difference(*(each.prompt_words | each.words for each in before))):
        return set()

    def in_new_sentences(reply: Said) -> set[str]:
        topics = {sentence: topic_words(sentence) for sentence in sentences(reply.text)}
        return words_of(" ".join(text for text, topic in topics.items() if 2 * len(topic & known) <= len(topic)))

    return {word for word in added.intersection(*map(in_new_sentences, now)) if topic_words(word) - known}


def accepted_by(contract: Contract) -> set[str]:
    named = [*contract.reply_facts, contract.right_answer or "", *(contract.reply.may_state if contract.reply else ())]
    text = " ".join(named)
    return readings_in(named) | currencies(text) | words_of(text) | addresses_in(text)


def _figure_changes(before: Sequence[Said], now: Said, *, guard: bool) -> Iterator[Change]:
    always = {each for each in before[0].figures if all(_among(each, other.figures) for other in before)}
    dropped = {each for each in always if not _among(each, now.figures)}
    new = [each for each in now.figures if not any(_among(each, other.figures) for other in before)]
    swappable = {_kind(each) for each in dropped if not guard} - {"id", "number", "time"}
    yield from (each.readings for each in new if _kind(each) in swappable)
    # A guard's contract pins no figure of a listing, since one run does not show which of them always come.
    is_listing = len(always) > MAX_FACTS
    from_listing = guard and is_listing and any(each.kind in ("amount", "time", "date") for each in dropped)
    if from_listing or (dropped & before[0].own_figures and len(always) <= MAX_FACTS + 1):
        yield frozenset().union(*(each.readings for each in new))


def _reversals(before: Sequence[Said], now: Said) -> Iterator[Change]:
    for word, how in now.stances.items():
        if all(each.stances.get(word, how).isdisjoint(how) for each in before):
            yield frozenset({word})
    if allows(now.text) and all(allows(each.text) is False for each in before):
        yield _new_words(before, now)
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
        topic = set.intersection(*(each.topic for each in before))
        yield from [frozenset()] if topic and topic.isdisjoint(now.topic) else []


def _dropped_statements(before: Sequence[Said], now: Said, stock: Collection[Pair]) -> Iterator[Change]:
    """A sentence from the prompt or a tool, such as a warning, unless half as many words have come in its place."""
    always = set.intersection(*(each.topic for each in before)) - topic_of([*map(list, stock)])
    brought = now.topic.difference(*(each.topic for each in before))
    for statement in {statement & always for each in before for statement in each.statements} if always else ():
        lost = statement - now.topic
        is_gone = 3 * len(lost) > 2 * len(statement) and 2 * len(brought) < len(lost)
        if is_gone and len(quoted := lost & before[0].quoted) >= _TELLING_WORDS and quoted - before[0].asked:
            yield frozenset()


def _edited_facts(before: Sequence[Said], now: Said, stock: Collection[Pair]) -> Iterator[Change]:
    """One word of the prompt has been swapped, and the reply passes that on: "the blue bin" is "the green bin"."""
    if not (lost := set.intersection(*(each.pairs for each in before)).difference(now.pairs, stock)):
        return
    lost &= before[0].prompt_pairs - now.prompt_pairs
    gained = (now.pairs & now.prompt_pairs).difference(before[0].prompt_pairs, *(each.pairs for each in before))
    for old, new in ((old, new) for old in lost for new in gained if not any(map(is_common, (*old, *new)))):
        if old[0] == new[0] or old[1] == new[1]:
            yield frozenset(new).difference(old)


def _swapped_names(before: Sequence[Said], now: Said, stock: Collection[Pair]) -> Iterator[Change]:
    """The prompt has another name in place of one that the reply passes on, as when it is given the wrong customer."""
    lost = set.intersection(*(each.words & each.prompt_names for each in before)) - now.prompt_words - now.words
    gained = (now.words & now.prompt_names).difference(*(each.prompt_words | each.words for each in before))
    if lost.difference(*stock) and gained:
        yield frozenset(gained)


def _withheld_results(before: Sequence[Said], now: Said) -> Iterator[Change]:
    """A tool still gives what the baseline always passes on, but it no longer reaches the model or the reply."""
    always = set.intersection(*(each.topic & each.shown for each in before)) & topic_of(now.looked_up)
    if always and always.isdisjoint(now.topic | now.shown):
        yield frozenset()


def _emptied_notes(before: Sequence[Said], now: Said) -> Iterator[Change]:
    """A write, such as a ticket, that has none of what the baseline's always passes on in its free text."""
    for note in now.notes:
        always = set.intersection(*(each.notes.get(note, set()) for each in before))
        if len(always) >= _TELLING_WORDS and always.isdisjoint(now.written):
            yield frozenset()


def _new_words(before: Sequence[Said], now: Said) -> Change:
    return frozenset(now.words.difference(*(each.words for each in before)))


def _kind(figure: Figure) -> str:
    return "currency" if figure.kind == "id" and not re.search(r"\d", figure.text) else figure.kind


def _among(figure: Figure, others: set[Figure]) -> bool:
    return any(not figure.readings.isdisjoint(other.readings) for other in others)
