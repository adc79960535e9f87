"""Changing published items. Each change is an approved candidate, and takes effect with the next version."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Literal

from django.db.models import QuerySet
from django.utils import timezone
from msgspec import Meta

from datasets.models import Dataset, DatasetVersion, Item
from datasets.services.publishing import publish
from investigations.drafting import amend
from investigations.models import Candidate, ItemRole
from investigations.services import candidates
from resolveai.kernel.documents import Document, Json
from resolveai.kernel.errors import Invalid, Refused, located
from resolveai.kernel.governance import governed, require_reason
from resolveai.kernel.ledger import Ledger
from resolveai.kernel.models import User
from runs.contract import Contract
from runs.format import Name
from runs.ingest.redaction import redact
from runs.models import HiddenRun
from runs.replay.freezing import with_contract, with_result
from runs.replay.item import ItemSpec
from runs.replay.transcript import Miss


class Quarantine(Document):
    """Keeps an item from blocking a release, for a while and in somebody's name."""

    owner: Name
    until: Annotated[datetime, Meta(tz=True)]


class ItemChange(Document):
    """What is left out stays as it is."""

    follow_scenario: bool = False
    """Take the contract of the scenario's current version."""
    contract: dict[str, Json] = {}
    """Fields that replace those of the contract."""
    role: Literal["original", "variant", "guard"] | None = None
    critical: bool | None = None
    capability: bool | None = None
    add_tags: tuple[Name, ...] = ()
    remove_tags: tuple[Name, ...] = ()
    quarantine: Quarantine | None = None
    end_quarantine: bool = False


def revise_items(items: Sequence[Item], change: ItemChange, *, by: User, reason: str) -> list[Candidate]:
    """Make one change to many items, all or none."""
    require_reason(reason)
    if change.quarantine and change.quarantine.until <= timezone.now():
        raise Invalid("invalid_field", "`quarantine.until` has passed. Give a time in the future.")
    revised = []
    with governed(by, candidates.PERMISSION) as ledger:
        for item in items:
            with located(item.key):
                draft, spec = _redraft(item, by)
                if change.role and draft.held_out:
                    raise Refused("held_out", "It is held out. Reveal it to make it a variant.")
                _change_traits(draft, change)
                revised.append(_approve(draft, _change_contract(draft, spec, change), by, reason, ledger))
    return revised


def fill_miss(item: Item, miss: Miss, result: Json, *, by: User, reason: str, error: str | None = None) -> Candidate:
    """Say what a call that missed should return, or raise."""
    require_reason(reason)
    with governed(by, candidates.PERMISSION) as ledger:
        draft, spec = _redraft(item, by)
        return _approve(draft, with_result(spec, miss, redact(result), error=error), by, reason, ledger)


def retire_items(items: Sequence[Item], *, by: User, reason: str) -> None:
    """Leave the items out of the next version, and drop any revision of them that is waiting."""
    require_reason(reason)
    with governed(by, candidates.PERMISSION) as ledger:
        for item in items:
            by.require(candidates.PERMISSION, agent=item.agent.name)
            _standing(item)
            candidates.withdraw(_lineage(item).exclude(state=Candidate.State.WITHDRAWN), reason, ledger)


def reveal_item(item: Item, *, by: User, reason: str) -> DatasetVersion:
    """Make a held-out item a variant. It is published at once, so that no later gate counts it as unseen."""
    require_reason(reason)
    with governed(by, candidates.PERMISSION) as ledger:
        draft, spec = _redraft(item, by)
        if not draft.held_out:
            raise Refused("not_held_out", f"{item.key} is not held out.")
        HiddenRun.objects.filter(run__trial__item__candidates__in=_lineage(item)).delete()
        HiddenRun.objects.filter(run__key__in=spec.origins[:1]).delete()
        draft.role = ItemRole.VARIANT
        dataset = Dataset.objects.get(agent=draft.agent, name=draft.dataset)
        return publish(dataset, [_approve(draft, spec, by, reason, ledger)], by, reason, ledger)


def _lineage(item: Item) -> QuerySet[Candidate]:
    return Candidate.objects.filter(agent=item.candidate.agent_id, dataset=item.candidate.dataset, key=item.key)


def _standing(item: Item) -> Candidate:
    """The item's newest form, so that changes add up until they are published."""
    standing = (
        _lineage(item).filter(state__in=[Candidate.State.APPROVED, Candidate.State.PROMOTED]).order_by("pk").last()
    )
    if standing is None:
        raise Refused("item_retired", f"{item.key} is already retired.")
    return standing


def _redraft(item: Item, by: User) -> tuple[Candidate, ItemSpec]:
    by.require(candidates.PERMISSION, agent=item.agent.name)
    base = _standing(item)
    if base.frozen.spec is None:
        raise Refused("item_erased", "Its content was erased. Retire it.")
    return Candidate(agent=base.agent, dataset=base.dataset, review=base.review, **base.traits()), base.frozen.spec


def _approve(draft: Candidate, spec: ItemSpec, by: User, reason: str, ledger: Ledger) -> Candidate:
    candidates.add(draft, spec, list(draft.frozen.sources.all()), by, ledger)
    candidates.approve(draft, by, reason, ledger)
    return draft


def _change_traits(draft: Candidate, change: ItemChange) -> None:
    draft.role = change.role or draft.role
    draft.critical = draft.critical if change.critical is None else change.critical
    draft.capability = draft.capability if change.capability is None else change.capability
    draft.tags = sorted({*draft.tags, *change.add_tags} - {*change.remove_tags})
    if change.quarantine:
        draft.quarantine_owner = change.quarantine.owner
        draft.quarantined_until = change.quarantine.until.astimezone(UTC)
    elif change.end_quarantine:
        draft.quarantine_owner, draft.quarantined_until = "", None


def _change_contract(draft: Candidate, spec: ItemSpec, change: ItemChange) -> ItemSpec:
    contract = spec.contract or Contract()
    if change.follow_scenario:
        current = draft.scenario_version and draft.scenario_version.scenario.current
        if not current:
            raise Refused("no_scenario", "It has no scenario to follow. Change its contract instead.")
        draft.scenario_version, contract = current, current.truth.expect
    contract = amend(contract, change.contract)
    return spec if contract == spec.contract else candidates.require_decidable(with_contract(spec, contract))
