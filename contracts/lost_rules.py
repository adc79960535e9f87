"""The rules that an edit takes out of a prompt.

No contract was written for them, so a reply that breaks one passes every check.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from contracts.figures import figures, readings
from contracts.phrases import TELLING_WORDS, denies, sentences, topic_words
from contracts.said import Said

_OF_ANY_RULE = topic_words("always never must should only also need tell give make sure their them customer user reply")


def lost_rules(before: Sequence[Said], now: Sequence[Said], stock: Collection[str] = ()) -> Iterator[str]:
    """Each lifted ban that touches this item, and each rule that lost a figure or words which the item uses.

    Less is enough if the item's replies are now about something else. For a ban that has nothing in its place,
    one new statement is.
    """
    if not (gone := _gone(before, now)):
        return
    old, new = before[0].sources, now[0].sources
    times = Counter(chain.from_iterable(each.tokens for each in before))
    usual = {token for token, count in times.items() if 2 * count > len(before)}
    used, touched = usual | old.fields | old.looked_up, set().union(*map(_subject, (*before, *now)))
    has_turned = 2 * sum(_is_new(each.topic.difference(stock), times) for each in now) > len(now)
    statements = (topic_words(text).difference(stock) for each in now for text in sentences(each.text))
    says_more = any(len(each) >= TELLING_WORDS and _is_new(each, times) for each in statements)
    struck = old.rules_struck_from(new) if says_more else []
    for rule in gone:
        topic = _topic(rule).difference(stock)
        heirs = [*new.rules_not_in(old), *(each for each in sentences(new.prompt) if topic and topic <= _topic(each))]
        is_lifted = denies(rule) and not any(denies(each) and topic & _topic(each) for each in heirs)
        words = topic.difference(*map(_topic, heirs)) & used
        numbers = (each for each in figures(rule) if each.readings & usual and topic & usual)
        has_other_figure = any(each.readings.isdisjoint(readings(" ".join(heirs))) for each in numbers)
        lifts_here = is_lifted and (topic & touched or rule in struck)
        is_plain = lifts_here or len(words) >= TELLING_WORDS or has_other_figure
        if is_plain or (has_turned and (is_lifted or words)):
            yield rule


def bears_on(rule: str, reply: Said) -> bool:
    return len(_topic(rule) & _subject(reply)) >= TELLING_WORDS


def _gone(before: Sequence[Said], now: Sequence[Said]) -> list[str]:
    """In every old prompt and in no new one. A trial that takes another hand-off has another prompt."""
    old = before[0].sources
    gone = old.rules_not_in(now[0].sources)
    for each in (*before, *now) if gone else ():
        lacks = old.rules_not_in(each.sources)
        gone = [rule for rule in gone if (rule in lacks) == (each in now)]
    return gone


def _is_new(topic: set[str], known: Collection[str]) -> bool:
    return 2 * len(topic.difference(known)) > len(topic)


def _topic(rule: str) -> set[str]:
    return topic_words(rule) - _OF_ANY_RULE


def _subject(reply: Said) -> set[str]:
    return reply.topic | reply.sources.asked | reply.sources.fields | reply.sources.looked_up
