"""Allowing the write that a fix makes in place of the wrong one."""

from collections.abc import Collection

from msgspec import UNSET
from msgspec.structs import replace

from contracts.activity import leaves
from contracts.arguments import is_free_text, is_prose_name
from contracts.contract import Action, Contract
from contracts.matchers import falls_under
from contracts.phrases import states
from datasets.models import DatasetVersion, Item
from datasets.selectors import active_version, dataset_named, items_of
from datasets.services.item_changes import publish_contracts
from investigations.drafts import standing_candidate
from investigations.models import Investigation, ItemRole, Origin
from investigations.services import candidates
from kernel.documents import Json
from kernel.errors import Refused
from kernel.models import User
from replay.items.spec import ItemSpec
from replay.models import Trial
from runs.redaction import redact

_TRIALS_READ = 50


def allow_write(
    failure: Investigation, tool: str, *, by: User, reason: str, result: Json = UNSET
) -> tuple[Action, DatasetVersion]:
    """Allow one call of the tool on a failure's items, and publish that. Returns the original's action.

    Each is held to the ids and amounts that its own trials took from it. A variant whose trials used others is left
    as it is, so a fix that knows only the reported input still fails there.
    """
    by.require(candidates.PERMISSION, agent=failure.agent.name)
    if (candidate := standing_candidate(failure)) is None:
        raise Refused("not_confirmed", f"This investigation is `{failure.state}`, and has no item to change.")
    dataset = dataset_named(failure.agent, candidate.dataset)
    items = (item for item in items_of(active_version(dataset)) if item.investigation_id == failure.pk)
    calls = {item: found for item in items if item.role != ItemRole.GUARD and (found := _unexpected(item, tool))}
    if (original := next((item for item in calls if item.origin == Origin.FAILURE), None)) is None:
        raise Refused(
            "nothing_to_allow",
            f"No trial of this failure's own item made an unexpected call of {tool}. Check the name against the gate's "
            "report. If only a variant is left, the agent gives the tool other arguments than that item has.",
        )
    if any(falls_under(each, tool, call) for each in _contract(original).forbidden for call in calls[original]):
        raise Refused("forbidden", f"The contract forbids that call of {tool}. Correct the review if it is right.")
    names = _given(_spec(original), calls[original], calls[original][0]).keys()
    pinned = {item: _given(_spec(item), made, names) for item, made in calls.items()}
    stated = result if result is UNSET else redact(result)
    actions = {item: Action(tool, pins, result=stated) for item, pins in pinned.items() if pins.keys() == names}
    contracts = {item: replace(_contract(item), allowed=(*_contract(item).allowed, actions[item])) for item in actions}
    return actions[original], publish_contracts(dataset, contracts, by=by, reason=reason)


def _unexpected(item: Item, tool: str) -> list[dict[str, Json]]:
    """The arguments of the calls that missed, in the latest revision that made one."""
    trials = Trial.objects.filter(item=item.frozen_id).order_by("-pk").values_list("revision", "misses")
    missed = [
        (revision, miss.arguments if isinstance(miss.arguments, dict) else {})
        for revision, misses in trials[:_TRIALS_READ]
        for miss in misses
        if miss.tool == tool and miss.is_write
    ]
    return [arguments for revision, arguments in missed if revision == missed[0][0]]


def _given(spec: ItemSpec, calls: list[dict[str, Json]], names: Collection[str]) -> dict[str, Json]:
    """Those of the arguments that every call shares, and that the customer or a tool gave."""
    sources = [spec.input, *spec.history, *([each.arguments, each.output] for each in spec.recordings)]
    known = "\n".join(map(str, leaves(sources)))
    return {
        name: value
        for name, value in calls[0].items()
        if name in names and all(call.get(name) == value for call in calls)
        if not (is_prose_name(name) or is_free_text(name, value))
        if (parts := list(leaves(value))) and all(states(known, str(part)) for part in parts)
    }


def _spec(item: Item) -> ItemSpec:
    return item.frozen.spec or ItemSpec()


def _contract(item: Item) -> Contract:
    return _spec(item).contract or Contract()
