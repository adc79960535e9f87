"""Marks the trials that pass their contract, and yet change, deny or leave out what the baseline always says."""

from collections.abc import Sequence

from msgspec.structs import replace

from contracts.contract import Contract
from contracts.replies import Said, accepted_by, changes
from kernel.rows import in_chunks
from releases.gate.facts import GateTrial, ItemTrials
from replay.models import FrozenItem
from runs.models import Run

_ITEMS_READ = 20
"""At a time, since their runs may be large."""


def with_changed_replies(items: Sequence[ItemTrials]) -> tuple[ItemTrials, ...]:
    """Nobody wrote down all that a right reply says, so the baseline's passing replies stand in for that."""
    found: list[ItemTrials] = []
    for chunk in in_chunks(items, _ITEMS_READ):
        compared = (item for item in chunk if _passing(item.baseline))
        passing = [trial.id for item in compared for trial in _passing(item.baseline + item.candidate)]
        documents = Run.objects.filter(trial__in=passing).values_list("trial", "payload__document")
        said = {trial: Said(document) for trial, document in documents if document}
        found += (_marked(item, said) for item in chunk)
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


def _expected(trial: int) -> set[str]:
    """What the item's contract names, which is how a QA owner accepts a change."""
    spec = FrozenItem.objects.get(trials=trial).spec
    return accepted_by((spec and spec.contract) or Contract())


def _passing(trials: Sequence[GateTrial]) -> list[GateTrial]:
    return [trial for trial in trials if trial.outcome == "pass"]
