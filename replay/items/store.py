"""Drafting items from stored runs, and freezing them under their hash."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice

from django.db import transaction
from django.db.models import Q, QuerySet

from contracts.contract import Contract
from contracts.run import Effect, RunDocument, replay_obstacles
from kernel.errors import Refused
from kernel.hashes import digest
from kernel.ledger import take_turn
from replay.items.drafts import draft
from replay.items.spec import FactSheet, ItemSpec
from replay.models import FrozenItem
from runs.models import Agent, Run
from runs.selectors import current, production, tool_effects
from runs.turns import stored_turns

POOL = 20
"""How many other runs may lend their recordings, on each side of the item's own."""

_AT_ONCE = 100


def draft_item(
    run: Run,
    contract: Contract | None,
    *,
    turn: int | None = None,
    customer: FactSheet | None = None,
    effects: Mapping[str, Effect] | None = None,
) -> ItemSpec:
    """The whole run, or with `turn` one turn of it, or with `customer` a conversation that is played anew."""
    document = run.document
    if document is None or (obstacles := replay_obstacles(document)):
        why = " ".join(replay_obstacles(None) if document is None else obstacles)
        raise Refused("not_replayable", f"The run {run.key!r} cannot be replayed. {why}")
    related = _related(run, document)
    repeats = [each for each in related if each.id != document.id and _start_alike(run, document, each)]
    neighbours = [] if run.task else related  # attempts at a task do not affect one another, so they form no timeline
    effects = tool_effects(document.agent) if effects is None else effects
    return draft(
        document,
        contract,
        effects,
        repeats=repeats,
        neighbours=neighbours,
        turns_before=stored_turns(document),
        turn=turn,
        customer=customer,
    )


def draft_from(agent: Agent, document: RunDocument, contract: Contract | None) -> ItemSpec:
    """Draft an item from a run that someone wrote, and that was never stored."""
    return draft(document, contract, tool_effects(agent.name))


def freeze_item(agent: Agent, spec: ItemSpec, sources: Iterable[Run] = ()) -> FrozenItem:
    return freeze_items(agent, [(spec, sources)])[0]


def freeze_items(agent: Agent, drafts: Iterable[tuple[ItemSpec, Iterable[Run]]]) -> list[FrozenItem]:
    """The same content gives the same row. Erasing any of its sources or origins erases it."""
    frozen, drafts = [], iter(drafts)
    while chunk := [(digest(spec), spec, [run.pk for run in sources]) for spec, sources in islice(drafts, _AT_ONCE)]:
        with transaction.atomic():
            take_turn()  # An erasure either came before, and is seen here, or comes after, and finds these items.
            items = _rows(agent, {key: spec for key, spec, _ in chunk})
            _link(agent, [(items[key], spec.origins, sources) for key, spec, sources in chunk])
        frozen += [items[key] for key, _, _ in chunk]
    return frozen


def _rows(agent: Agent, specs: Mapping[str, ItemSpec]) -> dict[str, FrozenItem]:
    """Their content is loaded only when it is read, so that many items take little memory."""
    rows = FrozenItem.objects.filter(agent=agent, digest__in=specs).defer("spec")
    new = specs.keys() - set(rows.values_list("digest", flat=True))
    FrozenItem.objects.bulk_create(
        FrozenItem(agent=agent, digest=key, kind=spec.kind, spec=spec) for key, spec in specs.items() if key in new
    )
    if len(new) < len(specs) and rows.filter(spec=None).exists():
        raise _erased()
    return {item.digest: item for item in rows}


def _link(agent: Agent, items: Sequence[tuple[FrozenItem, Sequence[str], Sequence[int]]]) -> None:
    """Each item comes with the ids of its origins, and the primary keys of its other sources."""
    keyed: dict[str, list[int]] = defaultdict(list)
    # Given the agent too, SQLite would walk all its runs rather than look the keys up.
    origins = Run.objects.filter(key__in={key for _, keys, _ in items for key in keys})
    for pk, key, owner in origins.values_list("pk", "key", "agent"):
        keyed[key] += [pk] if owner == agent.pk else []
    links = {(item.pk, run) for item, keys, runs in items for run in chain(runs, *(keyed[key] for key in keys))}
    if current(Run.objects.filter(pk__in={run for _, run in links}, payload__salt=None)).exists():
        raise _erased()
    source = FrozenItem.sources.through
    source.objects.bulk_create((source(frozenitem_id=item, run_id=run) for item, run in links), ignore_conflicts=True)


def _erased() -> Refused:
    return Refused("item_erased", "This item holds content that was erased. Draft it again from what is left.")


def _related(run: Run, document: RunDocument) -> list[RunDocument]:
    """The runs of the same case or task that are nearest in time, oldest first, with the run among them."""
    if run.task:
        scenario = run.scenario_version.scenario_id if run.scenario_version else None
        kin = Q(task=run.task, scenario_version__scenario=scenario) & ~Q(task="")  # as the partial index is defined
    elif run.case_id:
        kin = Q(case=run.case_id)
    else:
        return []
    others = production(Run.objects.filter(kin, agent=run.agent_id, hidden=None)).exclude(key=run.key)
    before = others.filter(started_at__lte=run.started_at).exclude(started_at=run.started_at, pk__gt=run.pk)
    after = others.filter(started_at__gte=run.started_at).exclude(started_at=run.started_at, pk__lt=run.pk)
    earlier = _documents(before.order_by("-started_at", "-pk"))
    return [*reversed(earlier), document, *_documents(after.order_by("started_at", "pk"))]


def _documents(runs: QuerySet[Run]) -> list[RunDocument]:
    """An erased run may have written anything, so it stands in line as one that is partial."""
    found = runs.select_related("payload")[:POOL]
    return [run.document or RunDocument(run.key, "", None, case=str(run.case), partial=True) for run in found]


def _start_alike(run: Run, document: RunDocument, other: RunDocument) -> bool:
    """Attempts at one task do. So do runs of one case that give the same input and state the same starting state."""
    if other.partial or other.not_captured:
        return False
    start = document.starting_state
    return bool(run.task) or (start is not None and (other.starting_state, other.input) == (start, document.input))
