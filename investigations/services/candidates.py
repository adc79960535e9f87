"""A candidate's life. The `_candidates` functions are whole actions; the others are steps of a larger one."""

from collections.abc import Iterable, Sequence

from investigations.events import candidates_proposed
from investigations.models import Candidate, Origin
from resolveai.kernel.errors import Invalid
from resolveai.kernel.governance import governed, require_reason
from resolveai.kernel.ledger import Ledger
from resolveai.kernel.models import User
from runs.models import HiddenRun, Run
from runs.replay.freezing import freeze_item, undecidable
from runs.replay.item import ItemSpec

PERMISSION = "investigations.approve_candidate"


def approve_candidates(candidates: Sequence[Candidate], *, by: User, reason: str = "") -> None:
    """Approve drafts for the next dataset version, all or none."""
    with governed(by, PERMISSION) as ledger:
        for candidate in candidates:
            by.require(PERMISSION, agent=candidate.agent.name)
            candidate.refresh_from_db()
            approve(candidate, by, reason, ledger)


def withdraw_candidates(candidates: Sequence[Candidate], *, by: User, reason: str) -> None:
    """Withdrawing one that was promoted retires its item in the next version."""
    require_reason(reason)
    with governed(by, PERMISSION) as ledger:
        for candidate in candidates:
            by.require(PERMISSION, agent=candidate.agent.name)
            candidate.refresh_from_db()
        withdraw(candidates, reason, ledger)


def require_decidable(spec: ItemSpec) -> ItemSpec:
    if spec.contract is None or not spec.contract.has_checks:
        raise Invalid("empty_contract", "`contract` checks nothing. Require or forbid a call, or state an outcome.")
    if obstacles := undecidable(spec):
        raise Invalid("undecidable_contract", f"No replay could decide this contract. {' '.join(obstacles)}")
    return spec


def add(candidate: Candidate, spec: ItemSpec, sources: Sequence[Run], by: User, ledger: Ledger) -> None:
    """Freeze the content and store the candidate as a draft."""
    candidate.frozen = freeze_item(candidate.agent, spec, sources)
    candidate.title, candidate.created_by = candidate.title[:200], by
    candidate.save()
    if candidate.held_out and candidate.origin != Origin.AUTHORED:
        HiddenRun.objects.bulk_create([HiddenRun(run=run) for run in sources], ignore_conflicts=True)
    ledger.record("regression.candidate.proposed", candidate, content_hash=candidate.frozen.digest)
    candidates_proposed.send(Candidate, agent=candidate.agent, dataset=candidate.dataset)


def approve(candidate: Candidate, by: User, reason: str, ledger: Ledger) -> None:
    candidate.approve(by)
    earlier = candidate.agent.candidates.filter(dataset=candidate.dataset, key=candidate.key)
    withdraw(earlier.filter(state=Candidate.State.APPROVED), f"Replaced by candidate {candidate.pk}.", ledger)
    candidate.save()
    ledger.record("regression.candidate.approved", candidate, reason=reason, content_hash=candidate.frozen.digest)


def withdraw(candidates: Iterable[Candidate], reason: str, ledger: Ledger) -> None:
    for candidate in candidates:
        candidate.withdraw()
        candidate.save()
        ledger.record("regression.candidate.withdrawn", candidate, reason=reason)
