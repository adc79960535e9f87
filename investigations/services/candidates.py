"""A candidate's life. The `_candidates` functions are whole actions; the others are steps of a larger one."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from simple_history.utils import bulk_create_with_history

from investigations.events import candidates_proposed
from investigations.models import Candidate
from kernel.errors import Invalid, Refused
from kernel.ledger import Ledger, governed, require_reason
from kernel.models import User
from kernel.rows import rows_numbered, save_alike
from replay.items.drafts import undecidable
from replay.items.spec import ItemSpec
from runs.models import HiddenRun, Run

PERMISSION = "investigations.approve_candidate"


def approve_candidates(candidates: Sequence[Candidate], *, by: User, reason: str = "") -> list[Candidate]:
    """Approve drafts for the next dataset version, all or none."""
    with governed(by, PERMISSION) as ledger:
        return approve(_afresh(candidates, by), by, reason, ledger)


def withdraw_candidates(candidates: Sequence[Candidate], *, by: User, reason: str) -> list[Candidate]:
    """Withdraw candidates. For one that was promoted, that retires its item in the next version."""
    require_reason(reason)
    with governed(by, PERMISSION) as ledger:
        fresh = _afresh(candidates, by)
        published = same_keys(fresh).filter(state=Candidate.State.PROMOTED)
        for candidate in (each for each in fresh if each.state == Candidate.State.PROMOTED):
            if newer := published.filter(
                agent=candidate.agent_id, dataset=candidate.dataset, key=candidate.key, pk__gt=candidate.pk
            ).last():
                message = f"Candidate {candidate.pk} is an old form of {candidate.key}, so this would retire nothing."
                raise Refused("old_form", f"{message} Retire the item, or withdraw candidate {newer.pk}.")
        return withdraw(fresh, reason, ledger)


def require_decidable(spec: ItemSpec) -> ItemSpec:
    if spec.contract is None or not spec.contract.has_checks:
        raise Invalid("empty_contract", "`contract` checks nothing. Require or forbid a call, or state an outcome.")
    if obstacles := undecidable(spec):
        raise Invalid("undecidable_contract", f"No replay could decide this contract. {' '.join(obstacles)}")
    return spec


def require_not_held_out(run: Run) -> None:
    """Refuse a held-out run that is about to go into an item which engineers can read."""
    if HiddenRun.objects.filter(run=run).exists():
        raise Refused("held_out", f"The run {run.key!r} is held out, and this item would show it. Reveal it first.")


def add(candidates: list[Candidate], by: User, ledger: Ledger) -> list[Candidate]:
    """Store the candidates as drafts."""
    for candidate in candidates:
        candidate.created_by = by
    bulk_create_with_history(candidates, Candidate)
    _record("proposed", candidates, "", ledger)
    for agent, dataset in {(candidate.agent, candidate.dataset) for candidate in candidates}:
        candidates_proposed.send(Candidate, agent=agent, dataset=dataset)
    return candidates


def approve(candidates: list[Candidate], by: User, reason: str, ledger: Ledger) -> list[Candidate]:
    """Approve drafts. Each takes the place of any approved and unpublished candidate for the same item."""
    places = {candidate.place for candidate in candidates}
    if len(places) < len(candidates):
        raise Invalid("repeated_key", "Two of these candidates are forms of one item. Approve only one of them.")
    for candidate in candidates:
        candidate.approve(by)
    waiting = same_keys(candidates).filter(state=Candidate.State.APPROVED)
    withdraw([each for each in lean(waiting) if each.place in places], "A newer form was approved.", ledger)
    save_alike(candidates, "state", "approved_by")
    _record("approved", candidates, reason, ledger)
    return candidates


def withdraw(candidates: Iterable[Candidate], reason: str, ledger: Ledger) -> list[Candidate]:
    withdrawn = list(candidates)
    for candidate in withdrawn:
        candidate.withdraw()
    save_alike(withdrawn, "state")
    _record("withdrawn", withdrawn, reason, ledger)
    return withdrawn


def same_keys(candidates: Sequence[Candidate]) -> QuerySet[Candidate]:
    """Every form of these candidates' items, and perhaps namesakes in other datasets: compare `place`."""
    return Candidate.objects.filter(
        agent__in={each.agent_id for each in candidates},
        dataset__in={each.dataset for each in candidates},
        key__in={each.key for each in candidates},
    )


def lean(candidates: QuerySet[Candidate]) -> QuerySet[Candidate]:
    """The candidates with their agent and digest, and without their content."""
    return candidates.select_related("agent", "frozen").defer("frozen__spec").order_by("pk")


def _afresh(candidates: Sequence[Candidate], by: User) -> list[Candidate]:
    fresh = rows_numbered(lean(Candidate.objects.all()), (candidate.pk for candidate in candidates))
    for agent in {candidate.agent for candidate in fresh}:
        by.require(PERMISSION, agent=agent.name)
    return fresh


def _record(what: str, candidates: Sequence[Candidate], reason: str, ledger: Ledger) -> None:
    if candidates:
        subjects = [(candidate, candidate.frozen.digest) for candidate in candidates]
        ledger.record_each(f"regression.candidate.{what}", subjects, reason=reason)
