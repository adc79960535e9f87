"""Items that need a QA owner's attention."""

from typing import Literal, TypeAlias

from django.db.models import Count, F, Q

from datasets.models import DatasetVersion
from runs.replay.models import Trial

Concern: TypeAlias = Literal["stale", "flaky", "never_passed", "erased"]


def concerns(version: DatasetVersion) -> dict[int, list[Concern]]:
    """By item id. Stale: its scenario has moved on. Flaky: one revision both passed and failed it."""
    items = version.items
    tallies = (
        Trial.objects.filter(item__in=items.values("frozen"), state=Trial.State.JUDGED, counts_in_gate=True)
        .values_list("item", "revision")
        .annotate(passed=Count("pk", filter=Q(verdict="pass")), failed=Count("pk", filter=Q(verdict="fail")))
    )
    found: dict[Concern, set[int]] = {
        "stale": set(
            items.exclude(scenario_version=None)
            .exclude(scenario_version__scenario__current=F("scenario_version"))
            .values_list("frozen", flat=True)
        ),
        "flaky": {frozen for frozen, _, passed, failed in tallies if passed and failed},
        "never_passed": {row[0] for row in tallies} - {frozen for frozen, _, passed, _ in tallies if passed},
        "erased": set(items.filter(frozen__spec=None).values_list("frozen", flat=True)),
    }
    return {
        item: [concern for concern, frozen_ids in found.items() if frozen in frozen_ids]
        for item, frozen in items.values_list("pk", "frozen")
    }
