"""Starting and stopping a comparison, inside the action that it belongs to."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from django.utils import timezone
from msgspec.structs import replace

from datasets.models import DatasetVersion
from evaluation.selectors import evaluator_versions
from kernel.errors import Problem, Refused
from kernel.hashes import digest
from kernel.models import User
from releases.baselines import baseline_for, follows_the_source, own_names
from releases.changes.units import CodeChanges
from releases.gate.facts import GateFacts
from releases.models import Comparison
from releases.selectors import chosen_baseline, policy_of
from releases.terms import declared_by_revisions
from releases.trials import reusable, with_earlier_trials
from releases.untested import changes_between, changes_since_last_seen
from replay.batches.lifecycle import cancel_batch, local_venue
from replay.config import tool_settings
from replay.models import Batch, Trial
from replay.sources.revisions import (
    how_to_get_source,
    kept_folders,
    resolve_revision,
    runnable,
    settings_of,
    why_not_runnable,
)
from runs.models import Revision
from runs.selectors import guessed_tools


class Sides(NamedTuple):
    revision: Revision
    named: Revision | None
    """The baseline, as the server picked it."""
    loaded: Revision | None = None
    """What runs for it: itself, or what its name means if only a name was recorded."""
    why_not: str = ""
    remote: bool = False
    changes: CodeChanges | None = None
    tool_settings: str = ""

    @property
    def baseline(self) -> Revision | None:
        return self.loaded or self.named

    @property
    def obstacle(self) -> str | None:
        if self.named is None:
            cause = "There is no baseline: none is pinned or deployed, and no recorded run names an unblocked revision."
        elif self.loaded is None:
            cause = f"The baseline {self.named} cannot be run. {self.why_not}"
        else:
            return None
        copies = "" if self.remote else kept_folders(self.revision.agent, besides=self.revision.source.tree)
        return f"{cause} {copies}".strip()


def sides_for(revision: Revision) -> Sides:
    """A revision and its baseline. This may check out source, so it belongs outside any action."""
    if obstacle := why_not_runnable(revision):
        raise Refused("revision_not_runnable", obstacle)
    named = baseline_for(revision.agent, own_names(revision))
    loaded = named and (None if named.source.tree and not with_source(named) else runnable(named))
    if named != baseline_for(revision.agent, own_names(revision)):  # Loading it showed that it was blocked.
        return sides_for(revision)
    sides = partial(Sides, revision, named, tool_settings=_tool_settings(revision))
    if named is None or loaded is None:
        return sides(why_not=how_to_get_source(named) if named else "", changes=changes_since_last_seen(revision))
    caught_up = not named.source.tree and loaded.fingerprint == revision.fingerprint
    if caught_up and follows_the_source(settings_of(revision.agent), named.name):
        return sides(why_not="That name now means the new revision.", changes=changes_since_last_seen(revision))
    return sides(loaded, changes=changes_between(loaded, revision))


def between(baseline: Revision, revision: Revision) -> Sides:
    changes = changes_between(baseline, revision)
    return Sides(revision, baseline, baseline, changes=changes, tool_settings=_tool_settings(revision))


def _tool_settings(revision: Revision) -> str:
    try:
        return tool_settings(settings_of(revision.agent))
    except Problem:  # Only the workers need the agent in their resolveai.toml.
        return ""


def with_source(revision: Revision) -> Revision | None:
    """The revision, if its very files are kept or the operator's repository has them. A CI job sends only digests."""
    if why_not_runnable(revision):
        with suppress(Problem):
            resolve_revision(revision.agent, by=None, name=revision.source.commit or revision.source.ref)
    return None if why_not_runnable(revision) else revision


def require_current_baseline(sides: Sides) -> None:
    """Refuse if another baseline was pinned or deployed while this one was checked out."""
    if (chosen := chosen_baseline(sides.revision.agent)) and chosen.revision != sides.named:
        raise Refused("baseline_moved", f"The baseline is now {chosen.revision or 'unknown'}. Try again.")


def start_comparison(
    version: DatasetVersion, sides: Sides, terms: GateFacts, *, by: User, fresh: bool, max_cost: float | None = None
) -> Comparison:
    """Create a comparison. The agent's policy is filled in here, so that no caller chooses it."""
    agent = sides.revision.agent
    number, policy = policy_of(agent)
    declared = {*terms.declared, *declared_by_revisions(sides.baseline, sides.revision)}
    comparison = agent.comparisons.create(
        dataset_version=version,
        revision=sides.revision,
        baseline=sides.baseline,
        policy_version=number,
        evaluators=evaluator_versions(agent),
        terms=replace(terms, policy=policy, baseline_obstacle=sides.obstacle, declared=tuple(sorted(declared))),
        code_changes=sides.changes,
        tool_settings=digest([sides.tool_settings, guessed_tools(agent.name)]),
        fresh=fresh,
        max_cost=max_cost,
        venue=Batch.Venue.REMOTE if sides.remote else local_venue(),
        created_by=by,
    )
    if not fresh:
        answered_alike = Trial.objects.filter(batch__comparisons__tool_settings=comparison.tool_settings)
        comparison.reused.add(*answered_alike.filter(pk__in=reusable(comparison)).values_list("pk", flat=True))
    comparison.terms = with_earlier_trials(comparison)
    comparison.save(update_fields=["terms"])
    return comparison


def abandon(comparison: Comparison | None, reason: str) -> None:
    """End a comparison that nobody waits for, and cancel its trials."""
    if comparison and Comparison.objects.filter(pk=comparison.pk, finished_at=None).update(finished_at=timezone.now()):
        for batch in comparison.batches.filter(state=Batch.State.RUNNING):
            cancel_batch(batch, by=None, reason=reason)
