"""Remediations and release candidates, as the API and `--json` show them."""

from datetime import datetime
from itertools import islice

from msgspec.structs import replace

from contracts.contract import Reply
from datasets.models import DatasetVersion, Item
from datasets.selectors import visible_items
from datasets.summaries import VersionSummary, summarize_version
from investigations.models import Origin
from kernel.documents import View, printable
from kernel.models import User
from kernel.rows import view_of
from releases.bindings import approval_obstacle, staleness
from releases.changed_replies import ChangedReply, changed_replies
from releases.evidence.statement import EarlierBlock, RevisionRecord
from releases.gate.verdict import GateVerdict
from releases.history import describe, earlier_blocks
from releases.models import Evidence, ReleaseCandidate, Remediation, WriteBack
from releases.records import revision_record
from releases.services.acceptances import Acceptance, Plan
from releases.trials import commonest_errors
from replay.items.spec import asked_in
from replay.models import Trial
from replay.selectors import explanation

_ASKED = 30
_TOLD = 5


class RemediationView(View):
    id: int
    state: str
    agent: str
    investigation: int
    revision: RevisionRecord
    summary: str
    created_by: str
    reasons: list[str]
    verdict: GateVerdict | None


class WriteBackView(View):
    kind: str
    reference: str
    reason: str
    flag: str | None
    by: str
    at: datetime


class ReplyView(View):
    """A typical reply of each side to one item."""

    key: str
    title: str
    asked: str
    changes: list[str]
    """What the new replies do, such as "no longer says $40"."""
    added: list[str]
    """The words of a statement that every new reply gains."""
    old: str | None
    """The baseline's or, if that never passed, the item's good reply."""
    new: str
    only_its_reply: bool
    """It blocks, and only over what its reply says."""
    may_state: tuple[str, ...] = ()
    """The further figures that accepting it lets the agent state."""


class AcceptanceView(View):
    accepted: list[ReplyView]
    held_out: list[str]
    """The keys of the held-out items that were accepted unseen, since they change just as those do."""
    left: dict[str, str]
    """By key, why each other item that blocks was not accepted."""
    version: VersionSummary | None
    """None for a dry run."""


class ReleaseSummary(View):
    id: int
    state: str
    agent: str
    branch: str
    revision: RevisionRecord
    external_approval: str
    production_release: str
    created_by: str
    created_at: datetime
    expires_at: datetime


class ReleaseView(ReleaseSummary):
    reasons: list[str]
    baseline: RevisionRecord | None
    dataset: str
    affected_cases: list[int]
    still_failing: list[str]
    """Confirmed failures that this release does not fix."""
    rollback_plan: str
    evidence_digest: str | None
    stale: list[str]
    partial: str | None
    """Why it cannot be approved even when ready: it ran a tag, or another dataset than the deciding one."""
    earlier_blocks: list[EarlierBlock]
    write_backs: list[WriteBackView]
    trial_errors: list[str]
    verdict: GateVerdict | None
    asked: dict[str, str] = {}
    """By title, what the customer asked in sampled items that are not passing. Only for those who may read runs."""
    failed: dict[str, str] = {}
    """For the same items, why the new revision's latest failing trial failed."""
    replies: list[ReplyView] = []
    """Those that the verdict asks a person to read. Only for those who may read runs."""


def show_remediation(remediation: Remediation) -> RemediationView:
    investigation, revision = remediation.investigation_id, revision_record(remediation.revision)
    reasons = remediation.verdict.reasons if remediation.verdict else []
    return view_of(remediation, RemediationView, investigation=investigation, revision=revision, reasons=reasons)


def summarize_release(release: ReleaseCandidate) -> ReleaseSummary:
    return view_of(release, ReleaseSummary, revision=revision_record(release.revision))


def show_release(release: ReleaseCandidate, user: User) -> ReleaseView:
    comparison, version = release.comparison, release.dataset_version
    baseline = comparison.baseline if comparison else None
    may_see_runs = user.has_perm("runs.view_run") or release.created_by == user
    troubled = _troubled(release, user) if user.has_perms(["runs.view_run", "datasets.view_item"]) else {}
    return view_of(
        release,
        ReleaseView,
        revision=revision_record(release.revision),
        baseline=revision_record(baseline) if baseline else None,
        dataset=f"{version.dataset}@{version.number}",
        affected_cases=list(release.affected_investigations.values_list("pk", flat=True)),
        still_failing=[item.title for item in release.verdict.still_failing] if release.verdict else [],
        rollback_plan=release.way_back,
        evidence_digest=Evidence.objects.filter(release=release).values_list("digest", flat=True).first(),
        stale=staleness(release) if release.state in ReleaseCandidate.LIVE else [],
        partial=approval_obstacle(release),
        earlier_blocks=[describe(block) for block in earlier_blocks(release)],
        write_backs=[show_write_back(fact) for fact in release.write_backs.order_by("pk")],
        trial_errors=commonest_errors(comparison) if comparison and may_see_runs else [],
        asked={title: asked_in(item.frozen.spec) for title, item in troubled.items()},
        failed={title: why for title, item in troubled.items() if (why := _why_failed(release, item))},
        replies=show_replies(release, user),
    )


def show_replies(release: ReleaseCandidate, user: User) -> list[ReplyView]:
    return [_show_reply(each) for each in islice(changed_replies(release, user), _ASKED)]


def show_accepted(acceptance: Acceptance) -> ReplyView:
    before, after = (each.reply or Reply() for each in (acceptance.reply.contract, acceptance.contract))
    further = tuple(each for each in after.may_state if each not in before.may_state)
    return replace(_show_reply(acceptance.reply), may_state=further)


def show_acceptance(plan: Plan, version: DatasetVersion | None) -> AcceptanceView:
    accepted, left = [show_accepted(each) for each in plan.accepted], {each.key: why for each, why in plan.left}
    return AcceptanceView(
        accepted, [each.reply.item.key for each in plan.held_out], left, summarize_version(version) if version else None
    )


def _show_reply(reply: ChangedReply) -> ReplyView:
    return ReplyView(
        key=reply.item.key,
        title=reply.item.title,
        asked=reply.asked,
        changes=[printable(each) for each in reply.told[:_TOLD]],
        added=reply.added,
        old=reply.old and printable(reply.old),
        new=printable(reply.new),
        only_its_reply=reply.blocks_only_by_reply,
    )


def _troubled(release: ReleaseCandidate, user: User) -> dict[str, Item]:
    """The sampled items that are not passing, by their titles in the verdict. Those that block come first."""
    results = sorted(release.verdict.items if release.verdict else (), key=lambda each: each.status != "blocking")
    titles = dict([(each.key, each.title) for each in results if each.status != "passing"][:_ASKED])
    items = visible_items(user).filter(versions=release.dataset_version, origin=Origin.SAMPLED, key__in=titles)
    return {titles[item.key]: item for item in items.select_related("frozen") if not item.held_out}


def _why_failed(release: ReleaseCandidate, item: Item) -> str:
    trials = release.comparison.trials if release.comparison else Trial.objects.none()
    own = trials.filter(item=item.frozen_id, revision__fingerprint=release.revision.fingerprint)
    latest = own.filter(verdict=Trial.Verdict.FAIL).order_by("pk").last()
    return explanation(latest) if latest else ""


def show_write_back(fact: WriteBack) -> WriteBackView:
    return view_of(fact, WriteBackView, flag=fact.flag or None, by=fact.created_by.username, at=fact.created_at)
