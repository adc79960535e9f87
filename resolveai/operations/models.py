"""Which workers are alive."""

from datetime import timedelta

from django.db import models


class WorkerProcess(models.Model):
    """A process that takes tasks. It reports in even while all its slots are busy."""

    REPORTS_EVERY = timedelta(seconds=10)
    PRESUMED_DEAD_AFTER = 3 * REPORTS_EVERY

    name = models.CharField(max_length=300, primary_key=True)
    slots = models.JSONField(help_text="How many tasks it runs at once, by queue.")
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
