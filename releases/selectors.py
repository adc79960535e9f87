"""Reading remediations, release candidates, and what they are measured against."""

from typing import Any

from django.db.models import QuerySet

from releases.gate.policy import GatePolicy
from releases.models import Baseline, Evidence, ReleaseCandidate, Remediation
from resolveai.kernel.errors import Refused
from resolveai.kernel.lookups import row_numbered
from resolveai.kernel.models import User
from runs.models import Agent, Revision
from runs.replay.models import Trial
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
    return row_numbered(visible_releases(user), number)


def evidence_of(release: ReleaseCandidate) -> Evidence:
    evidence = Evidence.objects.filter(release=release).first()
    if evidence is None:
        raise Refused("no_evidence", f"Release {release.pk} is `{release.state}`, and the gate gave it no verdict.")
    return evidence


def policy_of(agent: Agent) -> tuple[int, GatePolicy]:
    """The version in force and its content. Version 0 is the default."""
    return agent.gate_policies.order_by("-number").values_list("number", "policy").first() or (0, GatePolicy())


def chosen_baseline(agent: Agent) -> Baseline | None:
    """The newest deployment, rollback or pin."""
    return agent.baselines.select_related("revision").order_by("pk").last()


def baseline_for(agent: Agent, candidate_fingerprint: str | None = None) -> Revision | None:
    """The chosen baseline or, before there is one, the revision of the newest recorded run.

    Trying the candidate by hand records runs too. They are passed over, or a fix would be compared with itself.
    """
    if chosen := chosen_baseline(agent):
        return chosen.revision
    runs = production(agent.runs.all()).select_related("revision").order_by("-pk")
    others = runs.exclude(revision__fingerprint=candidate_fingerprint) if candidate_fingerprint else runs
    newest = others.first() or runs.first()
    return newest.revision if newest else None


def trial_runs(**_: Any) -> QuerySet[Any]:
    """The runs that retention must keep: those behind a verdict."""
    return Trial.objects.filter(batch__comparisons__isnull=False, run__isnull=False).values_list("run_id", flat=True)
