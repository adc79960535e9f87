"""Whether evidence still speaks of things as they are."""

from django.utils import timezone

from datasets.models import DatasetVersion
from evaluation.selectors import evaluator_versions
from investigations.models import Investigation, Review
from releases.models import Comparison, ReleaseCandidate, Remediation, WriteBack
from releases.records import dataset_record
from releases.selectors import chosen_baseline, policy_of
from runs.models import Scenario


def standing(release: ReleaseCandidate) -> str:
    """Where it stands today, in one word. Its `state` is only what the gate found at the time."""
    if release.production_release != ReleaseCandidate.Production.WAITING:
        return deployment(release)
    if release.state != ReleaseCandidate.State.READY:
        return str(release.state)
    if staleness(release):
        return "stale"
    if release.external_approval == ReleaseCandidate.Approval.APPROVED:
        return release.external_approval
    return "not_for_approval" if approval_obstacle(release) else str(release.state)


def deployment(release: ReleaseCandidate) -> str:
    flags = (each.flag for each in release.write_backs.all() if each.kind == WriteBack.Kind.DEPLOYMENT)
    unproven = release.production_release == ReleaseCandidate.Production.DEPLOYED and any(flags)
    return "deployed_unproven" if unproven else release.production_release


def staleness(release: ReleaseCandidate) -> list[str]:
    """What has changed since the gate began. Empty while its evidence stands."""
    found = []
    if release.expires_at <= timezone.now():
        found.append(f"It expired on {release.expires_at:%Y-%m-%d}.")
    if not DatasetVersion.objects.filter(pk=release.dataset_version_id, state=DatasetVersion.State.ACTIVE).exists():
        found.append(f"{release.dataset_version} is no longer the active version.")
    for remediation in release.remediations.select_related("scenario_version"):
        if remediation.state == Remediation.State.SUPERSEDED:
            found.append(f"Remediation {remediation.pk} was superseded.")
        elif moved := scenario_moved(remediation):
            found.append(moved)
    if release.state == ReleaseCandidate.State.READY:
        reopened = release.affected_investigations.exclude(state=Investigation.State.RESOLVED)
        found += [f"Investigation {investigation.pk} is no longer resolved." for investigation in reopened]
    if comparison := release.comparison:
        found += _overtaken(comparison) + standards_moved(comparison)
    return found


def approval_obstacle(release: ReleaseCandidate) -> str | None:
    """Why its evidence cannot be approved, however good: it is of a tag, or of another dataset."""
    return dataset_record(release).approval_obstacle


def _overtaken(comparison: Comparison) -> list[str]:
    """What has happened since to its items or its source."""
    since, version = comparison.created_at, comparison.dataset_version_id
    corrected = Review.objects.filter(investigation__items__versions=version, reviewed_at__gt=since)
    investigations = sorted(set(corrected.values_list("investigation", flat=True)))
    found = [f"The review of investigation {investigation} was corrected." for investigation in investigations]
    if comparison.dataset_version.items.filter(quarantined_until__range=(since, timezone.now())).exists():
        found.append("The quarantine of an item has ended.")
    same_source = comparison.agent.releases.filter(revision__fingerprint=comparison.revision.fingerprint)
    if same_source.filter(write_backs__kind=WriteBack.Kind.ROLLBACK, write_backs__created_at__gt=since).exists():
        found.append("A release of this source was rolled back.")
    return found


def standards_moved(comparison: Comparison) -> list[str]:
    agent, found = comparison.agent, []
    if policy_of(agent)[0] != comparison.policy_version:
        found.append("The gate policy has changed.")
    if evaluator_versions(agent) != comparison.evaluators:
        found.append("The agent's evaluators have changed.")
    chosen = chosen_baseline(agent)
    if chosen and chosen.created_at > comparison.created_at:
        compared = [each.fingerprint for each in (comparison.baseline, comparison.revision) if each]
        if chosen.revision is None or chosen.revision.fingerprint not in compared:
            found.append(f"The baseline is now {chosen.revision or 'unknown'}.")
    return found


def scenario_moved(remediation: Remediation) -> str | None:
    version = remediation.scenario_version
    if version is None or Scenario.objects.filter(current=version).exists():
        return None
    return f"The scenario has changed since {version}, which remediation {remediation.pk} named."
