"""Earlier blocks. They go into later evidence, so neither a second try nor a trivial commit hides one."""

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from releases.evidence.statement import EarlierBlock
from releases.gate.conditions.result import count
from releases.models import Comparison, ReleaseCandidate
from runs.replay.models import Trial

_LISTED = 50


def earlier_blocks(release: ReleaseCandidate) -> list[Comparison]:
    """Blocks of the same source, of a fix for the same case, or on the same branch since its last approval.

    A try that was stopped after trials had failed counts too, or stopping in time would leave no trace.
    """
    before = ReleaseCandidate.objects.filter(agent=release.agent_id, pk__lt=release.pk)
    settled = before.filter(Q(external_approval="approved") | Q(production_release="deployed"), branch=release.branch)
    cases = release.carried.values("investigation")
    same_source = Q(revision__fingerprint=release.revision.fingerprint)
    releases = before.filter(
        Q(branch=release.branch, pk__gt=settled.aggregate(last=Max("pk"))["last"] or 0)
        | same_source
        | Q(remediations__investigation__in=cases)
    )
    verifications = release.agent.remediations.filter(Q(investigation__in=cases) | same_source).values("verifications")
    stopped = Q(Exists(_failed_trials(OuterRef("pk"), OuterRef("revision"))), verdict=None, finished_at__isnull=False)
    tries = Comparison.objects.filter(Q(release__in=releases) | Q(pk__in=verifications), Q(blocked=True) | stopped)
    return list(tries.select_related("revision", "release").defer("terms").order_by("-blocked", "-pk")[:_LISTED])


def describe(block: Comparison) -> EarlierBlock:
    release = getattr(block, "release", None)
    if block.verdict:
        reasons = tuple(condition.reason for condition in block.verdict.blocking)
    else:
        failed = count(_failed_trials(block.pk, block.revision_id).count(), "trial")
        reasons = (f"It ended without a verdict, after the candidate had failed {failed}.",)
    return EarlierBlock(release.pk if release else None, str(block.revision), block.created_at, reasons)


def regressed_items(blocks: list[Comparison]) -> set[str]:
    conditions = (condition for block in blocks if block.verdict for condition in block.verdict.blocking)
    return {key for condition in conditions if condition.name in ("guards", "items") for key in condition.items}


def _failed_trials(comparison: int | OuterRef, revision: int | OuterRef) -> QuerySet[Trial]:
    return Trial.objects.filter(batch__comparisons=comparison, revision=revision, verdict=Trial.Verdict.FAIL)
