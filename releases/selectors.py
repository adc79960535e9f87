"""Reading remediations, release candidates, and what they are measured against."""

from django.db.models import QuerySet

from investigations.models import DEFAULT_DATASET
from kernel.errors import Refused
from kernel.models import User
from kernel.rows import row_numbered
from releases.gate.policy import GatePolicy
from releases.models import Baseline, Evidence, ReleaseCandidate, Remediation
from runs.models import Agent


def visible_remediations(user: User) -> QuerySet[Remediation]:
    user.require("releases.view_remediation")
    return user.within_reach(Remediation.objects.select_related("agent", "revision", "created_by"))


def visible_releases(user: User) -> QuerySet[ReleaseCandidate]:
    user.require("releases.view_releasecandidate")
    return user.within_reach(ReleaseCandidate.objects.select_related("agent", "revision", "created_by"))


def remediation_numbered(number: int, user: User) -> Remediation:
    return row_numbered(visible_remediations(user), number)


def release_numbered(number: int, user: User) -> ReleaseCandidate:
    """A release that the user may see. A runner sees only those that it asked for."""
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
