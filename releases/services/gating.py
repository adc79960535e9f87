"""`resolveai gate` in one step: resolve the revision, claim its fixes, create a release candidate and evaluate it."""

from django.db import transaction

from datasets.selectors import version_named
from investigations.models import Investigation
from investigations.selectors import investigation_numbered
from releases.bindings import scenario_moved
from releases.checkouts import checked_out_commit
from releases.models import ReleaseCandidate
from releases.requests import GateRequest
from releases.services.comparing import sides_for
from releases.services.releasing import PERMISSION, create_release, evaluate_release, unshipped_remediations
from releases.services.remediating import propose_remediation
from releases.services.remote import remote_sides
from resolveai.kernel.errors import Invalid, Refused
from resolveai.kernel.models import User
from runs.replay.revisions import resolve_revision, settings_of
from runs.selectors import agent_named


def gate(request: GateRequest, *, by: User) -> ReleaseCandidate:
    by.require(PERMISSION, agent=request.agent)
    if request.routine and request.fixes:
        raise Invalid("invalid_field", "A routine change claims no fix. Give `routine` or `fixes`, not both.")
    agent = agent_named(request.agent, by)
    version = version_named(agent, request.dataset)
    if request.checkouts:
        sides = remote_sides(version, request.checkouts, by=by)
    else:
        name = request.revision or checked_out_commit(settings_of(agent))
        sides = sides_for(resolve_revision(agent, by=by, name=name, config=request.config))
    with transaction.atomic():
        proposed = {
            each.investigation_id for each in unshipped_remediations(sides.candidate) if not scenario_moved(each)
        }
        for number in sorted(set(request.fixes) - proposed):
            case = investigation_numbered(number, by)
            # An earlier commit may have resolved it. The floor for earlier fixes then holds this one to it.
            if case.state != Investigation.State.RESOLVED or case.agent != agent:
                propose_remediation(case, sides.candidate, by=by, summary=f"Claimed at the gate by {by}.")
            elif not version.items.filter(investigation=case.representative_id or case.pk).exists():
                raise Refused("not_published", f"{version} does not hold investigation {number}, so cannot test it.")
        release = create_release(
            sides.candidate,
            by=by,
            version=version,
            remediations=() if request.routine else None,
            discover_fixes=not request.routine,
            branch=request.branch,
            tag=request.tag or "",
            changes=request.changes,
            rollback_plan=request.rollback_plan,
        )
        evaluate_release(release, by=by, fresh=request.fresh, sides=sides)
    release.refresh_from_db()
    return release
