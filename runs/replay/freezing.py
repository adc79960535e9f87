"""Drafting items from stored runs, and freezing them under their hash."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from resolveai.kernel.errors import Refused
from resolveai.kernel.hashing import digest
from resolveai.kernel.ledger import take_turn
from runs.contract import Contract
from runs.coverage import replay_obstacles
from runs.format import RunDocument
from runs.models import Agent, Run
from runs.replay.drafting import draft, undecidable, with_contract, with_result
from runs.replay.item import FactSheet, ItemSpec
from runs.replay.models import FrozenItem
from runs.replay.turns import turn_contract, turn_of
from runs.selectors import current, production, tool_effects

__all__ = [
    "draft_from",
    "draft_item",
    "freeze_item",
    "turn_contract",
    "turn_of",
    "undecidable",
    "with_contract",
    "with_result",
]

POOL = 20
"""How many other runs may lend their recordings, on each side of the item's own."""


def draft_item(
    run: Run, contract: Contract | None, *, turn: int | None = None, customer: FactSheet | None = None
) -> ItemSpec:
    """The whole run, or with `turn` one turn of it, or with `customer` a conversation that is played anew."""
    document = run.document
    if document is None or (obstacles := replay_obstacles(document)):
        why = " ".join(replay_obstacles(None) if document is None else obstacles)
        raise Refused("not_replayable", f"The run {run.key!r} cannot be replayed. {why}")
    related = _related(run, document)
    repeats = [each for each in related if each.id != document.id and _start_alike(document, each)]
    neighbours = [each for each in related if document.case and each.case == document.case]
    if "task_id" in document.source:
        neighbours = []  # A benchmark resets the world between its trials, so they form no timeline.
    effects = tool_effects(document.agent)
    return draft(document, contract, effects, repeats=repeats, neighbours=neighbours, turn=turn, customer=customer)


def draft_from(agent: Agent, document: RunDocument, contract: Contract | None) -> ItemSpec:
    """From a run that someone wrote, and that was never stored."""
    return draft(document, contract, tool_effects(agent.name))


def freeze_item(agent: Agent, spec: ItemSpec, sources: Iterable[Run] = ()) -> FrozenItem:
    """The same content gives the same row. Erasing any of its sources or origins erases it."""
    content = {"kind": spec.kind, "spec": spec}
    with transaction.atomic():
        take_turn()  # An erasure either came before, and is seen here, or comes after, and finds this item.
        item, _ = FrozenItem.objects.get_or_create(agent=agent, digest=digest(spec), defaults=content)
        # Given the agent too, SQLite would walk all its runs rather than look the keys up.
        origins = Run.objects.filter(key__in=spec.origins).values_list("pk", "agent")
        runs = [*(pk for pk, owner in origins if owner == agent.pk), *(run.pk for run in sources)]
        if item.spec is None or current(Run.objects.filter(pk__in=runs, payload__salt=None)).exists():
            raise Refused("item_erased", "This item holds content that was erased. Draft it again from what is left.")
        item.sources.add(*runs)
    return item


def _related(run: Run, document: RunDocument) -> list[RunDocument]:
    """The runs of the same case or task that are nearest in time, oldest first, with the run among them."""
    others = production(Run.objects.filter(agent=run.agent_id, hidden=None)).exclude(key=run.key)
    if "task_id" in document.source and run.scenario_version:
        others = others.filter(scenario_version__scenario=run.scenario_version.scenario_id)
    elif run.case_id:
        others = others.filter(case=run.case_id)
    else:
        return []
    before = others.filter(started_at__lte=run.started_at).exclude(started_at=run.started_at, pk__gt=run.pk)
    after = others.filter(started_at__gte=run.started_at).exclude(started_at=run.started_at, pk__lt=run.pk)
    earlier = _documents(before.order_by("-started_at", "-pk"))
    return [*reversed(earlier), document, *_documents(after.order_by("started_at", "pk"))]


def _documents(runs: QuerySet[Run]) -> list[RunDocument]:
    """An erased run may have written anything, so it stands in line as one that is partial."""
    found = runs.select_related("payload")[:POOL]
    return [run.document or RunDocument(run.key, "", None, case=str(run.case), partial=True) for run in found]


def _start_alike(run: RunDocument, other: RunDocument) -> bool:
    """Trials of one task do. So do runs of one case that give the same input and state the same starting state."""
    if other.partial or other.not_captured:
        return False
    if "task_id" in run.source:
        return bool(other.source.get("task_id") == run.source["task_id"])
    return run.starting_state is not None and (other.starting_state, other.input) == (run.starting_state, run.input)
