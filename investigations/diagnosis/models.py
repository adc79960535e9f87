from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_fsm import RETURN_VALUE, FSMField, transition

from investigations.diagnosis.packet import DiagnosisRecord
from investigations.models import Investigation
from kernel.fields import CompressedDocumentField
from runs.models import Agent, Run


class Diagnosis(models.Model):
    """A model's account of one investigation. It is written once, and decides nothing."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        DRAFTED = "drafted", _("Drafted")
        ABSTAINED = "abstained", _("Abstained")
        REJECTED = "rejected", _("Rejected")
        FAILED = "failed", _("Failed")

    investigation = models.ForeignKey(Investigation, models.PROTECT, related_name="diagnoses", editable=False)
    run = models.ForeignKey(Run, models.PROTECT, related_name="diagnoses", editable=False)
    state = FSMField(max_length=9, choices=State, default=State.QUEUED, editable=False)
    problem = models.CharField(max_length=20, blank=True, editable=False, help_text="Why it failed or was rejected.")
    model = models.CharField(max_length=200, editable=False)
    evidence_hash = models.CharField(max_length=64, editable=False)
    step = models.PositiveIntegerField(null=True, editable=False)
    layer = models.CharField(max_length=10, blank=True, editable=False)
    record = CompressedDocumentField[DiagnosisRecord | None](DiagnosisRecord, null=True)
    requested_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", editable=False)
    requested_at = models.DateTimeField(default=timezone.now, editable=False)
    leased_until = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name_plural = "diagnoses"
        constraints = [
            models.UniqueConstraint(fields=["investigation"], condition=models.Q(state="queued"), name="queued_once")
        ]
        permissions = [("request_diagnosis", "Can ask the model for a diagnosis")]

    @property
    def agent(self) -> Agent:
        return self.investigation.agent

    @transition(state, source=State.QUEUED, target=RETURN_VALUE(*State.values[1:]))
    def finish(self, state: str, record: DiagnosisRecord, problem: str = "") -> str:
        self.record, self.problem = record, problem
        if record.reply:
            self.step, self.layer = record.reply.step, record.reply.layer or ""
        return state
