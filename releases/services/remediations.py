"""Proposing a fix for a confirmed investigation, and verifying it with new runs."""

from datasets.models import DatasetVersion
from datasets.selectors import items_of
from investigations.drafts import standing_candidate
from investigations.models import Investigation
from kernel.errors import Invalid, Refused
from kernel.ledger import governed, require_reason
from kernel.models import User
from kernel.tasks import enqueue
from releases.bindings import scenario_moved
from releases.gate.facts import GateFacts
from releases.guards import with_guards
from releases.history import blocks_of_investigation
from releases.models import Remediation
from releases.services.claims import claim, require_confirmed
from releases.services.comparisons import require_current_baseline, sides_for, start_comparison
from releases.tasks import advance_comparison
from releases.terms import claim_of, gate_items
from replay.sources.revisions import has_moved
from runs.models import Revision

PERMISSION = "releases.remediate"
MAX_TRIALS = 200


def propose_remediation(
    investigation: Investigation, revision: Revision, *, by: User, summary: str, trials: int | None = None
) -> Remediation:
    """Claim a fix. `trials` raises the policy's number for a rare failure, and is set before any result is known."""
    with governed(by, PERMISSION, lock=investigation) as ledger:
        require_reason(summary, "summary")
        if trials is not None and not 1 <= trials <= MAX_TRIALS:
            raise Invalid("invalid_field", f"`trials` must be from 1 to {MAX_TRIALS}.")
        if revision.agent_id != investigation.agent_id:
            raise Invalid("wrong_agent", f"{revision} is not a revision of {investigation.agent}.")
        return claim(investigation, revision, ledger, by=by, summary=summary, trials=trials)


def verify_remediation(remediation: Remediation, *, by: User) -> Remediation:
    """Replay the failure's own items on both sides, afresh. A pass resolves the investigation."""
    by.require(PERMISSION, agent=remediation.agent.name)
    if has_moved(remediation.revision):
        raise _target_changed(f"{remediation.revision.name!r} no longer means the source that was proposed.")
    sides = sides_for(remediation.revision)
    with governed(by, PERMISSION, lock=remediation) as ledger:
        investigation = remediation.investigation
        require_confirmed(investigation)
        if moved := scenario_moved(remediation):
            raise _target_changed(moved)
        version = _version_holding(investigation)
        items = items_of(version)
        own = with_guards([item for item in items if item.investigation_id == investigation.pk], items)
        tested = gate_items(remediation.revision, own, blocks_of_investigation(remediation))
        terms = GateFacts(tested, claims=(claim_of(remediation),), verification=True)
        require_current_baseline(sides)
        comparison = start_comparison(version, sides, terms, by=by, fresh=True)
        remediation.verify(comparison)
        remediation.save()
        remediation.verifications.add(comparison)
        ledger.record("remediation.verifying", remediation, content_hash=version.digest)
        enqueue(advance_comparison, comparison.pk)
    remediation.refresh_from_db()
    return remediation


def _version_holding(investigation: Investigation) -> DatasetVersion:
    candidate = standing_candidate(investigation)
    active = DatasetVersion.objects.filter(state=DatasetVersion.State.ACTIVE)
    version = active.filter(items__candidate=candidate).first() if candidate else None
    if version is None:
        raise Refused("not_published", "No active dataset version holds this failure. Have a QA owner publish it.")
    return version


def _target_changed(cause: str) -> Refused:
    return Refused("target_version_changed", f"{cause} Propose the remediation again.")
