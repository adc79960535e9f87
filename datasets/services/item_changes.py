"""Changing published items. Each change is an approved candidate, and takes effect with the next version."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import Annotated, Literal

from django.utils import timezone
from msgspec import Meta

from contracts.contract import Contract
from contracts.run import Name
from datasets.identifiers import new_identifiers, renamed
from datasets.models import Dataset, DatasetVersion, Item
from datasets.selectors import active_version
from datasets.services.held_out import unhide_runs, unhide_trials
from datasets.services.samples import Proposal, propose
from datasets.services.versions import publish
from investigations.drafts import amend, as_it_went, content_of, for_turn, with_reply
from investigations.models import Candidate, ItemRole, Origin
from investigations.services import candidates
from kernel.documents import Document, Json, parse, plain
from kernel.errors import Invalid, Refused, located
from kernel.ledger import Ledger, governed, require_reason
from kernel.models import User
from kernel.rows import rows_numbered
from replay.items.drafts import with_contract, with_result
from replay.items.spec import ItemSpec, ToolError
from replay.items.store import freeze_item
from replay.models import FrozenItem
from replay.runner.transcript import Miss
from runs.models import Run
from runs.redaction import redact
from runs.services.scenarios import require_evaluators

_RAISED = re.compile(
    r"((?P<module>[\w.]+)\.)?(?P<type>[A-Z][a-z]*[A-Z]\w+|Exception|Timeout)(:\s*(?P<message>.*))?", re.DOTALL
)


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
    with governed(by, candidates.PERMISSION) as ledger:
        drafts = _redraft(items, by)
        for draft in drafts:
            with located(draft.key):
                _change_traits(draft, change)
                if change.follow_scenario or change.contract:
                    _change_contract(draft, change)
        return _approve(drafts, by, reason, ledger)


def fill_miss(
    item: Item, miss: Miss, result: Json, *, by: User, reason: str, error: ToolError | None = None
) -> Candidate:
    """Say what a call that missed should return, or raise."""
    require_reason(reason)
    with governed(by, candidates.PERMISSION) as ledger:
        [draft] = _redraft([item], by)
        _refreeze(draft, with_result(_content(draft), miss, redact(result), error=redact(_typed(error))))
        return _approve([draft], by, reason, ledger)[0]


def publish_contracts(dataset: Dataset, contracts: Mapping[Item, Contract], *, by: User, reason: str) -> DatasetVersion:
    """Give items other contracts, and publish just that as the next version."""
    require_reason(reason)
    with governed(by, candidates.PERMISSION, lock=dataset) as ledger:
        drafts = _redraft(list(contracts), by)
        for draft, (item, contract) in zip(drafts, contracts.items(), strict=True):
            if draft.frozen_id != item.frozen_id:
                raise Refused("unpublished_change", f"{item.key} has a change that is waiting. Publish that first.")
            _refreeze(draft, with_contract(_content(draft), contract))
        return publish(dataset, _approve(drafts, by, reason, ledger), by, reason, ledger)


def _typed(error: ToolError | None) -> ToolError | None:
    """`TimeoutError` or `requests.HTTPError: 503`, as a traceback ends, names the class that the agent will catch."""
    named = isinstance(error, str) and _RAISED.fullmatch(error.strip())
    if not named:
        return error
    return {"type": named["type"], "message": named["message"] or ""} | (
        {"module": named["module"]} if named["module"] else {}
    )


def propose_stricter(dataset: Dataset, *, by: User) -> list[Candidate]:
    """Drafts that hold each item of good traffic to all that its run did, and ask a reply of the other runs' items."""
    by.require(candidates.PERMISSION, agent=dataset.agent.name)
    retired = dataset.candidates.filter(state=Candidate.State.WITHDRAWN).values("item")
    items = active_version(dataset).items.exclude(pk__in=retired.exclude(item=None))
    proposals = []
    for draft in _redraft(list(items.order_by("pk")), by):
        spec = draft.frozen.spec
        if spec and spec.contract and not spec.contract.is_strict and (run := _own_run(draft, spec)):
            contract = _held_to(run, spec.contract, draft, spec)
            if contract != spec.contract:
                proposals.append(Proposal(draft, with_contract(spec, contract), list(draft.frozen.sources.all())))
    return propose(dataset.agent, dataset.name, proposals, by)


def retire_items(items: Sequence[Item], *, by: User, reason: str) -> None:
    """Leave the items out of the next version, and drop any revision of them that is waiting."""
    require_reason(reason)
    with governed(by, candidates.PERMISSION) as ledger:
        forms = _forms(items, by)
        active = Item.objects.filter(versions__state=DatasetVersion.State.ACTIVE)
        live = set(
            active.filter(candidate__agent__in={each[0].agent_id for each in forms}).values_list("pk", flat=True)
        )
        if old := next((item for item in items if item.pk not in live), None):
            raise Refused("item_retired", f"This form of {old.key} is in no active version. Retire the one that is.")
        candidates.withdraw(chain.from_iterable(forms), reason, ledger)


