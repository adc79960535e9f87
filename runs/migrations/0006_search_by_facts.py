from datetime import UTC, timedelta
from typing import Any

from django.db import migrations, models

from contracts.prices import Spend
from contracts.run import RunDocument
from kernel.documents import parse
from runs.traffic import ALL_MODELS, spend_by_model


def keep_only_erased_shares(apps: Any, schema_editor: object) -> None:
    """Leave in the sums what cannot be counted again: the cost and the models of runs whose content is gone."""
    sums = apps.get_model("runs", "Tally").objects
    counted = apps.get_model("runs", "Run").objects.filter(index_entry__tallied=True)
    erased = counted.filter(payload__document=None).values_list("agent", "revision", "started_at")
    hours = {
        (*owner, at.astimezone(UTC).replace(minute=0, second=0, microsecond=0)) for *owner, at in erased.iterator()
    }
    kept: list[Any] = []
    for agent, revision, hour in hours:
        rows = {row.model: row for row in sums.filter(agent=agent, revision=revision, hour=hour)}
        runs = counted.filter(started_at__gte=hour, started_at__lt=hour + timedelta(hours=1))
        runs = runs.filter(agent=agent, revision=revision).exclude(payload__document=None)
        for run in runs.select_related("payload").iterator(50):
            run.document = parse(run.payload.document, RunDocument)
            for model, spend in spend_by_model(run).items():
                if row := rows.get(model):
                    take_out(row, run, spend)
        for row in rows.values():
            row.timed = 0
            if row.model == ALL_MODELS:  # These are counted from headers, which an erased run keeps.
                row.runs = row.failed = row.unknown = row.kept_rules = row.tokens = 0
        kept += rows.values()
    sums.all().delete()
    sums.bulk_create(kept, batch_size=500)


def take_out(row: Any, run: Any, spend: Spend) -> None:
    row.runs -= 1
    row.failed -= run.verdict == "fail"
    row.unknown -= run.verdict == "unknown" and not run.kept_rules
    row.kept_rules -= run.verdict == "unknown" and run.kept_rules
    row.tokens -= spend.tokens
    row.priced -= spend.calls > 0 and spend.cost is not None
    row.cost -= spend.cost or 0


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0005_trusted_signs"),
    ]

    operations = [
        migrations.RemoveField(model_name="tally", name="duration_ms"),
        migrations.AddField(
            model_name="tally",
            name="durations",
            field=models.TextField(blank=True, default="", help_text="Their histogram."),
        ),
        migrations.RunPython(keep_only_erased_shares, migrations.RunPython.noop),
        # A worker indexes and counts the runs again.
        migrations.RunSQL(
            ["DROP TABLE IF EXISTS runs_search", "DELETE FROM runs_indexentry"],
            migrations.RunSQL.noop,
        ),
    ]
