"""Replies that pass their contract, and yet change, deny or leave out what the baseline always says."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

from msgspec.structs import replace

from contracts.activity import Activity, leaves, text_of
from contracts.checks.reply import MAX_FACTS, opening, prose, readings_in, results
from contracts.contract import Contract
from contracts.figures import Figure, currencies, figures, is_among, plain_text
from contracts.phrases import sides, topic_words
from contracts.run import RunDocument
from releases.gate.facts import GateTrial, ItemTrials
from replay.models import FrozenItem
from runs.models import Run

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
_ITEMS_READ = 20
"""At a time, since their runs may be large."""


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
    def own_figures(self) -> set[Figure]:
        """Those that come from the agent's prompt or code, such as a notice period, and are no sum."""
        given = readings_in([*results(self._activity), *opening(self._activity)])
        numbers = sorted(float(each) for each in given if re.fullmatch(r"\d{1,9}(\.\d+)?", each))[:_WORKED_OUT_FROM]
        given |= readings_in(round(each, 2) for a, b in combinations(numbers, 2) for each in (a + b, b - a, a * b))
        return {each for each in figures(self.text) if not (each.is_count or is_among(each, given))}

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


def with_changed_replies(items: Sequence[ItemTrials]) -> tuple[ItemTrials, ...]:
    """Nobody wrote down all that a right reply says, so the baseline's passing replies stand in for that."""
    found: list[ItemTrials] = []
    for start in range(0, len(items), _ITEMS_READ):
        compared = (item for item in items[start : start + _ITEMS_READ] if _passing(item.baseline))
        passing = [trial.id for item in compared for trial in _passing(item.baseline + item.candidate)]
        documents = Run.objects.filter(trial__in=passing).values_list("trial", "payload__document")
        said = {trial: Said(document) for trial, document in documents if document}
        found += (_marked(item, said) for item in items[start : start + _ITEMS_READ])
    return tuple(found)


def _marked(item: ItemTrials, said: dict[int, Said]) -> ItemTrials:
    before = [said[trial.id] for trial in item.baseline if trial.id in said]
    usual = {each.text for each in before}
    now = {each.id: said[each.id] for each in item.candidate if each.id in said and said[each.id].text not in usual}
    if not (before and now):
        return item
    found = {trial: list(changes(before, each, guard=item.sampled)) for trial, each in now.items()}
    expected = _expected(min(now)) if any(found.values()) else set()
    whole_before = all(each.passes_on_an_answer for each in before)

    def marked(trial: GateTrial) -> GateTrial:
        if trial.id not in now:
            return trial
        same_answers = trial.reused_answers > 0 and not trial.spent.calls
        return replace(
            trial,
            other_figure=any(expected.isdisjoint(readings) for readings in found[trial.id]),
            cuts_answer=same_answers and whole_before and not now[trial.id].passes_on_an_answer,
        )

    return replace(item, candidate=tuple(map(marked, item.candidate)))


def changes(before: Sequence[Said], now: Said, *, guard: bool) -> Iterator[frozenset[str]]:
    """Each change, as the figures or words by which a contract can accept it. A guard's contract sees swaps itself."""
    always = {each for each in before[0].figures if all(_among(each, other.figures) for other in before)}
    dropped = {each for each in always if not _among(each, now.figures)}
    new = [each for each in now.figures if not any(_among(each, other.figures) for other in before)]
    if not guard:
        swappable = {_kind(each) for each in dropped} - {"id", "number", "time"}
        yield from (each.readings for each in new if _kind(each) in swappable)
    for word, how in now.stances.items():
        if all(each.stances.get(word, how).isdisjoint(how) for each in before):
            yield frozenset({word})
    taken, ever = sides(now.text), [sides(each.text) for each in before]
    for pair, side in set.intersection(*ever) - taken:
        if (pair, not side) in taken.difference(*ever):
            yield frozenset(now.words.difference(*(each.words for each in before)))
    if dropped and dropped & before[0].own_figures and len(always) <= MAX_FACTS + 1:
        yield frozenset().union(*(each.readings for each in new))
    links = set.intersection(*(each.addresses for each in before))
    if len(links) <= MAX_FACTS and any(link not in now.text.casefold() for link in links):
        yield frozenset(now.addresses - links)
    if _GARBLED.search(now.text) and not any(_GARBLED.search(each.text) for each in before):
        yield frozenset(_words(" ".join(_GARBLED.findall(now.text))))
    # Other wording brings other words. A reply that brings none has only left something out.
    only_shorter = now.words <= set().union(*(each.words for each in before))
    if only_shorter and set.intersection(*(each.labels for each in before)) - now.words:
        yield frozenset()
    if now.answers and not any(each.answers for each in before):  # The agent's code used to answer this itself.
        topic = set.intersection(*(topic_words(each.text) for each in before))
        yield from [frozenset()] if topic and topic.isdisjoint(topic_words(now.text)) else []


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


def _expected(trial: int) -> set[str]:
    """The figures and words that the item's contract names, which is how a QA owner accepts a change."""
    spec = FrozenItem.objects.get(trials=trial).spec
    contract = (spec and spec.contract) or Contract()
    named = [*contract.reply_facts, contract.right_answer or "", *(contract.reply.may_state if contract.reply else ())]
    text = " ".join(named)
    return readings_in(named) | currencies(text) | _words(text) | _addresses(text)


def _among(figure: Figure, others: set[Figure]) -> bool:
    return any(not figure.readings.isdisjoint(other.readings) for other in others)


def _passing(trials: Sequence[GateTrial]) -> list[GateTrial]:
    return [trial for trial in trials if trial.outcome == "pass"]
