"""What a verdict does to its remediation or release candidate, inside the action that gives it."""

from datetime import timedelta

from django.utils import timezone
from django_fsm import can_proceed
from msgspec.structs import replace

from investigations.models import Investigation
from investigations.services.groups import resolve
from kernel.errors import Refused
from kernel.ledger import Ledger
from releases.bindings import scenario_moved, staleness, standards_moved
from releases.evidence.package import sign
from releases.gate.facts import GateFacts
from releases.gate.verdict import GateVerdict
from releases.models import Comparison, Evidence, ReleaseCandidate, Remediation
from releases.records import gate_record
from releases.services.claims import claim
from releases.services.comparisons import abandon
from releases.services.erasure import erasable_titles
from releases.services.exits import leave, reopen_investigations
from releases.services.standards import current_key, private_half


def conclude(comparison: Comparison, facts: GateFacts, verdict: GateVerdict, ledger: Ledger) -> None:
    release = _release_of(comparison)
    if release and not verdict.blocking and (stale := staleness(release)):
        end = release.expire if can_proceed(release.expire) else release.fail
        end(f"{' '.join(stale)} Bring it up to date, which runs only what is new.")
        leave(release, ledger)
        return
    comparison.verdict, comparison.blocked, comparison.finished_at = verdict, bool(verdict.blocking), timezone.now()
    comparison.save(update_fields=["verdict", "blocked", "finished_at"])
    for remediation in comparison.remediations.filter(state=Remediation.State.VERIFYING):
        if moved := scenario_moved(remediation) or " ".join(standards_moved(comparison)):
            raise Refused("target_version_changed", moved)
        _conclude_remediation(remediation, verdict, ledger)
    if release:
        _conclude_release(release, comparison, facts, verdict, ledger)


def give_up(comparison: Comparison, reason: str, ledger: Ledger) -> None:
    """End a gate that could not finish, which says nothing of the revision."""
    for remediation in comparison.remediations.filter(state=Remediation.State.VERIFYING):
        _conclude_remediation(remediation, None, ledger, reason)
    if release := _release_of(comparison):
        release.fail(reason)
        leave(release, ledger)
    abandon(comparison, reason)


def _release_of(comparison: Comparison) -> ReleaseCandidate | None:
    return ReleaseCandidate.objects.filter(comparison=comparison).first()


def _conclude_remediation(remediation: Remediation, verdict: GateVerdict | None, ledger: Ledger, why: str = "") -> None:
    remediation.conclude(verdict)
    remediation.save()
    ledger.record(f"remediation.{remediation.state}", remediation, reason=why, conditions=_blocking(verdict))
    if remediation.state == Remediation.State.VERIFIED and remediation.investigation.state == "confirmed":
        resolve(remediation.investigation, ledger, reason=f"Remediation {remediation.pk} was verified.")


def _conclude_release(
    release: ReleaseCandidate, comparison: Comparison, facts: GateFacts, verdict: GateVerdict, ledger: Ledger
) -> None:
    trusted = "runners" not in _blocking(verdict)  # An untrusted job's word changes no failure, either way.
    if trusted:
        _adopt_fixes(release, verdict, ledger)
    if not verdict.blocking:
        _carry_earlier_fixes(release, verdict)
    release.conclude(verdict, timezone.now() + timedelta(days=facts.policy.expiry_days))
    release.save()
    key = current_key()
    package = sign(gate_record(release, comparison, facts, verdict), private_half(key), erasable_titles(release, facts))
    comparison.disclosures, envelope = package.envelope.disclosures, replace(package.envelope, disclosures=())
    comparison.save(update_fields=["disclosures"])
    evidence = Evidence.objects.create(release=release, digest=package.digest, key=key, envelope=envelope)
    ledger.record(
        f"release.{release.state}",
        release,
        content_hash=evidence.digest,
        revision=release.revision.fingerprint,
        commit=package.record.revision.commit,
        conditions=_blocking(verdict),
        partial=bool(package.record.dataset.approval_obstacle),
    )
    if trusted and not verdict.blocking:
        _verify_claims(release, comparison, verdict, ledger)
    elif trusted and not _only_lost_trials(facts, verdict):
        reopen_investigations(release, ledger)


def _only_lost_trials(facts: GateFacts, verdict: GateVerdict) -> bool:
    """A worker that died says nothing against a fix that was proved."""
    lost = any(trial.outcome == "lost" for item in facts.items for trial in item.baseline + item.candidate)
    return lost and all(condition.status == "inconclusive" for condition in verdict.blocking)


def _verify_claims(release: ReleaseCandidate, comparison: Comparison, verdict: GateVerdict, ledger: Ledger) -> None:
    for remediation in release.remediations.exclude(state=Remediation.State.SUPERSEDED):
        if remediation.state != Remediation.State.VERIFYING:
            remediation.verify(comparison)
            _conclude_remediation(remediation, verdict, ledger)


def _adopt_fixes(release: ReleaseCandidate, verdict: GateVerdict, ledger: Ledger) -> None:
    """Give each fix that nobody claimed, and the gate proved, the remediation that it would have had."""
    found = [fix.case for fix in verdict.fixes if fix.status == "fixed" and fix.remediation is None]
    summary = f"Found by the gate of release {release.pk}."
    for each in Investigation.objects.filter(pk__in=found, state=Investigation.State.CONFIRMED, representative=None):
        remediation = claim(each, release.revision, ledger, by=release.created_by, summary=summary)
        release.remediations.add(remediation)
        release.carried.add(remediation)


def _carry_earlier_fixes(release: ReleaseCandidate, verdict: GateVerdict) -> None:
    """A later commit that keeps a fix ships it too, though it claims nothing."""
    originals = [item for item in verdict.items if item.role == "original" and not item.exempt]
    lacking = [item.case for item in originals if item.baseline_passes < max(item.baseline_trials, 1)]
    kept = release.agent.remediations.filter(investigation__state="resolved", state=Remediation.State.VERIFIED)
    unshipped = kept.exclude(carriers__production_release=ReleaseCandidate.Production.DEPLOYED)
    release.carried.add(*unshipped.filter(investigation__in=lacking))


def _blocking(verdict: GateVerdict | None) -> list[str]:
    return [condition.name for condition in verdict.blocking] if verdict else []
