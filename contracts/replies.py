"""How one reply differs from what other replies to the same input always say.

Wording is the model's own, and comes and goes. What counts is what a reply passes on from the tools and the prompt.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from contracts.activity import brief
from contracts.checks.reply import readings_in
from contracts.contract import Contract
from contracts.figures import Figure, currencies
from contracts.phrases import TELLING_WORDS, allows, denies, terms_of
from contracts.said import Said, addresses_in, words_of

_GARBLED = re.compile(r"&(?:lt|gt|amp|quot|#\w+);|\\[nu]|\ufffd|[ÃÂ][\x80-\xbf]|â€")
"""What is left of text that was escaped or decoded once too often."""


class Change(NamedTuple):
    told: str
    """It quotes the reply, so it is shown and never signed."""
    words: frozenset[str] = frozenset()
    """A contract that names one of these figures or words accepts it."""
    wording: bool = False
    """Other wording may do this now and then, as by leaving a detail out."""


def changes(before: Sequence[Said], now: Said, stock: Collection[str] = ()) -> Iterator[Change]:
    """`stock` has the terms that the agent says to most, such as those of a sign-off."""
    yield from _figure_changes(before, now)
    yield from _transposed(before, now)
    yield from _mismatched(before, now)
    yield from _reversals(before, now)
    yield from _omissions(before, now)
    yield from _other_values(before, now)
    yield from _dropped_statements(before, now, stock)
    yield from _edited_away(before, now, stock)
    yield from _withheld_results(before, now)
    yield from _emptied_notes(before, now)
    if len(spoken := {each.language for each in before} - {None}) == 1 and now.language not in (*spoken, None):
        yield Change(f"is in {now.language}", _new_words(before, now))
    if now.is_cut_off and not any(each.is_cut_off for each in before):
        yield Change("is cut off by a limit on tokens")
    if (garbled := _GARBLED.findall(now.text)) and not any(_GARBLED.search(each.text) for each in before):
        yield Change(f"has {brief(garbled[0])} in its text", frozenset(words_of(" ".join(garbled))))


def shows_more(before: Sequence[Said], now: Said) -> bool:
    """Whether, of the same model answers, it passes on what the baseline holds back, such as a planner's notes."""
    alike = [each.topic for each in before if each.answers == now.answers]
    return bool(alike) and len((now.topic & now.model_topic).difference(*alike)) >= TELLING_WORDS


def shows_less(before: Sequence[Said], now: Said) -> bool:
    """Whether it lacks what the agent's code always adds, such as a notice, and has nothing in its place."""
    always = set.intersection(*(each.from_code for each in before))
    return bool(always - now.whole) and now.from_code.issubset(set().union(*(each.from_code for each in before)))


def added_by_the_prompt(before: Sequence[Said], now: Sequence[Said], stock: Collection[str] = ()) -> set[str]:
    """The words of the prompt's new sentences that every new reply has, and no other did."""
    written = " ".join(now[0].sources.rules_not_in(before[0].sources))
    always = terms_of(written).intersection(*(each.terms for each in now))
    added = always.difference(stock, *(each.terms for each in before))
    return {word for word in words_of(written) | readings_in([written]) if terms_of(word) & added}


def no_longer_held_back(before: Sequence[Said], now: Sequence[Said]) -> set[str]:
    """The words and figures of a tool's value that every new reply gives and no other did, such as a staff note.

    A part of one is enough once the prompt has lost a rule.
    """
    gone = before[0].sources.rules_not_in(now[0].sources)
    lost_a_rule = any(map(denies, gone)) or words_of(now[0].sources.prompt) < words_of(before[0].sources.prompt)
    known = set().union(*(each.tokens for each in before))

    def is_told(tokens: set[str], reply: Said) -> bool:
        given = tokens & reply.tokens
        return bool(given - known) and (lost_a_rule or 2 * len(given - known) > len(tokens))

    told = (text for text, tokens in now[0].sources.values.items() if all(is_told(tokens, each) for each in now))
    return {each for text in told for each in words_of(text) | readings_in([text])}


def accepted_by(contract: Contract) -> set[str]:
    named = [*contract.reply_facts, contract.right_answer or ""]
    text = " ".join(named)
    return readings_in(named) | currencies(text) | words_of(text) | addresses_in(text)


def _figure_changes(before: Sequence[Said], now: Said) -> Iterator[Change]:
    first = before[0]
    missing = (each for each in first.figures if each.readings.isdisjoint(now.readings))
    dropped = sorted(each for each in missing if not any(each.readings.isdisjoint(it.readings) for it in before))
    new = sorted(each for each in now.figures if all(each.readings.isdisjoint(it.readings) for it in before))
    by_kind = {_kind(each, now): each for each in reversed(new)}
    for old in dropped:
        other = by_kind.get(kind := _kind(old, first))
        if other and kind not in ("id", "number", "time"):
            yield Change(f"says {other.text} in place of {old.text}", other.readings)
        elif old in first.passed_on:
            is_detail = not other and old.readings.isdisjoint(first.sources.receipts)
            yield Change(f"no longer says {old.text}", other.readings if other else frozenset(), wording=is_detail)


def _transposed(before: Sequence[Said], now: Said) -> Iterator[Change]:
    """Two figures have changed places, as a departure and an arrival can."""

    def usual(label: str) -> Figure | None:
        found = [each.labelled[label] for each in before if label in each.labelled]
        return found[0] if 2 * len(found) > len(before) and len({each.readings for each in found}) == 1 else None

    moves = ((old, new) for label, new in now.labelled.items() if (old := usual(label)) and old.kind == new.kind)
    moved = {(old.readings, new.readings): (old, new) for old, new in moves if old.readings != new.readings}
    if swapped := [sorted(each.text for each in pair) for key, pair in moved.items() if key[::-1] in moved]:
        yield Change(f"gives {' and '.join(swapped[0])} in each other's place")


