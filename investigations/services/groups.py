"""Like failures, decided through one representative. A member's state is always its representative's."""

from django.db.models import QuerySet
from simple_history.utils import get_history_manager_for_model

from investigations.models import Investigation
from resolveai.kernel.ledger import Ledger


def gather(representative: Investigation, ledger: Ledger) -> None:
    """Group the open investigations of the same signature under the representative's review."""
    alike = Investigation.objects.filter(signature=representative.signature, state=Investigation.State.OPEN)
    if members := _bring_along(alike, representative):
        ledger.record("investigation.grouped", representative, review=representative.review_id, members=members)


def save_with_members(investigation: Investigation) -> None:
    investigation.save()
    _bring_along(investigation.members.all(), investigation)


def _bring_along(members: QuerySet[Investigation], representative: Investigation) -> list[int]:
    """One update, however large the outage."""
    changes = {
        "state": representative.state,
        "review": representative.review,
        "representative": representative if representative.review else None,
    }
    rows = list(members.order_by("pk"))
    if rows:
        members.update(**changes)
        for row in rows:
            for name, value in changes.items():
                setattr(row, name, value)
        get_history_manager_for_model(Investigation).bulk_history_create(rows, update=True)
    return [row.pk for row in rows]
