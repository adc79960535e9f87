"""Reading remediations, release candidates, and what they are measured against."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from investigations.models import DEFAULT_DATASET, Investigation
from releases.gate.policy import GatePolicy
from releases.models import Baseline, Evidence, ReleaseCandidate, Remediation
from resolveai.kernel.errors import Refused
from resolveai.kernel.lookups import row_numbered
from resolveai.kernel.models import User
from resolveai_sdk.revisions import DIRTY
from runs.models import Agent, Revision, Run
from runs.replay.keeping import copies_of_revision
from runs.replay.models import Trial
from runs.replay.source import RevisionSource
from runs.selectors import production


def visible_remediations(user: User) -> QuerySet[Remediation]:
    user.require("releases.view_remediation")
    return user.within_reach(Remediation.objects.select_related("agent", "revision", "created_by"))


def visible_releases(user: User) -> QuerySet[ReleaseCandidate]:
    user.require("releases.view_releasecandidate")
    return user.within_reach(ReleaseCandidate.objects.select_related("agent", "revision", "created_by"))


def remediation_numbered(number: int, user: User) -> Remediation:
    return row_numbered(visible_remediations(user), number)


def release_numbered(number: int, user: User) -> ReleaseCandidate:
    """A runner sees no release but those that it asked for."""
    own = user.within_reach(ReleaseCandidate.objects.filter(pk=number, created_by=user))
    return row_numbered(own if user.has_perm("releases.gate_release") and own else visible_releases(user), number)


def evidence_of(release: ReleaseCandidate) -> Evidence:
    evidence = Evidence.objects.filter(release=release).first()
    if evidence is None:
        raise Refused("no_evidence", f"Release {release.pk} is `{release.state}`, and the gate gave it no verdict.")
    return evidence


def policy_of(agent: Agent) -> tuple[int, GatePolicy]:
    """The version in force and its content. Version 0 is the default."""
    return agent.gate_policies.order_by("-number").values_list("number", "policy").first() or (0, GatePolicy())


def deciding_dataset(agent: Agent) -> str | None:
    """The dataset that releases are judged by: the policy's, else the default one, else the first to be published."""
    published = agent.datasets.filter(versions__number=1).order_by("versions").values_list("name", flat=True)
    return policy_of(agent)[1].dataset or published.filter(name=DEFAULT_DATASET).first() or published.first()


def chosen_baseline(agent: Agent) -> Baseline | None:
    """The newest deployment, rollback or pin."""
    return agent.baselines.select_related("revision").order_by("pk").last()


def baseline_for(agent: Agent, candidate: Collection[str] = ()) -> Revision | None:
    """The chosen baseline or, before there is one, the revision of the newest recorded run.

    Trying a change by hand records runs too. While there are others, runs of the `candidate`, by any of its names,
    are passed over: a change compared with itself would always look harmless. So are runs of uncommitted edits,
    unless one of them is a confirmed failure and their source was kept.
    """
    if chosen := chosen_baseline(agent):
        return chosen.revision
    recorded = agent.revisions.annotate(newest=Subquery(_newest_run())).exclude(newest=None).order_by("-newest")
    copies = copies_of_revision()
    itself = Q(name__in=candidate) | Q(fingerprint__in=candidate) | Exists(copies.filter(tree__in=candidate))
    others, kept = recorded.exclude(itself), Q(Exists(copies))
    confirmed = [Investigation.State.CONFIRMED, Investigation.State.RESOLVED]
    failed = Exists(Investigation.objects.filter(run__revision=OuterRef("pk"), state__in=confirmed))
    best_first = others.filter(~Q(name__endswith=DIRTY) | kept & failed), others.filter(kept), others, recorded
    return next(filter(None, (revisions.first() for revisions in best_first)), None)


def _newest_run() -> QuerySet[Any]:
    return production(Run.objects.filter(revision=OuterRef("pk"))).order_by("-pk").values("pk")[:1]


def names_of(fingerprint: str, source: RevisionSource) -> list[str]:
    """What a recorded run may call this revision."""
    return [name for name in (fingerprint, source.commit, source.ref, source.tree) if name]


def trial_runs(**_: Any) -> QuerySet[Any]:
    """The runs that retention must keep: those behind a verdict."""
    return Trial.objects.filter(batch__comparisons__isnull=False, run__isnull=False).values_list("run_id", flat=True)
