"""Facts that other systems report: approval, rejection, deployment and rollback."""

from django_fsm import can_proceed

from investigations.models import Investigation
from investigations.services.groups import unresolve
from kernel.documents import printable
from kernel.errors import Refused
from kernel.ledger import Ledger, governed
from kernel.models import User
from releases.bindings import approval_obstacle, staleness
from releases.models import Baseline, Evidence, ReleaseCandidate, WriteBack
from releases.selectors import chosen_baseline
from releases.services.exits import leave

Approval, Production = ReleaseCandidate.Approval, ReleaseCandidate.Production


def write_back(
    release: ReleaseCandidate,
    kind: WriteBack.Kind,
    *,
    by: User,
    evidence_digest: str = "",
    reference: str = "",
    reason: str = "",
) -> WriteBack:
    """An approval is refused without good evidence. What happened in production is recorded, and flagged.

    A report that repeats the last one changes nothing, so a sender may retry.
    """
    named = printable(evidence_digest).strip().lower().removeprefix("sha256:")[:200]
    reported = {"kind": kind, "evidence_digest": named, "reference": printable(reference)[:500]}
    with governed(by, "releases.write_back", lock=release) as ledger:
        last = release.write_backs.order_by("pk").last()
        if last and all(getattr(last, name) == value for name, value in reported.items()) and _stands(last):
            return last
        fact = WriteBack(release=release, reason=printable(reason), created_by=by, **reported)
        _EFFECTS[kind](release, fact, ledger)
        release.save()
        fact.save()
        ledger.record(
            f"release.{kind}_recorded", release, reason=reason, content_hash=named[:64], flagged=bool(fact.flag)
        )
    return fact


def _stands(fact: WriteBack) -> bool:
    """Deploying a release again, after another took its place, is news."""
    chosen = chosen_baseline(fact.agent)
    return fact.kind != WriteBack.Kind.DEPLOYMENT or (chosen is not None and chosen.revision == fact.release.revision)


def _approve(release: ReleaseCandidate, fact: WriteBack, ledger: Ledger) -> None:
    if objection := _objection(release, fact):
        raise objection
    release.external_approval = Approval.APPROVED


def _reject(release: ReleaseCandidate, fact: WriteBack, ledger: Ledger) -> None:
    if objection := _wrong_evidence(release, fact):
        raise objection
    release.external_approval = Approval.REJECTED
    if can_proceed(release.reject):
        release.reject(fact.reason or f"Rejected through {fact.created_by}.")
        leave(release, ledger)


def _deploy(release: ReleaseCandidate, fact: WriteBack, ledger: Ledger) -> None:
    if objection := _objection(release, fact):
        fact.flag = objection.message
    elif release.external_approval != Approval.APPROVED:
        fact.flag = "No approval was written back."
    release.production_release = Production.DEPLOYED
    release.agent.baselines.create(revision=release.revision, cause=Baseline.Cause.DEPLOYED, created_by=fact.created_by)


def _roll_back(release: ReleaseCandidate, fact: WriteBack, ledger: Ledger) -> None:
    if release.production_release != Production.DEPLOYED:
        fact.flag = "No deployment of this release was on record."
    elif objection := _wrong_evidence(release, fact):
        fact.flag = objection.message
    release.production_release = Production.ROLLED_BACK
    chosen, baselines = chosen_baseline(release.agent), release.agent.baselines
    if chosen and chosen.revision == release.revision:
        rolled_back = release.agent.releases.filter(production_release=Production.ROLLED_BACK).values("revision")
        before = baselines.exclude(revision=release.revision).exclude(revision__in=rolled_back).order_by("pk").last()
        revision = before.revision if before else release.comparison.baseline if release.comparison else None
        baselines.create(revision=revision, cause=Baseline.Cause.ROLLED_BACK, created_by=fact.created_by)
    for investigation in release.affected_investigations.filter(state=Investigation.State.RESOLVED):
        unresolve(investigation, ledger, reason=f"Release {release.pk} was rolled back.")


_EFFECTS = {
    WriteBack.Kind.APPROVAL: _approve,
    WriteBack.Kind.REJECTION: _reject,
    WriteBack.Kind.DEPLOYMENT: _deploy,
    WriteBack.Kind.ROLLBACK: _roll_back,
}


def _objection(release: ReleaseCandidate, fact: WriteBack) -> Refused | None:
    """Why the evidence that was named is no ground to go ahead."""
    if release.state != ReleaseCandidate.State.READY:
        return Refused("not_ready", f"Release {release.pk} is `{release.state}`, not `ready_for_approval`.")
    if release.production_release == Production.ROLLED_BACK:
        return Refused("rolled_back", f"Release {release.pk} was rolled back. Put it to the gate again.")
    if partial := approval_obstacle(release):
        return Refused("partial_evidence", f"{partial} Gate it again, with no dataset or tag.")
    if stale := staleness(release):
        return Refused("stale_evidence", f"{' '.join(stale)} Bring the release candidate up to date.")
    return _wrong_evidence(release, fact)


def _wrong_evidence(release: ReleaseCandidate, fact: WriteBack) -> Refused | None:
    if Evidence.objects.filter(release=release, digest=fact.evidence_digest).exists():
        return None
    return Refused("wrong_evidence", f"`evidence_digest` is not that of the evidence for release {release.pk}.")
