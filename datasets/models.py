"""Datasets, their versions and items, and replays of them."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_fsm import FSMField, transition
from simple_history.models import HistoricalRecords

from investigations.models import Candidate, Traits
from kernel.fields import FreeTextField
from kernel.immutability import Immutable
from replay.models import Batch
from runs.models import Agent, Revision


class Dataset(models.Model):
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="datasets", editable=False)
    name = models.CharField(max_length=200, editable=False)
    run_every_hours = models.PositiveIntegerField(null=True, blank=True, help_text="Replay it on a schedule.")
    scheduled_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", editable=False
    )
    last_scheduled_at = models.DateTimeField(null=True, editable=False)
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "name"], name="dataset_once")]
        permissions = [
            ("publish_dataset", "Can publish and schedule datasets"),
            ("run_dataset", "Can start regression batches and experiments"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def active(self) -> "DatasetVersion | None":
        return self.versions.filter(state=DatasetVersion.State.ACTIVE).first()

    @property
    def candidates(self) -> models.QuerySet[Candidate]:
        return Candidate.objects.filter(agent=self.agent_id, dataset=self.name)


class Item(Traits, Immutable):
    """A candidate as it was published. Revising it makes another item with the same key."""

    erasable_fields = ("title", "tags")

    candidate = models.OneToOneField(Candidate, models.PROTECT, related_name="item")
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.title

    @property
    def agent(self) -> Agent:
        return self.candidate.agent

    @property
    def label(self) -> str:
        """A name that anyone may see: the title of a held-out item could give it away."""
        return f"Held-out item {self.candidate_id}" if self.held_out else self.title


class DatasetVersion(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        ACTIVE = "active", _("Active")
        ARCHIVED = "archived", _("Archived")

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    state = FSMField(max_length=10, choices=State, default=State.DRAFT, editable=False)
    items = models.ManyToManyField(Item, through="Membership", related_name="versions")
    digest = models.CharField(max_length=64)
    note = FreeTextField(blank=True)
    published_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    published_at = models.DateTimeField(default=timezone.now)
    history = HistoricalRecords()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "number"], name="dataset_version_once"),
            models.UniqueConstraint(fields=["dataset"], condition=models.Q(state="active"), name="one_active_version"),
        ]

    def __str__(self) -> str:
        return f"{self.dataset} v{self.number}"

    @property
    def agent(self) -> Agent:
        return self.dataset.agent

    @property
    def previous(self) -> "DatasetVersion | None":
        return self.dataset.versions.filter(number=self.number - 1).first()

    @transition(state, source=State.DRAFT, target=State.ACTIVE)
    def activate(self) -> None: ...

    @transition(state, source=State.ACTIVE, target=State.ARCHIVED)
    def archive(self) -> None: ...


class Membership(Immutable):
    version = models.ForeignKey(DatasetVersion, models.PROTECT, db_index=False)
    item = models.ForeignKey(Item, models.PROTECT)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "item"], name="member_once")]


class RegressionBatch(models.Model):
    """One revision, replayed on what one dataset version stored."""

    version = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="regression_batches")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    batch = models.OneToOneField(Batch, models.PROTECT, related_name="regression")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "regression batches"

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
