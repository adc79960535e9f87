"""`resolveai gate` in one step: resolve the revision, claim its fixes, create a release candidate and evaluate it."""

from collections.abc import Collection

from django.db import transaction

from datasets.models import DatasetVersion
from datasets.selectors import version_named
from investigations.models import Investigation
from kernel.errors import Invalid, Refused
from kernel.ledger import Ledger, governed
from kernel.models import User
from kernel.rows import rows_numbered
from releases.baselines import checked_out_commit
from releases.bindings import scenario_moved
from releases.gate.analysis import Analysis
from releases.gate.plan import all_rounds, first_round
from releases.models import Comparison, ReleaseCandidate
from releases.requests import GateEstimate, GateRequest
from releases.selectors import deciding_dataset
from releases.services.claims import claim
from releases.services.comparisons import Sides, sides_for
from releases.services.releases import (
    PERMISSION,
    USE_WORKERS,
    belongs_in,
    create_release,
    evaluate_release,
    unshipped_remediations,
)
from releases.services.remote import remote_sides
from releases.services.rounds import planned
from releases.trials import gather
from replay.batches.plans import estimate
from replay.sources.revisions import resolve_revision, settings_of
from runs.models import Revision
from runs.selectors import agent_named


def gate(request: GateRequest, *, by: User) -> ReleaseCandidate:
    release = _start(request, *_prepare(request, by), by)
    release.refresh_from_db()
    return release


def estimate_gate(request: GateRequest, *, by: User) -> GateEstimate:
    """Start the gate, read its plan, and take it back before any trial runs."""
    version, sides = _prepare(request, by)
    with transaction.atomic():
        comparison = Comparison.objects.get(release=_start(request, version, sides, by))
        analysis = Analysis(gather(comparison))
        plans = [planned(comparison, rounds(analysis)) for rounds in (first_round, all_rounds)]
        transaction.set_rollback(True)
    prices = {} if sides.remote else settings_of(version.agent).own_prices
    return GateEstimate(*(estimate(plan, prices) for plan in plans))


def _prepare(request: GateRequest, by: User) -> tuple[DatasetVersion, Sides]:
    by.require(PERMISSION, agent=request.agent)
    if not request.checkouts:
        by.require(USE_WORKERS)
    if request.routine and request.fixes:
        raise Invalid("invalid_field", "A routine change claims no fix. Give `routine` or `fixes`, not both.")
    agent = agent_named(request.agent, by)
    version = version_named(agent, request.dataset or deciding_dataset(agent))
    return version, _sides(request, version, by)


def _start(request: GateRequest, version: DatasetVersion, sides: Sides, by: User) -> ReleaseCandidate:
    with governed(by, PERMISSION) as ledger:
        investigations = rows_numbered(version.agent.investigations.all(), request.fixes)
        _claim(investigations, sides.revision, version, by, ledger)
        release = create_release(
            sides.revision,
            by=by,
            version=version,
            remediations=() if request.routine else None,
            discover_fixes=not request.routine,
            branch=request.branch,
            tag=request.tag or "",
            changes=request.changes,
            rollback_plan=request.rollback_plan,
            tested=request.tested,
        )
        named = map(_lead_of, investigations)
        return evaluate_release(
            release, by=by, fresh=request.fresh, sides=sides, investigations=named, max_cost=request.max_cost
        )


def _sides(request: GateRequest, version: DatasetVersion, by: User) -> Sides:
    if request.checkouts:
        return remote_sides(version, request.checkouts, by=by)
    name = request.revision or checked_out_commit(settings_of(version.agent))
    return sides_for(resolve_revision(version.agent, by=by, name=name, config=request.config))


def _claim(
    investigations: Collection[Investigation], revision: Revision, version: DatasetVersion, by: User, ledger: Ledger
) -> None:
    """What an earlier commit resolved needs no new claim: the floor for earlier fixes holds this one to it."""
    proposed = {each.investigation_id for each in unshipped_remediations(revision) if not scenario_moved(each)}
    for each in investigations:
        resolved = each.state == Investigation.State.RESOLVED
        if not (version.items.filter(investigation=_lead_of(each)).exists() if resolved else belongs_in(version, each)):
            raise Refused("not_published", f"{version} does not hold investigation {each.pk}, so cannot test it.")
        if not resolved and each.pk not in proposed:
            claim(each, revision, ledger, by=by, summary=f"Claimed at the gate by {by}.")


def _lead_of(investigation: Investigation) -> int:
    return investigation.representative_id or investigation.pk
