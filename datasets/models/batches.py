from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from datasets.models.datasets import DatasetVersion
from runs.models import Agent, Revision
from runs.replay.models import Batch


class RegressionBatch(models.Model):
    """One revision, replayed on what one dataset version stored."""

    version = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="regression_batches")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    batch = models.OneToOneField(Batch, models.PROTECT, related_name="regression")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "regression batches"

    def __str__(self) -> str:
        return f"{self.revision} on {self.version}"

    @property
    def agent(self) -> Agent:
        return self.version.agent


class Experiment(models.Model):
    """Two revisions that differ in one variable, on one dataset version. The baseline runs first."""

    class Variable(models.TextChoices):
        CODE = "code", _("Code")
        MODEL = "model", _("Model")
        PROMPT = "prompt", _("Prompt")

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="experiments")
    version = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="experiments")
    tag = models.CharField(max_length=200, blank=True)
    baseline = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    candidate = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    variable = models.CharField(max_length=10, choices=Variable)
    trials = models.PositiveSmallIntegerField()
    batch = models.OneToOneField(Batch, models.PROTECT, related_name="experiment")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.candidate} against {self.baseline}"
