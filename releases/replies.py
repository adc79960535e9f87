"""Reads both sides' replies, for the gate to compare."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from contracts.contract import Contract
from contracts.run import RunDocument
from contracts.said import Said
from kernel.rows import in_chunks
from releases.gate.facts import GateTrial, ItemTrials
from releases.gate.replies import Replies, marked
from replay.models import FrozenItem
from runs.models import Run

_ITEMS_READ = 20
"""At a time, since their runs may be large."""


def with_changed_replies(
    items: Sequence[ItemTrials], before_upgrade: Mapping[str, Sequence[int]]
) -> tuple[ItemTrials, ...]:
    """Nobody wrote down all that a right reply says, so the baseline's passing replies stand in for that.

    `before_upgrade` are its passes on the packages that it had before, by item. Those show what an upgrade does.
    """
    return marked(_replies(items, before_upgrade))


def _replies(items: Sequence[ItemTrials], before_upgrade: Mapping[str, Sequence[int]]) -> Iterator[list[Replies]]:
    for chunk in in_chunks(items, _ITEMS_READ):
        usual = [(item, before_upgrade.get(item.digest) or passes(item.baseline)) for item in chunk]
        wanted = ((item, pks) for item, pks in usual if pks or item.known_good or item.known_failure)
        read = (pk for item, pks in wanted for pk in (*pks, *passes(item.candidate)))
        said = {trial: Said(document) for trial, document in documents_of(list(read)).items()}
        yield [
            Replies(
                item,
                [said[trial] for trial in trials if trial in said],
                {each.id: said[each.id] for each in item.candidate if each.id in said},
                partial(_contract, item),
            )
            for item, trials in usual
        ]


def documents_of(trials: Sequence[int]) -> dict[int, RunDocument]:
    """Their runs, by trial. An erased one is left out."""
    documents = Run.objects.filter(trial__in=trials).order_by("trial").values_list("trial", "payload__document")
    return {trial: document for trial, document in documents if document}


def _contract(item: ItemTrials) -> Contract:
    spec = FrozenItem.objects.get(trials=item.candidate[0].id).spec
    return (spec and spec.contract) or Contract()


def passes(trials: Sequence[GateTrial]) -> list[int]:
    return [trial.id for trial in trials if trial.outcome == "pass"]