def _mismatched(before: Sequence[Said], now: Said) -> Iterator[Change]:
    """In a list of like records, one has another's figure, as when a room is given its neighbour's job."""

    def usual(of: Figure, kind: str) -> frozenset[str] | None:
        found = {
            partner and partner.readings for partner in (each.partners.get((of.readings, kind)) for each in before)
        }
        return found.pop() if len(found) == 1 else None

    for one, kind in product(sorted(now.figures), sorted({each.kind for each in now.figures})):
        if other := now.partners.get((one.readings, kind)):
            own, others = usual(one, kind), usual(other, one.kind)
            if own and others and own != other.readings and others != one.readings:
                yield Change(f"gives {other.text} for {one.text}, and not its own")
                return


def _reversals(before: Sequence[Said], now: Said) -> Iterator[Change]:
    for stem, affirms in now.stances.items():
        if all(each.stances.get(stem, affirms) != affirms for each in before):
            words = frozenset(word for word in now.words if stem in terms_of(word))
            word = min((each for each in before[0].words if stem in terms_of(each)), default=stem)
            yield Change(f"{'affirms' if affirms else 'denies'} {brief(word)}", words, wording=True)
    taken, ever = now.sides, [each.sides for each in before]
    other_side = any((pair, not side) in taken.difference(*ever) for pair, side in set.intersection(*ever) - taken)
    if other_side or (allows(now.text) and all(allows(each.text) is False for each in before)):
        yield Change("gives the opposite answer", _new_words(before, now))


def _omissions(before: Sequence[Said], now: Said) -> Iterator[Change]:
    links = set.intersection(*(each.addresses for each in before))
    for link in sorted(link for link in links if link not in now.text.casefold()):
        yield Change(f"no longer gives {link}", frozenset(now.addresses - links), wording=now.addresses <= links)
    # Other wording brings other words. A reply that brings none has only left something out.
    if not _new_words(before, now) and (lost := set.intersection(*(each.labels for each in before)) - now.words):
        yield Change(f"no longer says {brief(min(lost))}")
    if now.answers and not any(each.answers for each in before):
        topic = set.intersection(*(each.topic for each in before))
        if topic and topic.isdisjoint(now.topic):
            yield Change("leaves to the model what the agent's code used to answer")


def _other_values(before: Sequence[Said], now: Said) -> Iterator[Change]:
    """One of a tool's values stands in place of another, such as the billing address for the delivery address."""
    always, known = set.intersection(*(each.topic for each in before)), set().union(*(each.topic for each in before))
    lost = [text for text, topic in before[0].sources.names.items() if topic - now.topic and topic <= always]
    names = now.sources.names if lost else {}
    if gained := [text for text, topic in names.items() if topic - known and topic <= now.topic]:
        yield Change(f"says {brief(gained[0])} in place of {brief(lost[0])}", frozenset(words_of(" ".join(gained))))


def _dropped_statements(before: Sequence[Said], now: Said, stock: Collection[str]) -> Iterator[Change]:
    """Most of a tool's value or of a sentence from the prompt, such as a warning."""
    sources = before[0].sources
    always = set.intersection(*(each.topic for each in before))
    for statements, usual in ((sources.statements | sources.names, always), (sources.rules, always.difference(stock))):
        for text, topic in statements.items():
            lost, kept = (topic & usual) - now.topic, (topic & usual & now.topic) - sources.asked
            if len(lost) >= TELLING_WORDS and lost - sources.asked and len(lost) > 2 * len(kept):
                yield Change(f"no longer passes on {brief(text)}", wording=True)


def _edited_away(before: Sequence[Said], now: Said, stock: Collection[str]) -> Iterator[Change]:
    """One word is enough if an edit to the prompt is about it: "the blue bin" is now "the green bin".

    An edit is also about the value of a tool's field that it names.
    """
    edit = terms_of(
        " ".join([*before[0].sources.rules_not_in(now.sources), *now.sources.rules_not_in(before[0].sources)])
    )
    edit |= before[0].sources.answered_under(edit) if edit else set()
    lost = edit.intersection(*(each.terms for each in before)).difference(now.terms, stock)
    if lost and (lost := lost - terms_of(before[0].sources.question)):
        word = min((each for each in before[0].words if terms_of(each) & lost), default=min(lost))
        yield Change(f"no longer says {brief(word)}, since the prompt's edit", _new_words(before, now), wording=True)


def _withheld_results(before: Sequence[Said], now: Said) -> Iterator[Change]:
    """A tool still gives what the baseline always passes on, but it no longer reaches the model or the reply."""
    always = set.intersection(*(each.topic & each.sources.shown for each in before)) & now.sources.looked_up
    if always and always.isdisjoint(now.topic | now.sources.shown):
        yield Change("lacks a tool's answer that the model is no longer shown")


def _emptied_notes(before: Sequence[Said], now: Said) -> Iterator[Change]:
    """A write, such as a ticket, that has none of what the baseline's always passes on in its free text."""
    for note in now.notes:
        always = set.intersection(*(each.notes.get(note, set()) for each in before))
        if len(always) >= TELLING_WORDS and always.isdisjoint(now.written):
            yield Change(f"no longer tells {note[0]} what the {note[1]} said")


def _new_words(before: Sequence[Said], now: Said) -> frozenset[str]:
    return frozenset(now.words.difference(*(each.words for each in before)))


def _kind(figure: Figure, reply: Said) -> str:
    if figure.is_count and figure.text in reply.sources.values:
        return "a tool's count"
    return "currency" if figure.kind == "id" and not re.search(r"\d", figure.text) else figure.kind
