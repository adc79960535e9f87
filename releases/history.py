"""Earlier blocks. They go into later evidence, so neither a second try nor a trivial commit hides one."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from releases.evidence.statement import EarlierBlock
from releases.gate.conditions.result import count
from releases.models import Comparison, ReleaseCandidate, Remediation
from replay.models import Trial
from runs.models import Revision

_LISTED = 50
_NEAREST_FIRST = ("elsewhere", "-blocked", "-pk")
_RETRIED_FROM_ELSEWHERE = 10
_INTERMITTENT = 10
_WORST_OF_A_SUITE = 3
_LATELY = timedelta(days=14)


def earlier_blocks(release: ReleaseCandidate) -> list[Comparison]:
    """Blocks of the same source, of a fix for the same failure, or on the same branch since its last approval.

    Recent blocks on other branches follow, since nothing shows that a new branch is not the same change again.
    A try that was stopped after trials had failed counts too, or stopping in time would leave no trace.
    """
    before = ReleaseCandidate.objects.filter(agent=release.agent_id, pk__lt=release.pk)
    shipped = before.filter(Q(external_approval="approved") | Q(production_release="deployed"))
    unsettled = ~Exists(shipped.filter(branch=OuterRef("branch"), pk__gte=OuterRef("pk")))
    claimed = release.carried.values("investigation")
    same_source = Q(revision__fingerprint=release.revision.fingerprint)
    releases = before.filter(
        Q(unsettled, branch=release.branch) | same_source | Q(remediations__investigation__in=claimed)
    )
    verifications = release.agent.remediations.filter(Q(investigation__in=claimed) | same_source).values(
        "verifications"
    )
    related = Q(release__in=releases) | Q(pk__in=verifications)
    recent = Q(release__in=before.filter(unsettled, created_at__gte=release.created_at - _LATELY))
    stopped = Q(Exists(_failed_trials(OuterRef("pk"), OuterRef("revision"))), verdict=None, finished_at__isnull=False)
    tries = release.agent.comparisons.filter(related | recent, Q(blocked=True) | stopped)
    ranked = tries.annotate(elsewhere=Case(When(related, then=False), default=True))
    return list(ranked.select_related("revision", "release").defer("terms").order_by(*_NEAREST_FIRST)[:_LISTED])


def blocks_of_investigation(remediation: Remediation) -> list[Comparison]:
    """The blocked verifications and releases that claimed the same failure, newest first."""
    claims = remediation.investigation.remediations
    tries = Q(pk__in=claims.values("verifications")) | Q(release__in=claims.values("releases"))
    blocks = remediation.agent.comparisons.filter(tries, blocked=True)
    return list(blocks.select_related("revision").defer("terms").order_by("-pk")[:_LISTED])


def describe(block: Comparison) -> EarlierBlock:
    release = getattr(block, "release", None)
    if block.verdict:
        reasons = tuple(condition.reason for condition in block.verdict.blocking)
    else:
        failed = count(_failed_trials(block.pk, block.revision_id).count(), "trial")
        reasons = (f"It ended without a verdict, after the new revision had failed {failed}.",)
    number, branch = (release.pk, release.branch) if release else (None, "")
    return EarlierBlock(number, str(block.revision), block.created_at, reasons, branch, _elsewhere(block))


def regressed_items(blocks: Sequence[Comparison]) -> set[str]:
    """The items to try afresh. One branch that broke everything must not make every other pay for that."""
    own = (key for block in blocks if not _elsewhere(block) for key in _broken(block))
    others = dict.fromkeys(key for block in blocks if _elsewhere(block) for key in _broken(block))
    return {*own, *islice(others, _RETRIED_FROM_ELSEWHERE)}


def intermittent_items(blocks: Sequence[Comparison], revision: Revision) -> set[str]:
    """The items that blocked although they passed some trials, or that blocked this very fingerprint."""
    found: list[str] = []
    for block in blocks:
        same = block.revision.fingerprint == revision.fingerprint
        results = block.verdict.items if block.verdict else ()
        doubtful = {item.key for item in results if same or 0 < item.candidate_passes < item.candidate_trials}
        found += [key for _, key in _blamed(block) if key in doubtful]
    return set(islice(dict.fromkeys(found), _INTERMITTENT))


def _broken(block: Comparison) -> list[str]:
    return [key for condition, key in _blamed(block) if condition in ("guards", "items", "suite")]


def _blamed(block: Comparison) -> Iterator[tuple[str, str]]:
    """Each condition that an item's failed trials made fail, with that item."""
    for condition in block.verdict.blocking if block.verdict else ():
        if condition.status == "fail":
            keys = condition.items[:_WORST_OF_A_SUITE] if condition.name == "suite" else condition.items
            yield from ((condition.name, key) for key in keys)


def _elsewhere(block: Comparison) -> bool:
    return getattr(block, "elsewhere", False)


def _failed_trials(comparison: int | OuterRef, revision: int | OuterRef) -> QuerySet[Trial]:
    return Trial.objects.filter(batch__comparisons=comparison, revision=revision, verdict=Trial.Verdict.FAIL)
