"""Spans: first as they arrive, then beside the run that they became."""

from django.db import models

from runs.models import Run


class Arrival(models.Model):
    """What one request brought of one trace. It waits here, durably, until the trace is assembled."""

    trace = models.CharField(max_length=200, db_index=True)
    agent = models.CharField(max_length=200, default="", help_text="The service that sent them.")
    received_at = models.DateTimeField()
    due_at = models.DateTimeField(db_index=True)
    set_aside = models.BooleanField(db_default=False, help_text="Its trace ended with no sign of an agent.")
    lane = models.PositiveSmallIntegerField(null=True, help_text="That of the case which they name, if any.")
    span_count = models.PositiveIntegerField()
    size = models.PositiveIntegerField(help_text="Bytes before compression.")
    spans = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.span_count} spans of {self.trace}"


class Source(models.Model):
    """All the spans of a trace's newest run, for late spans and better mappings.

    They are compressed with the run's payload as the dictionary, so the content that both hold is stored once.
    """

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="+")
    span_count = models.PositiveIntegerField()
    size = models.PositiveIntegerField(help_text="Bytes before compression.")
    spans = models.BinaryField()

    class Meta:
        permissions = [
            ("give_feedback", "Can give feedback on a run"),
            ("erase_content", "Can erase a customer's content"),
            ("remap_traces", "Can map stored traces again"),
        ]

    def __str__(self) -> str:
        return f"Spans of run {self.run_id}"
