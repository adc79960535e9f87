"""Starting and stopping a comparison, inside the action that it belongs to."""

from typing import NamedTuple

from django.utils import timezone
from msgspec.structs import replace

from datasets.models import DatasetVersion
from releases.checkouts import follows_the_source
from releases.gate.facts import GateFacts
from releases.models import Comparison
from releases.selectors import baseline_for, names_of, policy_of
from releases.terms import declared_by_revisions
from releases.trials import reusable
from resolveai.kernel.errors import Refused
from resolveai.kernel.models import User
from resolveai.kernel.tasks import app
from runs.evaluation.selectors import evaluator_versions
from runs.models import Revision
from runs.replay.batches import cancel_batch
from runs.replay.models import Batch
from runs.replay.revisions import runnable, settings_of, why_not_runnable

NO_BASELINE = "There is no baseline: none is pinned or deployed, and no recorded run names a revision."


class Sides(NamedTuple):
    candidate: Revision
    baseline: Revision | None
    obstacle: str | None = None
    """Why the baseline cannot be run."""
    remote: bool = False


def sides_for(revision: Revision) -> Sides:
    """This may check out source, so it belongs outside any action."""
    if obstacle := why_not_runnable(revision):
        raise Refused("revision_not_runnable", obstacle)
    named = baseline_for(revision.agent, names_of(revision.fingerprint, revision.source))
    if named is None:
        return Sides(revision, None, NO_BASELINE)
    baseline = runnable(named)
    if baseline is None:
        return Sides(revision, named, f"The baseline {named} cannot be run, because its source was not kept.")
    caught_up = baseline != named and baseline.fingerprint == revision.fingerprint
    if caught_up and follows_the_source(settings_of(revision.agent), named.name):
        return Sides(revision, named, f"The baseline {named} cannot be run, because that name now means the candidate.")
    return Sides(revision, baseline)


def start_comparison(version: DatasetVersion, sides: Sides, terms: GateFacts, *, by: User, fresh: bool) -> Comparison:
    """The agent's policy and baseline are filled in here, so that no caller chooses them."""
    agent = sides.candidate.agent
    number, policy = policy_of(agent)
    declared = {*terms.declared, *declared_by_revisions(sides.baseline, sides.candidate)}
    comparison = agent.comparisons.create(
        dataset_version=version,
        revision=sides.candidate,
        baseline=sides.baseline,
        policy_version=number,
        evaluators=evaluator_versions(agent),
        terms=replace(terms, policy=policy, baseline_obstacle=sides.obstacle, declared=tuple(sorted(declared))),
        fresh=fresh,
        venue=Batch.Venue.REMOTE if sides.remote else _local_venue(),
        created_by=by,
    )
    if not fresh:
        comparison.reused.add(*reusable(comparison))
    return comparison


def _local_venue() -> Batch.Venue:
    return Batch.Venue.COMMAND if app.conf.task_always_eager else Batch.Venue.WORKERS


def abandon(comparison: Comparison | None, reason: str) -> None:
    """Spend no more trials on a verdict that nobody waits for."""
    if comparison and Comparison.objects.filter(pk=comparison.pk, finished_at=None).update(finished_at=timezone.now()):
        for batch in comparison.batches.filter(state=Batch.State.RUNNING):
            cancel_batch(batch, by=None, reason=reason)
