from django.db import models

from runs.models.agents import Agent, Revision


class Tally(models.Model):
    """How many runs of real traffic had a verdict in an hour. Rates over months are sums of these."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+", db_index=False)
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+", db_index=False)
    hour = models.DateTimeField(db_index=True)
    verdict = models.CharField(max_length=8)
    runs = models.IntegerField(help_text="Negative where it takes back runs that were superseded.")
    last_run = models.BigIntegerField(db_index=True, help_text="The key at which its block of runs ends.")

    class Meta:
        verbose_name_plural = "tallies"

    def __str__(self) -> str:
        return f"{self.runs} × {self.verdict} at {self.hour}"
