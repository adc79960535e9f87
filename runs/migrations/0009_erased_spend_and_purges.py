from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone

import kernel.fields


def take_up_earlier_erasures(apps: Any, schema_editor: object) -> None:
    """The index still knows the cost of a run that it counted, though not by model."""
    spend, erased = apps.get_model("runs", "ErasedSpend"), apps.get_model("runs", "Run").objects
    erased = erased.filter(payload__salt=None)
    priced = erased.filter(index_entry__cost__isnull=False).values_list("pk", "tokens", "index_entry__cost")
    rows = (spend(run_id=run, by_model={"": {"calls": 1, "tokens": n, "cost": cost}}) for run, n, cost in priced)
    spend.objects.bulk_create(rows, batch_size=500)
    if erased.exists():
        apps.get_model("runs", "IndexPurge").objects.create(due_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("runs", "0008_traffic_hour")]

    operations = [
        migrations.CreateModel(
            name="IndexPurge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField()),
            ],
            options={"default_permissions": ()},
        ),
        migrations.CreateModel(
            name="ErasedSpend",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="erased_spend",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                ("by_model", kernel.fields.DocumentField(editable=False)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunPython(take_up_earlier_erasures, migrations.RunPython.noop),
    ]
