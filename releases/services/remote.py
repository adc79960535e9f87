"""A gate whose trials run in a CI job, on its own checkout. The job reports, and the server judges."""

from collections.abc import Sequence

from msgspec.structs import replace

from datasets.models import DatasetVersion
from investigations.models import ItemRole
from kernel.errors import Forbidden, Invalid, Refused
from kernel.ledger import automatic, governed
from kernel.models import User
from releases.baselines import baseline_for, names_of
from releases.models import Comparison, ReleaseCandidate
from releases.requests import Checkout, Checkouts, LeasedTrials, LeaseRequest
from releases.selectors import policy_of
from releases.services.comparisons import Sides, with_source
from releases.services.releases import PERMISSION
from replay.batches.leases import held_by, lease, lose, settle
from replay.batches.submissions import submit
from replay.models import Batch
from replay.runner.transcript import Transcript
from replay.sources.revisions import CURRENT, register_revision
from runs.models import Agent, Revision


def remote_sides(version: DatasetVersion, checkouts: Checkouts, *, by: User) -> Sides:
    """The sides of a CI job's gate. The server names the baseline, and the job only says whether it can load it."""
    agent = version.agent
    new = _register(agent, checkouts.candidate, by)
    names = names_of(new.fingerprint, checkouts.candidate.source)
    named = baseline_for(agent, names)
    loaded = _loaded_baseline(named, checkouts.baseline, by) if named and checkouts.baseline else None
    if named != baseline_for(agent, names):
        raise Refused("baseline_moved", f"{named} turns out to be source that the gate blocked. Try again.")
    if version.items.filter(role=ItemRole.HELD_OUT).exists():
        # Held-out items run on the operator's workers, from the operator's own repository.
        for revision in filter(None, (new, loaded)):
            with_source(revision)
    why_not = "The job's checkout does not hold it, and may lack history."
    return Sides(new, named, loaded, why_not, True, checkouts.changes, checkouts.tool_settings)


def lease_trials(release: ReleaseCandidate, request: LeaseRequest, *, by: User) -> LeasedTrials:
    """Lease trials to a CI job. Between rounds there is nothing to lease, and the gate is not finished."""
    comparison = _own_comparison(release, by)
    batch = comparison.batches.filter(venue=Batch.Venue.REMOTE, state=Batch.State.RUNNING).first()
    if batch is None:
        return LeasedTrials([], finished=comparison.finished_at is not None)
    runner = f"{by}: {request.runner}"
    if request.holding is not None:
        _replace_undelivered(batch, runner, request.holding)
    return LeasedTrials(lease(batch, runner, request.limit), finished=False)


def submit_transcripts(release: ReleaseCandidate, transcripts: Sequence[Transcript], *, by: User) -> None:
    if batch := _own_comparison(release, by).batches.filter(venue=Batch.Venue.REMOTE).order_by("pk").last():
        submit(batch, transcripts)


def _replace_undelivered(batch: Batch, runner: str, holding: Sequence[str]) -> None:
    """Each call renews the runner's leases, so those of an answer that got lost would never run out."""
    undelivered = held_by(batch, runner).exclude(token__in=holding)
    if undelivered.exists():
        with automatic(lock=batch) as ledger:
            for trial in undelivered:
                lose(batch, trial, "It never reached its runner.")
            if batch.state == Batch.State.RUNNING:
                settle(batch, ledger)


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


def _loaded_baseline(named: Revision, checkout: Checkout, by: User) -> Revision:
    if named.source.tree and checkout.fingerprint == named.fingerprint:
        return named
    with_other_packages = replace(named.source, entry=checkout.source.entry, packages=checkout.source.packages)
    if checkout.source == with_other_packages if named.source.tree else checkout.source.ref == named.name:
        return _register(named.agent, checkout, by)
    raise Invalid("wrong_baseline", f"The baseline is {named}, and the job loaded another. Run it again.")


def _register(agent: Agent, checkout: Checkout, by: User) -> Revision:
    """What an untrusted job says of a source gets a name of its own, so that no other gate signs it as a fact."""
    source = replace(checkout.source, entry=None)
    hearsay = "" if by.username in policy_of(agent)[1].trusted_runners else f" (from {by})"
    name = (source.ref or CURRENT)[: max(180 - len(hearsay), 0)] + hearsay
    with governed(by, PERMISSION, agent=agent.name) as ledger:
        return register_revision(agent, name, checkout.fingerprint, source, ledger)
