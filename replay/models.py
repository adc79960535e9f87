"""Frozen items, copies of source, and the batches of trials that run one against the other."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django_fsm import FSMField, transition

from contracts.prices import Spend
from kernel.documents import printable
from kernel.fields import CompressedDocumentField, DocumentField, FreeTextField
from kernel.immutability import Immutable
from replay.batches.limits import BatchLimits
from replay.items.spec import Fault, ItemSpec
from replay.runner.transcript import Miss, ModelAnswer, ToolUse
from resolveai_sdk.revisions import DIRTY
from runs.models import Agent, Revision, Run


class FrozenItem(Immutable):
    """An item's content under its hash. Changing an item makes another, so old trials keep what they ran."""

    erasable_fields = ("spec",)

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="frozen_items", db_index=False)
    digest = models.CharField(max_length=64)
    kind = models.CharField(max_length=12)
    spec = CompressedDocumentField[ItemSpec | None](ItemSpec, null=True)
    sources = models.ManyToManyField(Run, related_name="frozen_items")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "digest"], name="frozen_item_once")]

    def __str__(self) -> str:
        return self.digest[:12]


class SourceTree(models.Model):
    """A copy of an agent's source, so that a revision still runs after its folder has moved on.

    It can be erased. A runner checks it against its digest.
    """

    digest = models.CharField(max_length=64, primary_key=True)
    archive = models.BinaryField()

    def __str__(self) -> str:
        return self.digest[:12]


class KeptFolder(models.Model):
    """An agent's source as it was when its folder had this stamp, which is how the SDK names uncommitted code."""

    agent = models.CharField(max_length=200, help_text="A name, since a folder may be seen before the first run.")
    stamp = models.CharField(max_length=16)
    tree = models.ForeignKey(SourceTree, models.PROTECT, related_name="+")
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["agent", "stamp", "tree"], name="kept_folder_once")]

    def __str__(self) -> str:
        return self.stamp + DIRTY


