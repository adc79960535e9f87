"""Earlier blocks. They go into later evidence, so neither a second try nor a trivial commit hides one."""

from django.db.models import Max, Q

from releases.evidence.statement import EarlierBlock
from releases.models import Comparison, ReleaseCandidate, Remediation

_LISTED = 50


def earlier_blocks(release: ReleaseCandidate) -> list[Comparison]:
    """Blocks of the same source, of a fix for the same case, or on the same branch since its last approval."""
    before = ReleaseCandidate.objects.filter(agent=release.agent_id, pk__lt=release.pk)
    settled = before.filter(Q(external_approval="approved") | Q(production_release="deployed"), branch=release.branch)
    cases = release.remediations.values("investigation")
    releases = before.filter(
        Q(branch=release.branch, pk__gt=settled.aggregate(last=Max("pk"))["last"] or 0)
        | Q(revision__fingerprint=release.revision.fingerprint)
        | Q(remediations__investigation__in=cases)
    )
    verifications = Remediation.objects.filter(investigation__in=cases).values("verifications")
    blocked = Comparison.objects.filter(Q(release__in=releases) | Q(pk__in=verifications), blocked=True)
    return list(blocked.select_related("revision", "release").defer("terms").order_by("-pk")[:_LISTED])


def describe(block: Comparison) -> EarlierBlock:
    release = getattr(block, "release", None)
    return EarlierBlock(
        release=release.pk if release else None,
        revision=str(block.revision),
        at=block.created_at,
        reasons=tuple(condition.reason for condition in block.verdict.blocking) if block.verdict else (),
    )


def regressed_items(blocks: list[Comparison]) -> set[str]:
    conditions = (condition for block in blocks if block.verdict for condition in block.verdict.blocking)
    return {key for condition in conditions if condition.name in ("guards", "items") for key in condition.items}
