"""This app's part of the evidence projection."""

from django.utils.translation import gettext as _
from msgspec.structs import replace

from investigations.evidence.package import Progress, ReleasePart, VerificationPart
from investigations.evidence.projection import Parts
from kernel.rows import view_of
from releases.bindings import approval_obstacle, staleness, standing
from releases.models import ReleaseCandidate, Remediation


def add_remediation_and_release(parts: Parts) -> None:
    investigation = parts.decided_through
    remediations = list(investigation.remediations.select_related("revision").order_by("pk"))
    releases = ReleaseCandidate.objects.filter(carried__investigation=investigation).select_related("revision")
    parts.subjects += [*remediations, *releases]
    if not remediations or remediations[-1].state == Remediation.State.SUPERSEDED:
        return
    remediation = remediations[-1]
    carrying = releases.filter(carried=remediation).order_by("pk")
    release = carrying.filter(production_release=ReleaseCandidate.Production.DEPLOYED).last() or carrying.last()
    parts.improvement = replace(
        parts.improvement,
        verification=view_of(remediation, VerificationPart),
        release=view_of(release, ReleasePart, standing=standing(release)) if release else None,
    )
    if parts.improvement.dataset_version:
        progress, next_action = _progress(remediation, release, resolved=investigation.state == "resolved")
        parts.improvement = replace(parts.improvement, improvement=progress, next_action=next_action)


def _progress(remediation: Remediation, release: ReleaseCandidate | None, *, resolved: bool) -> tuple[Progress, str]:
    state = release.state if release else None
    if remediation.state == Remediation.State.VERIFYING or state == ReleaseCandidate.State.EVALUATING:
        return "verifying", _("Trials are running.")
    if state == ReleaseCandidate.State.BLOCKED:
        return "blocked", _("An engineer addresses the gate's reasons and proposes a new remediation.")
    if remediation.state in (Remediation.State.FAILED, Remediation.State.INCONCLUSIVE):
        return "blocked", " ".join(remediation.verdict.reasons) if remediation.verdict else _("Verify it again.")
    if remediation.state == Remediation.State.PROPOSED:
        return "awaiting_verification", _("An engineer verifies the remediation.")
    if not resolved:
        return "awaiting_verification", _("The fix did not last. An engineer proposes a new remediation.")
    if release and state == ReleaseCandidate.State.READY:
        return _after_the_gate(release)
    return "verifying", _("The fix is verified. Put its revision to the gate as a release candidate.")


def _after_the_gate(release: ReleaseCandidate) -> tuple[Progress, str]:
    if release.production_release == ReleaseCandidate.Production.DEPLOYED:
        return "ready_for_external_approval", _("The fix is deployed. Nothing is left to do.")
    if approval_obstacle(release):
        return "verifying", _("The fix is verified. Put its revision to the gate as a release candidate.")
    if staleness(release):
        return "verifying", _("The evidence has gone stale. Bring the release candidate up to date.")
    if release.external_approval == ReleaseCandidate.Approval.APPROVED:
        return "ready_for_external_approval", _("It is approved. An integration writes the deployment back.")
    return "ready_for_external_approval", _(
        "An approver reads the evidence, and an integration writes the answer back."
    )
