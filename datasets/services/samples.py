"""Proposing drafts for a dataset, and good traffic as such drafts."""

from collections.abc import Iterable, Sequence
from itertools import islice
from random import sample
from typing import NamedTuple

from django.db.models import Q

from contracts.assessment import Criteria, assess
from contracts.contract import Contract
from datasets.services.held_out import hide_runs
from investigations.drafts import (
    as_it_went,
    content_of,
    contract_for,
    for_turn,
    scenario_version_for,
    telling_turn,
    try_contract,
)
from investigations.models import DEFAULT_DATASET, Candidate, ItemRole, Origin
from investigations.selectors import uninvestigated_runs
from investigations.services import candidates
from kernel.errors import Invalid, Refused, located
from kernel.ledger import governed
from kernel.models import User
from replay.items.spec import ItemSpec
from replay.items.store import draft_item, freeze_items
from replay.models import FrozenItem
from runs.models import Agent, Run
from runs.selectors import tool_effects
from runs.turns import stored_turns

_SAMPLED_FROM_NEWEST = 10_000


class Proposal(NamedTuple):
    candidate: Candidate
    spec: ItemSpec
    sources: Sequence[Run] = ()


def sample_traffic(agent: Agent, count: int, *, by: User, dataset: str = DEFAULT_DATASET) -> list[Candidate]:
    """Propose random recent runs that passed or keep the rules, so that a release has to keep doing what works."""
    by.require(candidates.PERMISSION, agent=agent.name)
    verdicts = ("pass", "unknown") if agent.rules.judges_calls else ("pass",)
    good = uninvestigated_runs(agent).filter(verdict__in=verdicts, replayable=True)
    unused = good.exclude(payload__document=None).exclude(frozen_items__candidates__origin=Origin.SAMPLED)
    ids = list(unused.order_by("-pk").values_list("pk", flat=True)[:_SAMPLED_FROM_NEWEST])
    runs = (Run.objects.select_related("payload").get(pk=pk) for pk in sample(ids, len(ids)))
    criteria = Criteria(None, tool_effects(agent.name), agent.rules, earlier=stored_turns, locate=False)
    # By today's rules, which may be newer than the run.
    kept = (run for run in runs if run.verdict == "pass" or assess(content_of(run), criteria).kept_rules)
    if not (chosen := list(islice(kept, count))):
        message = f"{agent} has no unused run that passed a scenario or keeps its rules. Add a run by its id."
        raise Refused("no_good_traffic", message)
    return add_runs(agent, sorted(chosen, key=lambda run: run.pk), by=by, dataset=dataset)


def add_runs(
    agent: Agent, runs: Iterable[Run], *, by: User, dataset: str = DEFAULT_DATASET, role: ItemRole = ItemRole.ORIGINAL
) -> list[Candidate]:
    """Propose recorded runs, each held to what it did."""
    by.require(candidates.PERMISSION, agent=agent.name)
    proposals = []
    for run in runs:
        with located(f"Run {run.key}"):
            if run.agent != agent:
                raise Invalid("wrong_agent", f"It belongs to {run.agent}.")
            proposals.append(from_run(run, role))
    return propose(agent, dataset, proposals, by)


def from_run(run: Run, role: ItemRole, contract: Contract | None = None) -> Proposal:
    """A run as a draft, under its scenario's contract or the one given. A good run is also held to what it did."""
    if role != ItemRole.HELD_OUT:
        candidates.require_not_held_out(run)
    version = scenario_version_for(run)
    contract = contract_for(run) if version or contract is None else contract
    turn = telling_turn(content_of(run), contract, tool_effects(run.agent.name))
    if role == ItemRole.GUARD and (failed := try_contract(run, contract, locate=False).failed):
        raise Invalid("not_a_good_run", f"A guard is a run that went right. This one fails: {failed[0].explanation}")
    contract = as_it_went(run, for_turn(run, contract, turn), turn)
    spec = candidates.require_decidable(draft_item(run, contract, turn=turn))
    title = f"{version.truth.name if version else _what_it_did(spec)}: run {run.key}"
    candidate = Candidate(key=f"run-{run.pk}", title=title, origin=Origin.SAMPLED, role=role, scenario_version=version)
    return Proposal(candidate, spec, [run])


def _what_it_did(spec: ItemSpec) -> str:
    """In the names of tools. A title goes into signed evidence, where a customer's words could not be erased."""
    called = [each.tool for each in spec.recordings if each.origin == "run"]
    writes = [tool for tool in called if spec.effects.get(tool, "write") == "write"]
    return ", ".join(list(dict.fromkeys(writes or called))[:3]) or "A reply with no call"


def propose(agent: Agent, dataset: str, proposals: Sequence[Proposal], by: User) -> list[Candidate]:
    """Store new drafts. Their content is frozen before the lock, since that is slow and harmless on its own."""
    by.require(candidates.PERMISSION, agent=agent.name)
    frozen = freeze_items(agent, ((each.spec, each.sources) for each in proposals))
    for (candidate, _, _), content in zip(proposals, frozen, strict=True):
        candidate.agent, candidate.dataset, candidate.frozen = agent, dataset, content
    with governed(by, candidates.PERMISSION, agent=agent.name) as ledger:
        standing = agent.candidates.filter(dataset=dataset).exclude(state=Candidate.State.WITHDRAWN)
        known = {each.key: each for each in standing.order_by("pk")}
        new = [each for each in proposals if _is_new(each.candidate, known.get(each.candidate.key))]
        unseen = [each for each in new if each.candidate.held_out]
        for each in unseen:
            _require_unread(each)
        sampled = [each for each in unseen if each.candidate.origin == Origin.SAMPLED]
        hide_runs({run.key for each in sampled for run in each.sources})
        return candidates.add([each.candidate for each in new], by, ledger)


def _require_unread(proposal: Proposal) -> None:
    candidate, _, sources = proposal
    same = Q(frozen=candidate.frozen)
    if candidate.origin == Origin.SAMPLED:
        same |= Q(agent=candidate.agent, key=candidate.key) | Q(review__run__in=sources)
        same |= Q(frozen__in=_items_that_follow(sources))
    if Candidate.objects.filter(same).exclude(role=ItemRole.HELD_OUT).exists():
        raise Refused("held_out", f"Engineers could already read {candidate.key} in a dataset. Write a new item.")


def _items_that_follow(runs: Sequence[Run]) -> list[FrozenItem]:
    """Those that hold one of the runs as an earlier turn."""
    keys = {run.key for run in runs}
    items = FrozenItem.objects.filter(sources__in=runs)
    return [item for item in items if item.spec and item.spec.earlier and keys.intersection(item.spec.earlier.runs)]


def _is_new(candidate: Candidate, known: Candidate | None) -> bool:
    if known and candidate.held_out != known.held_out:
        message = f"{known.key} cannot move in or out of the held-out set this way. Reveal it, or write a new item."
        raise Refused("held_out", message)
    return known is None or candidate.traits() != known.traits()