class Batch(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        STOPPED = "stopped"  # by its spend cap, or because its only runner went away
        INTERRUPTED = "interrupted"
        CANCELLED = "cancelled"

    ONE_OFF = "replay"
    """The purpose of a batch that replays runs which are in no dataset."""

    class Venue(models.TextChoices):
        WORKERS = "workers"
        COMMAND = "command"
        REMOTE = "remote"

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="batches")
    purpose = models.CharField(max_length=30)
    state = FSMField(choices=State.choices, default=State.RUNNING, db_index=True)
    reason = FreeTextField(blank=True, help_text="Why it stopped or was cancelled.")
    venue = models.CharField(max_length=8, choices=Venue, help_text="Who may run its trials.")
    limits = DocumentField[BatchLimits](BatchLimits, default=dict)
    faults = DocumentField[tuple[Fault, ...]](tuple[Fault, ...], default=tuple)
    dataset = models.CharField(max_length=200, blank=True, help_text="The name of the one that its items came from.")
    baseline = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+", db_index=False)
    changed = DocumentField[tuple[str, ...]](tuple[str, ...], default=tuple)
    """Names whose code or data is not the baseline's."""
    size = models.PositiveIntegerField(help_text="Trials planned.")
    done = models.PositiveIntegerField(default=0, help_text="Planned trials that have their verdict.")
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(default=0)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    attended_at = models.DateTimeField(default=timezone.now, help_text="When a runner last asked for work.")
    next_start_at = models.DateTimeField(default=timezone.now, help_text="The rate limit's next free slot.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "batches"
        permissions = [("run_batch", "Can start, cancel and resume replays")]

    def __str__(self) -> str:
        return f"{self.purpose} batch {self.pk}"

    @transition(state, source=State.RUNNING, target=State.FINISHED)
    def finish(self) -> None:
        self.finished_at = timezone.now()

    @transition(state, source=State.RUNNING, target=State.STOPPED)
    def stop(self, reason: str) -> None:
        self.reason, self.finished_at = reason, timezone.now()

    @transition(state, source=State.RUNNING, target=State.INTERRUPTED)
    def interrupt(self) -> None:
        self.finished_at = timezone.now()

    @transition(state, source=[State.RUNNING, State.STOPPED, State.INTERRUPTED], target=State.CANCELLED)
    def cancel(self, reason: str) -> None:
        self.reason, self.finished_at = reason, timezone.now()

    @transition(state, source=[State.RUNNING, State.STOPPED, State.INTERRUPTED, State.CANCELLED], target=State.RUNNING)
    def resume(self) -> None:
        self.reason, self.finished_at, self.attended_at = "", None, timezone.now()


class TrialQuerySet(models.QuerySet["Trial"]):
    def standing(self) -> "TrialQuerySet":
        """One trial for each planned slot: all but the lost ones that another replaced."""
        return self.exclude(state=Trial.State.REPLACED)


class Trial(models.Model):
    """A single-use slot: one item on one revision. Until it is judged, its verdict is `unknown`.

    Leasing is no transition, since one query leases many.
    """

    class State(models.TextChoices):
        PENDING = "pending"
        LEASED = "leased"
        JUDGED = "judged"
        REPLACED = "replaced"  # lost, and another attempt took its place
        LOST = "lost"  # lost, with no retry left

    class Verdict(models.TextChoices):
        PASS = "pass"
        FAIL = "fail"
        DEGRADED = "degraded"
        INCONCLUSIVE = "inconclusive"
        UNKNOWN = "unknown"

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="trials", db_index=False)
    item = models.ForeignKey(FrozenItem, models.PROTECT, related_name="trials")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="trials")
    number = models.PositiveIntegerField(help_text="From 1, among the batch's trials of this item and revision.")
    attempt = models.PositiveSmallIntegerField(default=1)
    hidden = models.BooleanField(default=False, help_text="Its item is held out.")
    partner = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="A trial whose answers it may reuse.",
    )
    state = FSMField(max_length=8, choices=State.choices, default=State.PENDING)
    token = models.CharField(max_length=32, blank=True, editable=False)
    runner = models.CharField(max_length=200, blank=True)
    due_at = models.DateTimeField(default=timezone.now, help_text="When it may start or, once leased, is lost.")

    verdict = models.CharField(max_length=12, choices=Verdict, default=Verdict.UNKNOWN)
    run = models.OneToOneField(Run, models.PROTECT, null=True, related_name="trial")
    misses = DocumentField[tuple[Miss, ...]](tuple[Miss, ...], default=tuple)
    tools = DocumentField[tuple[str, ...]](tuple[str, ...], default=tuple)
    writes = DocumentField[tuple[str, ...]](tuple[str, ...], default=tuple)
    tool_uses = DocumentField[tuple[ToolUse, ...]](tuple[ToolUse, ...], default=tuple)
    lines = DocumentField[dict[str, tuple[int, ...]]](dict[str, tuple[int, ...]], default=dict)
    error = models.TextField(blank=True)
    forbidden_write = models.BooleanField(default=False)
    evaluator_error = models.BooleanField(default=False)
    counts_in_gate = models.BooleanField(default=True, help_text="False after a live read or a batch's own fault.")
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(null=True)
    reused_answers = models.PositiveIntegerField(default=0, help_text="Tokens, cost and duration count these too.")
    spent = DocumentField[Spend](Spend, default=dict, help_text="The calls that reached the model.")
    extra_spent = DocumentField[Spend](Spend, default=dict, help_text="Those of its probes and its repeated tries.")
    duration_ms = models.FloatField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = TrialQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["batch", "state", "id"], name="trial_by_state")]

    def __str__(self) -> str:
        return f"Trial {self.pk}"

    @property
    def agent(self) -> Agent:
        return self.batch.agent

    @transition(state, source=State.LEASED, target=State.JUDGED)
    def judge(self, run: Run) -> None:
        self.run, self.finished_at = run, timezone.now()

    @transition(state, source=State.LEASED, target=State.LOST)
    def lose(self, why: str) -> None:
        self.error, self.finished_at = printable(why), timezone.now()

    @transition(state, source=State.LEASED, target=State.REPLACED)
    def replace(self, why: str) -> None:
        self.error, self.finished_at = printable(why), timezone.now()


class KeptAnswers(models.Model):
    """A trial's model answers. They are apart from it, since they are large and are deleted sooner."""

    trial = models.OneToOneField(Trial, models.CASCADE, primary_key=True, related_name="+")
    answers = CompressedDocumentField[tuple[ModelAnswer, ...]](tuple[ModelAnswer, ...])

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The answers of trial {self.pk}"
