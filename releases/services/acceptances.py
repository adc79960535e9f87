"""Accepting the new replies that stopped a release, as the good ones of their items."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from contracts.activity import Activity
from contracts.checks.reply import prose, reply_checks
from contracts.contract import Contract, Reply
from contracts.figures import figures, readings
from contracts.run import Effect
from datasets.models import DatasetVersion, Item
from datasets.selectors import active_version, items_of
from datasets.services.item_changes import publish_contracts
from investigations.services.candidates import PERMISSION
from kernel.errors import NotFound, Refused
from kernel.models import User
from releases.changed_replies import ChangedReply, changed_replies, fails_whatever_its_like
from releases.gate.verdict import ItemResult
from releases.models import ReleaseCandidate
from releases.terms import item_key
from runs.selectors import tool_effects

_NOT_THE_REPLY = "It is not stopped only over what its reply says, against the baseline's or its good reply."


class Acceptance(NamedTuple):
    item: Item
    reply: ChangedReply
    contract: Contract
    """The item's next one."""


class Plan(NamedTuple):
    accepted: list[Acceptance]
    held_out: list[Acceptance]
    """Accepted unseen, since they change in no other way than those do."""
    left: list[tuple[ItemResult, str]]
    """The other items that block, each with the reason."""


def accept_replies(
    release: ReleaseCandidate, *, by: User, reason: str, keys: Collection[str] = ()
) -> tuple[Plan, DatasetVersion]:
    """Make a typical new reply the good one of each item that was stopped only over its reply, and publish that."""
    plan = plan_acceptance(release, by=by, keys=keys)
    contracts = {each.item: each.contract for each in plan.accepted + plan.held_out}
    return plan, publish_contracts(release.dataset_version.dataset, contracts, by=by, reason=reason)


def plan_acceptance(release: ReleaseCandidate, *, by: User, keys: Collection[str] = ()) -> Plan:
    """What `accept_replies` would do. It is refused unless it accepts something, and every item in `keys`."""
    by.require(PERMISSION, agent=release.agent.name)
    blocking = [each for each in (release.verdict.items if release.verdict else ()) if each.status == "blocking"]
    if unknown := sorted(set(keys) - {each.key for each in blocking}):
        raise NotFound("unknown_item", f"No item with the key {unknown[0]!r} blocks release {release.pk}.")
    items = {item_key(item): item for item in items_of(active_version(release.dataset_version.dataset))}
    replies = {each.item.key: each for each in changed_replies(release, by, held_out=True)}
    effects, plan = tool_effects(release.agent.name), Plan([], [], [])
    chosen = (each for each in blocking if each.key in keys or not keys)
    for result in sorted(chosen, key=lambda each: each.role == "held_out"):
        try:
            acceptance = _acceptance(items.get(result.key), replies.get(result.key), effects)
            if result.role != "held_out":
                plan.accepted.append(acceptance)
            else:
                _require_seen(acceptance.reply, [each.reply for each in plan.accepted])
                plan.held_out.append(acceptance)
        except Refused as refusal:
            plan.left.append((result, refusal.message))
    if not plan.accepted or (keys and plan.left):
        why = [f"{result.key}: {reason}" for result, reason in plan.left[:3]] or ["No item blocks it."]
        raise Refused("nothing_to_accept", " ".join([f"Nothing of release {release.pk} was accepted.", *why]))
    return plan


def _require_seen(hidden: ChangedReply, shown: list[ChangedReply]) -> None:
    def differences(reply: ChangedReply) -> set[str]:
        return {*reply.told, *reply.added, *_gained(reply)}

    if not differences(hidden) <= set().union(*map(differences, shown)):
        raise Refused("held_out", "It is held out, and changes in a way of its own. Reveal it, or edit its contract.")


def _acceptance(item: Item | None, reply: ChangedReply | None, effects: Mapping[str, Effect]) -> Acceptance:
    if not (reply and reply.blocks_only_by_reply):
        raise Refused("not_the_reply", _NOT_THE_REPLY)
    if item is None or item.frozen.digest != reply.item.digest:
        raise Refused("item_changed", "It has been changed or retired since. Run the gate again.")
    return Acceptance(item, reply, accepting_contract(reply, effects))


def accepting_contract(reply: ChangedReply, effects: Mapping[str, Effect]) -> Contract:
    """The item's contract with a typical new reply as its good one. Refused unless that clears most new trials."""
    old = [Activity(run, effects) for run in reply.old_runs]
    new = [Activity(run, effects) for run in reply.new_runs.values()]
    if any(fails_whatever_its_like(run, reply.contract) for run in new):
        raise Refused("no_reply", "In some trials the new revision gives no reply.")
    contract = _with_new_reply(reply, old, new)
    marks = reply.under(contract).changes(set())
    cleared = [trial for trial, run in zip(reply.new_runs, new, strict=True) if _passes(run, contract)]
    if 2 * len(reply.stopped) <= len(new) or 2 * sum(not marks.get(trial) for trial in cleared) <= len(new):
        raise Refused("not_cleared", "No one reply would clear it: the new ones disagree, or a write's text changed.")
    return contract


def _with_new_reply(reply: ChangedReply, old: list[Activity], new: list[Activity]) -> Contract:
    """The contract with the new good reply. Figures that only the old one vouched for go into `may_state`.

    So do those that several new replies add. One that a single reply gives may be made up, and nobody has read it.
    """
    stated = reply.contract.reply or Reply()
    contract = replace(reply.contract, reply=replace(stated, like=reply.new))
    earlier = [each for run in old for each in _unfounded(run, contract)]
    vouched = readings(stated.like or "")
    earlier += [each for run in new for each in _unfounded(run, contract) if _readings(each) & vouched]
    gained = _gained(reply)
    agreeing = (run for run, said in zip(new, reply.now.values(), strict=True) if gained <= said.readings)
    times = Counter(each for run in agreeing for each in _unfounded(run, contract))
    may_state = dict.fromkeys([*stated.may_state, *earlier, *(each for each, count in times.items() if count > 1)])
    return replace(contract, reply=replace(stated, like=reply.new, may_state=tuple(may_state)))


def _gained(reply: ChangedReply) -> set[str]:
    """The readings of the figures that most new replies have, the typical one among them, and no old one did."""
    known = readings(reply.old or "").union(*(each.readings for each in reply.before))
    times = Counter(reading for each in reply.now.values() for reading in each.readings)
    return {reading for reading in _readings(reply.new) - known if 2 * times[reading] > len(reply.now)}


def _unfounded(run: Activity, contract: Contract) -> list[str]:
    """The figures in its reply that the contract does not let it state. The check names one at a time."""
    found: list[str] = []
    stated = contract.reply or Reply()
    while True:
        wider = replace(contract, reply=replace(stated, may_state=(*stated.may_state, *found)))
        figure = next((each.actual for each in reply_checks(run, wider) if each.name == "unfounded_figure"), None)
        if not isinstance(figure, str) or figure in found:
            return [each for each in found if _readings(each) & readings(prose(run))]
        found.append(figure)


def _passes(run: Activity, contract: Contract) -> bool:
    return all(check.status != "fail" for check in reply_checks(run, contract))


def _readings(text: str) -> set[str]:
    return {reading for figure in figures(text) for reading in figure.readings}
