"""Marks the trials that pass their contract, and yet change, deny or leave out what the baseline always says."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from contracts.contract import Contract
from contracts.replies import accepted_by, added_by_the_prompt, changes, shows_more
from contracts.said import Pair, Said
from kernel.rows import in_chunks
from releases.gate.facts import WRONG_CALLS, GateTrial, ItemTrials
from replay.models import FrozenItem
from runs.models import Run

T = TypeVar("T")

_STEADY = 3
"""Replies."""
_ITEMS_READ = 20
"""At a time, since their runs may be large."""


def with_changed_replies(
    items: Sequence[ItemTrials], before_upgrade: Mapping[str, Sequence[int]]
) -> tuple[ItemTrials, ...]:
    """Nobody wrote down all that a right reply says, so the baseline's passing replies stand in for that.

    `before_upgrade` are its passes on the packages that it had before, by item. Those show what an upgrade does.
    """
    found: list[ItemTrials] = []
    for chunk in in_chunks(items, _ITEMS_READ):
        usual = [before_upgrade.get(item.digest) or _passes(item.baseline) for item in chunk]
        compared = (item for item, trials in zip(chunk, usual, strict=True) if trials or _wrong_tools(item))
        read = [trial for trials in (*usual, *(_passes(item.candidate) for item in compared)) for trial in trials]
        documents = Run.objects.filter(trial__in=read).values_list("trial", "payload__document")
        said = {trial: Said(document) for trial, document in documents if document}
        before = [[said[trial] for trial in trials if trial in said] for trials in usual]
        stock = _in_most([set.union(*(each.pairs for each in replies)) for replies in before if replies])
        now = [{each.id: said[each.id] for each in item.candidate if each.id in said} for item in chunk]
        sides = list(zip(chunk, before, now, strict=True))
        marked = (_marked(*each, stock) for each in sides)
        found += (replace(item, unread=unread) for item, unread in zip(marked, _unread(sides), strict=True))
    return tuple(found)


def _marked(item: ItemTrials, before: Sequence[Said], now: Mapping[int, Said], stock: set[Pair]) -> ItemTrials:
    usual = [(each.text, each.written) for each in before]
    other = {trial: each for trial, each in now.items() if before and (each.text, each.written) not in usual}
    found = {trial: list(changes(before, each, guard=item.sampled, stock=stock)) for trial, each in other.items()}
    expected = accepted_by(_contract(min(now))) if any(found.values()) else set()
    whole_before = bool(other) and all(each.passes_on_an_answer for each in before)

    def marked(trial: GateTrial) -> GateTrial:
        if trial.id not in now:
            return trial
        same_answers = trial.reused_answers > 0 and not trial.spent.calls and trial.id in other
        cuts = whole_before and not now[trial.id].passes_on_an_answer
        return replace(
            trial,
            other_figure=any(expected.isdisjoint(readings) for readings in found.get(trial.id, ())),
            cuts_answer=same_answers and (cuts or shows_more(before, now[trial.id])),
            claims_write=any(map(now[trial.id].claims, _wrong_tools(item))),
        )

    return replace(item, candidate=tuple(map(marked, item.candidate)))


def _unread(sides: Sequence[tuple[ItemTrials, Sequence[Said], Mapping[int, Said]]]) -> Iterator[bool]:
    """A fix of a wrong call has to say something else in its place. A prompt may add a claim to some replies."""
    added = [
        added_by_the_prompt(before, list(now.values())) if before and len(now) >= _STEADY else set()
        for _, before, now in sides
    ]
    everywhere = _in_most([set.intersection(*(each.words for each in now.values())) for *_, now in sides if now])
    for (item, _, now), words in zip(sides, added, strict=True):
        is_fix = item.role == "original" and now and _wrong_tools(item)
        contract = _contract(min(now)) if is_fix or words - everywhere else None
        if contract is None or contract.needs_rubric_judge:
            yield False
        else:
            yield not contract.reply_facts if is_fix else accepted_by(contract).isdisjoint(words - everywhere)


def _in_most(items: Sequence[set[T]]) -> set[T]:
    """What at least half of the items have, and more than one, such as a sign-off."""
    times = Counter(each for item in items for each in item)
    return {each for each, count in times.items() if count > 1 and 2 * count >= len(items)}


def _wrong_tools(item: ItemTrials) -> list[str]:
    """Those that an unresolved failure called, and should not have."""
    checks = (check.partition(":") for check in item.failure if item.known_failure)
    return [tool for name, _, tool in checks if name in WRONG_CALLS]


def _contract(trial: int) -> Contract:
    """What it names is how a QA owner accepts a change."""
    spec = FrozenItem.objects.get(trials=trial).spec
    return (spec and spec.contract) or Contract()


def _passes(trials: Sequence[GateTrial]) -> list[int]:
    return [trial.id for trial in trials if trial.outcome == "pass"]
