"""A gate whose trials run in a CI job, on its own checkout. The job reports, and the server judges."""

from collections.abc import Sequence
from contextlib import suppress

from datasets.models import DatasetVersion
from investigations.models import ItemRole
from releases.models import Comparison, ReleaseCandidate
from releases.requests import Checkout, Checkouts, LeasedTrials
from releases.selectors import baseline_for, names_of
from releases.services.comparing import NO_BASELINE, Sides
from releases.services.releasing import PERMISSION
from resolveai.kernel.documents import printable
from resolveai.kernel.errors import Forbidden, Invalid, Problem
from resolveai.kernel.governance import governed
from resolveai.kernel.models import User
from runs.models import Agent, Revision
from runs.replay.leasing import lease
from runs.replay.models import Batch
from runs.replay.revisions import CURRENT, resolve_revision, why_not_runnable
from runs.replay.submitting import submit
from runs.replay.transcript import Transcript


def remote_sides(version: DatasetVersion, checkouts: Checkouts, *, by: User) -> Sides:
    """The server names the baseline. The job only says whether it can load it."""
    agent = version.agent
    candidate = _register(agent, checkouts.candidate, by)
    named = baseline_for(agent, names_of(candidate.fingerprint, checkouts.candidate.source))
    if named is None:
        sides = Sides(candidate, None, NO_BASELINE, remote=True)
    elif checkouts.baseline is None:
        obstacle = f"The baseline {named} cannot be run, because the job's checkout does not hold it."
        sides = Sides(candidate, named, obstacle, remote=True)
    elif named.source.tree and checkouts.baseline.fingerprint == named.fingerprint:
        sides = Sides(candidate, named, remote=True)
    elif not named.source.tree and checkouts.baseline.source.ref == named.name:
        sides = Sides(candidate, _register(agent, checkouts.baseline, by), remote=True)
    else:
        raise Invalid("wrong_baseline", f"The baseline is {named}, and the job loaded another. Run it again.")
    if version.items.filter(role=ItemRole.HELD_OUT).exists():
        _keep_source_for_workers(sides)
    return sides


def lease_trials(release: ReleaseCandidate, runner: str, limit: int, *, by: User) -> LeasedTrials:
    """Between rounds there is nothing to lease, and the gate is not finished."""
    comparison = _own_comparison(release, by)
    batch = comparison.batches.filter(venue=Batch.Venue.REMOTE, state=Batch.State.RUNNING).first()
    if batch is None:
        return LeasedTrials([], finished=comparison.finished_at is not None)
    return LeasedTrials(lease(batch, f"{by}: {runner}", limit), finished=False)


def submit_transcripts(release: ReleaseCandidate, transcripts: Sequence[Transcript], *, by: User) -> None:
    if batch := _own_comparison(release, by).batches.filter(venue=Batch.Venue.REMOTE).order_by("pk").last():
        submit(batch, transcripts)


def _own_comparison(release: ReleaseCandidate, by: User) -> Comparison:
    by.require(PERMISSION, agent=release.agent.name)
    comparison = (
        Comparison.objects.defer("terms", "verdict")
        .filter(release=release, venue=Batch.Venue.REMOTE, created_by=by)
        .first()
    )
    if comparison is None:
        raise Forbidden("not_your_gate", f"The trials of release {release.pk} are not {by}'s to run.")
    return comparison


def _register(agent: Agent, checkout: Checkout, by: User) -> Revision:
    source = checkout.source
    if not source.tree:
        raise Invalid("invalid_field", "`source.tree` is missing: the digest of the files that the job loaded.")
    name = printable(source.ref or CURRENT)[:200]
    with governed(by, PERMISSION, agent=agent.name) as ledger:
        revision, new = agent.revisions.get_or_create(
            name=name, fingerprint=checkout.fingerprint, defaults={"source": source}
        )
        if new:
            ledger.record("revision.registered", revision, content_hash=revision.fingerprint, commit=source.commit)
    return revision


def _keep_source_for_workers(sides: Sides) -> None:
    """Held-out items run on the operator's workers, from the operator's own repository."""
    for revision in (sides.candidate, sides.baseline):
        if revision and why_not_runnable(revision):
            with suppress(Problem):
                resolve_revision(revision.agent, by=None, name=revision.source.commit or revision.source.ref)
