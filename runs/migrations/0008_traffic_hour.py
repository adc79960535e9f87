from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("runs", "0007_covering_indexes")]

    operations = [
        migrations.AlterModelTable("tally", "runs_tally"),
        migrations.AlterModelOptions("tally", {}),
        migrations.RenameModel("Tally", "TrafficHour"),
    ]
