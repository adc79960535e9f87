"""The record of a release's verdict, as it is signed."""

from django.utils import timezone

from datasets.models import DatasetVersion
from investigations.models import Origin
from kernel.hashes import digest
from kernel.ledger import head
from releases.evidence.statement import (
    DatasetRecord,
    GateRecord,
    InvestigationRecord,
    LedgerHead,
    PolicyRecord,
    RevisionRecord,
)
from releases.gate.facts import GateFacts
from releases.gate.verdict import GateVerdict
from releases.history import describe, earlier_blocks
from releases.models import Baseline, Comparison, ReleaseCandidate, Remediation
from releases.selectors import deciding_dataset
from runs.models import Revision


def gate_record(
    release: ReleaseCandidate, comparison: Comparison, facts: GateFacts, verdict: GateVerdict
) -> GateRecord:
    version, newest = release.dataset_version, head()
    fixes = tuple(
        _investigation_record(remediation, version) for remediation in release.carried.order_by("investigation")
    )
    reviewers = {*version.items.values_list("candidate__approved_by__username", flat=True).distinct()}
    reviewers |= {version.published_by.username, *(fix.reviewed_by for fix in fixes)}
    proposers = {release.created_by.username, comparison.created_by.username, *(fix.proposed_by for fix in fixes)}
    return GateRecord(
        release=release.pk,
        agent=release.agent.name,
        branch=release.branch,
        revision=revision_record(release.revision),
        baseline=revision_record(comparison.baseline) if comparison.baseline else None,
        dataset=dataset_record(release),
        evaluators=comparison.evaluators,
        policy=PolicyRecord(comparison.policy_version, digest(facts.policy)),
        cases=fixes,
        created_by=release.created_by.username,
        reviewers=tuple(sorted(filter(None, reviewers))),
        in_both_roles=tuple(sorted((reviewers | _standard_setters(comparison)) & proposers)),
        earlier_blocks=tuple(describe(block) for block in earlier_blocks(release)),
        rollback_plan=release.way_back,
        decided_at=timezone.now(),
        expires_at=release.expires_at,
        ledger_head=LedgerHead(newest.sequence, newest.hash),
        verdict=verdict,
        facts=facts,
    )


def revision_record(revision: Revision) -> RevisionRecord:
    overridden = tuple(sorted(revision.source.overrides))
    return RevisionRecord(
        revision.name, revision.fingerprint, None if overridden else revision.source.commit, overridden
    )


def dataset_record(release: ReleaseCandidate) -> DatasetRecord:
    version, deciding = release.dataset_version, deciding_dataset(release.agent)
    published = release.agent.datasets.filter(versions__state=DatasetVersion.State.ACTIVE)
    return DatasetRecord(
        name=version.dataset.name,
        version=version.number,
        digest=version.digest,
        tag=release.tag or None,
        published_by=version.published_by.username,
        others=tuple(published.exclude(pk=version.dataset_id).order_by("name").values_list("name", flat=True)),
        deciding=None if deciding == version.dataset.name else deciding,
    )


def _standard_setters(comparison: Comparison) -> set[str]:
    agent = comparison.agent
    baseline = agent.baselines.filter(created_at__lte=comparison.created_at).order_by("pk").last()
    policy = agent.gate_policies.filter(number=comparison.policy_version).first()
    pin = baseline if baseline and baseline.cause == Baseline.Cause.PINNED else None
    return {each.created_by.username for each in (policy, pin) if each}


def _investigation_record(remediation: Remediation, version: DatasetVersion) -> InvestigationRecord:
    """With the scenario version that the item was judged by, which may be older than the current one."""
    item = version.items.filter(investigation=remediation.investigation_id, origin=Origin.FAILURE).first()
    review, scenario = remediation.investigation.review, item.scenario_version if item else None
    return InvestigationRecord(
        investigation=remediation.investigation_id,
        reviewed_by=review.reviewed_by.username if review else "",
        scenario=str(scenario) if scenario else None,
        scenario_digest=scenario.digest if scenario else None,
        remediation=remediation.pk,
        proposed_by=remediation.created_by.username,
    )
