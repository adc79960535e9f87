from django.db import migrations, models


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
        # A worker indexes and counts the runs again.
        migrations.RunSQL(
            ["DROP TABLE IF EXISTS runs_search", "DELETE FROM runs_indexentry", "DELETE FROM runs_tally"],
            migrations.RunSQL.noop,
        ),
    ]
