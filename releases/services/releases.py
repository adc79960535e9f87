"""Release candidates: creating one, putting it to the gate, and its exits."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from datasets.models import DatasetVersion, Item
from datasets.selectors import active_version, items_of, items_to_replay, version_named
from investigations.drafts import standing_candidate
from investigations.models import Investigation
from kernel.documents import printable
from kernel.errors import Invalid, Refused
from kernel.ledger import governed
from kernel.models import User
from kernel.tasks import enqueue
from releases.bindings import scenario_moved, staleness
from releases.gate.facts import GateFacts
from releases.gate.policy import Aspect
from releases.guards import with_guards
from releases.history import earlier_blocks
from releases.models import ReleaseCandidate, Remediation
from releases.selectors import deciding_dataset, policy_of
from releases.services.comparisons import Sides, require_current_baseline, sides_for, start_comparison
from releases.services.exits import supersede_earlier
from releases.tasks import advance_comparison
from releases.terms import claim_of, gate_items
from runs.models import Revision

PERMISSION = "releases.gate_release"
USE_WORKERS = "replay.run_batch"
"""Needed too, unless the caller runs the trials itself."""


def create_release(
    revision: Revision,
    *,
    by: User,
    version: DatasetVersion | None = None,
    remediations: Sequence[Remediation] | None = None,
    discover_fixes: bool = True,
    branch: str = "",
    tag: str = "",
    changes: Iterable[Aspect] = (),
    rollback_plan: str = "",
    tested: str = "",
) -> ReleaseCandidate:
    """Create a draft. By default it is judged on the deciding dataset, and claims this revision's remediations."""
    agent = revision.agent
    with governed(by, PERMISSION, lock=revision) as ledger:
        version = version or version_named(agent, deciding_dataset(agent))
        _check_version(version, revision, tag)
        proposed = (each for each in unshipped_remediations(revision) if belongs_in(version, each.investigation))
        claimed = list(proposed if remediations is None else remediations)
        for remediation in claimed:
            _check_claim(remediation, revision)
        release = agent.releases.create(
            revision=revision,
            branch=printable(branch)[:200],
            dataset_version=version,
            tag=tag,
            discover_fixes=discover_fixes,
            changes=sorted(set(changes)),
            rollback_plan=printable(rollback_plan.strip()),
            tested=printable(tested.strip()),
            created_by=by,
            expires_at=timezone.now() + timedelta(days=policy_of(agent)[1].expiry_days),
        )
        release.remediations.set(claimed)
        release.carried.set(claimed)
        ledger.record("release.created", release, content_hash=revision.fingerprint, dataset=version.digest)
        supersede_earlier(release, ledger)
    return release


def evaluate_release(
    release: ReleaseCandidate,
    *,
    by: User,
    fresh: bool = False,
    sides: Sides | None = None,
    investigations: Iterable[int] = (),
    max_cost: float | None = None,
) -> ReleaseCandidate:
    """Start the gate. `fresh` reuses no trial. The items of `investigations` run even if the tag omits them."""
    by.require(PERMISSION, agent=release.agent.name)
    sides = sides or sides_for(release.revision)
    with governed(by, PERMISSION, lock=release) as ledger:
        claims = tuple(claim_of(remediation) for remediation in release.remediations.order_by("pk"))
        terms = GateFacts(
            gate_items(release.revision, _items(release, investigations), earlier_blocks(release)),
            claims=claims,
            # A tag may leave out the variants that an unclaimed fix has to pass.
            discover_fixes=release.discover_fixes and not release.tag,
            declared=tuple(release.changes),
            rollback_plan_written=bool(release.rollback_plan),
            tested=release.tested,
        )
        require_current_baseline(sides)
        comparison = start_comparison(release.dataset_version, sides, terms, by=by, fresh=fresh, max_cost=max_cost)
        release.evaluate(comparison)
        if stale := staleness(release):
            raise Refused("target_version_changed", f"{' '.join(stale)} Bring the release candidate up to date.")
        release.save()
        ledger.record("release.evaluating", release, fresh=fresh, remote=sides.remote)
        enqueue(advance_comparison, comparison.pk)
    release.refresh_from_db()
    return release


def update_release(release: ReleaseCandidate, *, by: User) -> ReleaseCandidate:
    """Gate the same revision on the terms as they are now. Only items without trials are run."""
    by.require(PERMISSION, agent=release.agent.name)
    by.require(USE_WORKERS)
    sides = sides_for(release.revision)
    with transaction.atomic():
        successor = create_release(
            release.revision,
            by=by,
            version=active_version(release.dataset_version.dataset),
            discover_fixes=release.discover_fixes,
            branch=release.branch,
            tag=release.tag,
            changes=release.changes,
            rollback_plan=release.rollback_plan,
            tested=release.tested,
        )
        evaluate_release(successor, by=by, sides=sides)
    successor.refresh_from_db()
    return successor


def unshipped_remediations(revision: Revision) -> list[Remediation]:
    """A revision's undeployed remediations. A resolved failure whose scenario has moved counts as an earlier fix."""
    standing = Remediation.objects.filter(agent=revision.agent_id, revision__fingerprint=revision.fingerprint)
    standing = standing.exclude(state=Remediation.State.SUPERSEDED)
    unshipped = standing.exclude(carriers__production_release=ReleaseCandidate.Production.DEPLOYED)
    return [
        each
        for each in unshipped.select_related("investigation").order_by("pk")
        if each.investigation.state != Investigation.State.RESOLVED or not scenario_moved(each)
    ]


def belongs_in(version: DatasetVersion, investigation: Investigation) -> bool:
    """Whether a version's dataset holds, or will hold, a failure. It may have been confirmed into another."""
    candidate = standing_candidate(investigation)
    return candidate is None or candidate.dataset == version.dataset.name


def _items(release: ReleaseCandidate, named: Iterable[int]) -> list[Item]:
    """A tag narrows the suite, but never past a claimed failure, the guards that its fix needs, or a critical item."""
    items = items_of(release.dataset_version)
    if not release.tag:
        return items
    claimed = {*named, *release.remediations.values_list("investigation", flat=True)}
    chosen = [item for item in items if release.tag in item.tags or item.critical or item.investigation_id in claimed]
    return with_guards(chosen, items)


def _check_version(version: DatasetVersion, revision: Revision, tag: str) -> None:
    if version.agent != revision.agent:
        raise Invalid("wrong_agent", f"{version} is not a dataset of {revision.agent}.")
    if version != version.dataset.active:
        raise Refused("not_active", f"{version} is no longer active. A release is judged by the active version.")
    if tag:
        items_to_replay(version, tag)


def _check_claim(remediation: Remediation, revision: Revision) -> None:
    remediation.refresh_from_db()
    if remediation.state == Remediation.State.SUPERSEDED:
        raise Refused("superseded", f"Remediation {remediation.pk} was superseded. Claim the standing one.")
    if (remediation.agent_id, remediation.revision.fingerprint) != (revision.agent_id, revision.fingerprint):
        message = f"Remediation {remediation.pk} names {remediation.revision}, not {revision}. Propose it again."
        raise Refused("target_version_changed", message)
