"""Changing an investigation's state, with its group of like failures. A member's state is its representative's."""

from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from evaluation.models import Ruling
from investigations.models import Investigation, Review
from kernel.ledger import Ledger
from kernel.models import User
from kernel.rows import save_alike


def open_alike(investigation: Investigation, user: User) -> QuerySet[Investigation]:
    """The other open investigations of its signature, less those that are assigned to somebody else."""
    alike = Investigation.objects.filter(signature=investigation.signature, state=Investigation.State.OPEN)
    return alike.filter(Q(assignee=None) | Q(assignee=user)).exclude(pk=investigation.pk)


def gather(representative: Investigation, shown: Collection[int] | None, by: User, ledger: Ledger) -> None:
    """Group the like investigations under the representative's review: all of them, or those that were shown."""
    chosen = None if shown is None else set(shown)
    alike = [each for each in open_alike(representative, by).order_by("pk") if chosen is None or each.pk in chosen]
    if members := _bring_along(alike, representative):
        ledger.record("investigation.grouped", representative, review=representative.review_id, members=members)


def save_with_members(investigation: Investigation) -> None:
    """Save an investigation, the ruling that evaluators are measured against, and its members' states."""
    investigation.save()
    Ruling.objects.filter(run__key=investigation.run.key).delete()
    if review := investigation.own_review:
        failed = review.verdict == Review.Verdict.REGRESSION_CANDIDATE
        Ruling.objects.create(run=review.run, failed=failed, at=review.reviewed_at, step=review.divergence_step)
    _bring_along(investigation.members.order_by("pk"), investigation)


def _bring_along(members: Iterable[Investigation], representative: Investigation) -> list[int]:
    rows, review = list(members), representative.review
    for row in rows:
        while row.state != representative.state:
            # A dismissed or resolved one has one way out, and from there the state is one transition away.
            ways = {each.target: each.name for each in row.get_available_state_transitions()}  # type: ignore[attr-defined]
            getattr(row, ways.get(representative.state) or min(ways.values()))()
        row.review, row.representative = review, representative if review else None
    save_alike(rows, "state", "review", "representative")
    return [row.pk for row in rows]


def resolve(investigation: Investigation, ledger: Ledger, *, reason: str) -> None:
    """Inside the action of the verification or gate that proved the fix."""
    investigation.resolve()
    save_with_members(investigation)
    ledger.record("investigation.resolved", investigation, reason=reason)


def unresolve(investigation: Investigation, ledger: Ledger, *, reason: str) -> None:
    investigation.unresolve()
    save_with_members(investigation)
    ledger.record("investigation.unresolved", investigation, reason=reason)
