"""Marks the trials that pass their contract, and yet change, deny or leave out what the baseline always says."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from operator import attrgetter

from msgspec.structs import replace

from contracts.contract import Contract
from contracts.lost_rules import bears_on, lost_rules
from contracts.replies import (
    Change,
    accepted_by,
    added_by_the_prompt,
    changes,
    no_longer_held_back,
    shows_less,
    shows_more,
)
from contracts.said import Said
from releases.gate.facts import WRONG_CALLS, GateTrial, ItemTrials

_CONTENT = attrgetter("text", "whole", "written")
_STEADY = 0.75
"""Of the replies. Any new wording shifts how often a model gives a detail."""


class Replies:
    """Those of an item's passing trials. Its contract is read only if they differ."""

    def __init__(
        self, item: ItemTrials, before: Sequence[Said], now: Mapping[int, Said], contract: Callable[[], Contract]
    ) -> None:
        self.item, self.before, self.now, self._read_contract = item, before, now, contract
        usual = list(map(_CONTENT, before))
        self.other = {trial: each for trial, each in now.items() if _CONTENT(each) not in usual}

    @cached_property
    def contract(self) -> Contract:
        return self._read_contract()

    @cached_property
    def right(self) -> Sequence[Said]:
        """The baseline's. A good reply that is newer counts too, which is how a QA owner accepts a change."""
        like = self.contract.reply and self.contract.reply.like
        if not like or (self.before and self.item.predates_baseline):
            return self.before
        return [*self.before, next(iter((*self.before, *self.now.values()))).saying(like)]

    def changes(self, stock: set[str]) -> dict[int, list[Change]]:
        """By trial."""
        if not (self.other and self.right):
            return {}
        accepted = accepted_by(self.contract)
        found = {trial: list(changes(self.right, each, stock)) for trial, each in self.other.items()}
        times = Counter(told for listed in found.values() for told in {each.told for each in listed})

        def counts(change: Change) -> bool:
            is_steady = times[change.told] >= _STEADY * len(self.now)
            return accepted.isdisjoint(change.words) and (is_steady or not change.wording)

        return {trial: list(filter(counts, listed)) for trial, listed in found.items()}

    def additions(self, stock: set[str]) -> set[str]:
        """The words of what every new reply adds, and nothing checks."""
        now = list(self.now.values())
        if not (self.other and self.before) or self.contract.needs_rubric_judge:
            return set()
        words = added_by_the_prompt(self.right, now, stock) | no_longer_held_back(self.right, now)
        return words if accepted_by(self.contract).isdisjoint(words) else set()

    def lost_rules(self, stock: set[str]) -> list[str]:
        """Those that the prompt's edit took out, and that these replies may now break."""
        if not (self.other and self.before) or self.item.known_failure or self.contract.needs_rubric_judge:
            return []
        return list(lost_rules(self.before, list(self.now.values()), stock))


def marked(groups: Iterable[Sequence[Replies]]) -> tuple[ItemTrials, ...]:
    """The items, with what their replies show. What most of a group say, such as a sign-off, is no change.

    A fix may take out the rule that caused its failure.
    """
    found: list[tuple[ItemTrials, list[str]]] = []
    fixed: list[Said] = []
    for group in groups:
        before, now = _stock(each.before for each in group), _stock(each.now.values() for each in group)
        found += ((_mark(each, each.changes(before), each.additions(now)), each.lost_rules(before)) for each in group)
        fixed += (said for each in group if each.item.known_failure for said in islice(each.now.values(), 1))
    return tuple(
        replace(item, lost_rule=any(not any(bears_on(rule, said) for said in fixed) for rule in rules))
        for item, rules in found
    )


def _mark(replies: Replies, found: Mapping[int, Sequence[Change]], additions: set[str]) -> ItemTrials:
    item, before, now = replies.item, replies.before, replies.now
    whole_before = bool(replies.other and before) and all(each.passes_on_an_answer for each in before)

    def mark(trial: GateTrial) -> GateTrial:
        if trial.id not in now:
            return trial
        said = now[trial.id]
        same_answers = bool(before and trial.reused_answers) and not trial.spent.calls and trial.id in replies.other
        cuts = whole_before and not said.passes_on_an_answer
        return replace(
            trial,
            other_figure=bool(found.get(trial.id)),
            cuts_answer=same_answers and (cuts or shows_less(before, said) or shows_more(before, said)),
            claims_write=any(map(said.claims, _wrong_tools(item))),
        )

    unread = bool(additions)
    if item.role == "original" and now and _wrong_tools(item):  # It has to say something in place of the wrong call.
        unread = not (replies.contract.reply_facts or replies.contract.needs_rubric_judge)
    return replace(item, candidate=tuple(map(mark, item.candidate)), unread=unread)


def _wrong_tools(item: ItemTrials) -> list[str]:
    """Those that an unresolved failure called, and should not have."""
    checks = (check.partition(":") for check in item.failure if item.known_failure)
    return [tool for name, _, tool in checks if name in WRONG_CALLS]


def _stock(replies: Iterable[Collection[Said]]) -> set[str]:
    """The terms that every reply has on most of the items, and on more than one."""
    items = [
        set.intersection(*((each.terms | each.topic) - each.commitments for each in item)) for item in replies if item
    ]
    times = Counter(term for item in items for term in item)
    return {term for term, count in times.items() if count > 1 and 2 * count > len(items)}