def reveal_item(item: Item, *, by: User, reason: str) -> DatasetVersion:
    """Make a held-out item a variant. It is published at once, so that no later gate counts it as unseen."""
    require_reason(reason)
    with governed(by, candidates.PERMISSION) as ledger:
        [draft] = _redraft([item], by)
        if not draft.held_out:
            raise Refused("not_held_out", f"{item.key} is not held out.")
        dataset = Dataset.objects.get(agent=draft.agent, name=draft.dataset)
        unhide_trials(FrozenItem.objects.filter(candidates__in=dataset.candidates.filter(key=item.key)))
        unhide_runs(_content(draft).origins[:1])
        draft.role = ItemRole.VARIANT
        return publish(dataset, _approve([draft], by, reason, ledger), by, reason, ledger)


def _forms(items: Sequence[Item], by: User) -> list[list[Candidate]]:
    """For each item, its candidates that are not withdrawn, oldest first."""
    published = rows_numbered(candidates.lean(Candidate.objects.all()), (item.candidate_id for item in items))
    for agent in {candidate.agent for candidate in published}:
        by.require(candidates.PERMISSION, agent=agent.name)
    forms: dict[tuple[int, str, str], list[Candidate]] = {candidate.place: [] for candidate in published}
    for form in candidates.lean(candidates.same_keys(published).exclude(state=Candidate.State.WITHDRAWN)):
        forms.get(form.place, []).append(form)
    for (_, _, key), found in forms.items():
        if all(form.state == Candidate.State.DRAFT for form in found):
            raise Refused("item_retired", f"{key} is already retired.")
    return list(forms.values())


def _redraft(items: Sequence[Item], by: User) -> list[Candidate]:
    """A copy of each item's newest approved form, so that changes add up until they are published."""
    drafts = []
    for forms in _forms(items, by):
        base = next(form for form in reversed(forms) if form.state != Candidate.State.DRAFT)
        drafts.append(
            Candidate(agent=base.agent, dataset=base.dataset, review_id=base.review_id, row=base.row, **base.traits())
        )
        drafts[-1].frozen = base.frozen
    return drafts


def _approve(drafts: list[Candidate], by: User, reason: str, ledger: Ledger) -> list[Candidate]:
    return candidates.approve(candidates.add(drafts, by, ledger), by, reason, ledger)


def _content(draft: Candidate) -> ItemSpec:
    if draft.frozen.spec is None:
        raise Refused("item_erased", "Its content was erased. Retire it.")
    return draft.frozen.spec


def _refreeze(draft: Candidate, spec: ItemSpec) -> None:
    draft.frozen = freeze_item(draft.agent, spec, draft.frozen.sources.all())


def _change_traits(draft: Candidate, change: ItemChange) -> None:
    if change.role and draft.held_out:
        raise Refused("held_out", "It is held out. Reveal it to make it a variant.")
    draft.role = change.role or draft.role
    draft.critical = draft.critical if change.critical is None else change.critical
    draft.capability = draft.capability if change.capability is None else change.capability
    draft.tags = sorted({*draft.tags, *change.add_tags} - {*change.remove_tags})
    if change.quarantine:
        draft.quarantine_owner = change.quarantine.owner
        draft.quarantined_until = change.quarantine.until.astimezone(UTC)
    elif change.end_quarantine:
        draft.quarantine_owner, draft.quarantined_until = "", None


def _change_contract(draft: Candidate, change: ItemChange) -> None:
    spec = _content(draft)
    contract = spec.contract or Contract()
    if change.follow_scenario:
        current = draft.scenario_version and draft.scenario_version.scenario.current
        if not current:
            raise Refused("no_scenario", "It has no scenario to follow. Change its contract instead.")
        draft.scenario_version, contract = current, _fitted(current.truth.expect, draft, spec)
        contract = _held_to(run, contract, draft, spec) if (run := _own_run(draft, spec)) else contract
    require_evaluators(
        draft.agent.name,
        amend(
            Contract(), {name: value for name, value in change.contract.items() if value != plain(contract).get(name)}
        ),
    )
    _refreeze(draft, candidates.require_decidable(with_contract(spec, amend(contract, change.contract))))


def _own_run(draft: Candidate, spec: ItemSpec) -> Run | None:
    return draft.frozen.sources.filter(key__in=spec.origins[:1]).exclude(payload__document=None).order_by("pk").last()


def _held_to(run: Run, contract: Contract, draft: Candidate, spec: ItemSpec) -> Contract:
    is_failure = draft.role == ItemRole.VARIANT and draft.investigation_id is not None
    is_good = draft.origin == Origin.SAMPLED and not is_failure
    return (as_it_went if is_good else with_reply)(run, contract, spec.turn)


def _fitted(contract: Contract, draft: Candidate, spec: ItemSpec) -> Contract:
    """A scenario speaks of the whole run, under its own identifiers. An item may be one turn, or have others."""
    if spec.turn is None and not spec.salt:
        return contract
    run = draft.frozen.sources.filter(key=spec.origins[0]).latest("pk")
    names = new_identifiers(content_of(run), seed=spec.salt) if spec.salt else {}
    return parse(renamed(plain(for_turn(run, contract, spec.turn)), names), Contract)
