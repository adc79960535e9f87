from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0006_search_by_facts"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="indexentry",
            name="entry_by_feedback",
        ),
        migrations.AlterField(
            model_name="indexentry",
            name="cost",
            field=models.FloatField(help_text="Null if it called no model, or one with no price.", null=True),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=models.Index(fields=["cost", "run"], name="entry_by_cost"),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=models.Index(
                condition=models.Q(("feedback__gt", "")), fields=["feedback", "run"], name="entry_by_feedback"
            ),
        ),
        migrations.RunSQL("DROP INDEX IF EXISTS runs_search_keys", migrations.RunSQL.noop),  # It is installed again.
    ]
