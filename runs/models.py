"""Agents, scenarios and runs. A run has an immutable header, an erasable payload and append-only assessments."""

from typing import get_args

from django.conf import settings
from django.db import models
from django.utils import timezone
from simple_history.models import HistoricalRecords

from contracts.contract import Truth
from contracts.findings import Findings, Verdict
from contracts.prices import Spend
from contracts.revision import RevisionSource, revision_label
from contracts.rules import AgentRules
from contracts.run import Effect, RunDocument
from kernel.documents import Json
from kernel.fields import CompressedDocumentField, DocumentField
from kernel.immutability import Immutable


class Agent(models.Model):
    name = models.CharField(max_length=200, unique=True)
    rules = DocumentField[AgentRules](AgentRules, default=dict)
    trusted_signs = DocumentField[tuple[str, ...]](
        tuple[str, ...], default=tuple, help_text="The screening signs that its reviews and labels bear out."
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    history = HistoricalRecords(excluded_fields=["trusted_signs"])

    class Meta:
        permissions = [("configure_agent", "Can set an agent's rules and tool effects")]

    def __str__(self) -> str:
        return self.name

    @property
    def agent(self) -> "Agent":
        return self


class Tool(models.Model):
    """The effect of a tool whose steps do not declare one."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="tools")
    name = models.CharField(max_length=200)
    effect = models.CharField(max_length=5, choices=[(effect, effect) for effect in get_args(Effect)])
    guessed = models.BooleanField(default=False, help_text="From its name, and nobody has confirmed it.")
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "name"], name="tool_once")]


class Revision(Immutable):
    """Source plus configuration. A name that comes to mean other code is another revision."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="revisions")
    name = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=200, blank=True)
    source = DocumentField[RevisionSource](RevisionSource, default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "name", "fingerprint"], name="revision_once")]
        permissions = [("register_revision", "Can register a revision")]

    def __str__(self) -> str:
        return revision_label(self.name, self.source.commit, self.fingerprint)


class Scenario(models.Model):
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="scenarios")
    name = models.CharField(max_length=200)
    current = models.OneToOneField("ScenarioVersion", models.PROTECT, null=True, related_name="+", editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "name"], name="scenario_once")]
        permissions = [("apply_scenario", "Can write business truth")]

    def __str__(self) -> str:
        return self.name


class ScenarioVersion(Immutable):
    scenario = models.ForeignKey(Scenario, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    truth = DocumentField[Truth](Truth)
    digest = models.CharField(max_length=64)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scenario", "number"], name="scenario_version_once")]

    def __str__(self) -> str:
        return f"{self.truth.name} v{self.number}"

    @property
    def agent(self) -> Agent:
        return self.scenario.agent


class Case(models.Model):
    """One customer's conversation, over several runs."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="cases", db_index=False)
    key = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "key"], name="case_once")]

    def __str__(self) -> str:
        return self.key


class Run(Immutable):
    """The header: identities and filterable facts, and none of the customer's words."""

    erasable_fields = ("source",)

    class Origin(models.TextChoices):
        RECORDED = "recorded"
        REPLAY = "replay"

    key = models.CharField("id", max_length=200)
    generation = models.PositiveIntegerField(default=0)
    supersedes = models.OneToOneField("self", models.PROTECT, null=True, related_name="superseded_by")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="runs")
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="runs")
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="runs")
    scenario_version = models.ForeignKey(ScenarioVersion, models.PROTECT, null=True, related_name="runs")
    task = models.CharField(max_length=200, blank=True, db_default="")
    customer_hash = models.CharField(max_length=64, blank=True)
    content_hash = models.CharField(max_length=64)
    origin = models.CharField(max_length=8, choices=Origin, default=Origin.RECORDED)
    source = DocumentField[dict[str, Json]](dict[str, Json], default=dict)
    verdict = models.CharField(max_length=8, choices=[(verdict, verdict) for verdict in get_args(Verdict)])
    kept_rules = models.BooleanField(db_default=False, help_text="Some rule applied on arrival, and it kept them all.")
    fault_injected = models.BooleanField(default=False)
    partial = models.BooleanField(default=False)
    replayable = models.BooleanField(default=True)
    step_count = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    duration_ms = models.FloatField(null=True)
    started_at = models.DateTimeField()
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "generation"], name="run_once")]
        indexes = [
            models.Index(fields=["id"], name="run_replays", condition=models.Q(origin="replay")),
            models.Index(fields=["verdict", "id"], name="run_by_verdict"),
            models.Index(fields=["started_at"], name="run_by_time"),
            models.Index(fields=["task"], name="run_by_task", condition=~models.Q(task="")),
            models.Index(fields=["customer_hash"], name="run_by_customer", condition=~models.Q(customer_hash="")),
        ]
        permissions = [("post_run", "Can post runs"), ("see_held_out", "Can see held-out content")]

    def __str__(self) -> str:
        return self.key

    @property
    def document(self) -> RunDocument | None:
        """None once erased."""
        return self.payload.document


class Payload(Immutable):
    """The run's content. Erasing it leaves this row as the tombstone."""

    erasable_fields = ("document", "salt")

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True)
    document = CompressedDocumentField[RunDocument | None](RunDocument, null=True)
    salt = models.BinaryField(null=True)


class Assessment(Immutable):
    """One judging of a run. Judging again, or feedback, adds another. Findings quote the run, so they are erasable."""

    erasable_fields = ("findings",)

    class Occasion(models.TextChoices):
        ARRIVAL = "arrival"
        EVALUATION = "evaluation"
        FEEDBACK = "feedback"
        REVIEW = "review"

    run = models.ForeignKey(Run, models.PROTECT, related_name="assessments")
    occasion = models.CharField(max_length=10, choices=Occasion, default=Occasion.ARRIVAL)
    findings = CompressedDocumentField[Findings | None](Findings, null=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)


class HiddenRun(models.Model):
    """Marks a run that would give away a held-out item."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="hidden")


class IndexEntry(models.Model):
    """Marks a run as indexed, with the facts that it is filtered by and its header lacks."""

    class Feedback(models.TextChoices):
        NEGATIVE = "negative"
        NEUTRAL = "neutral"
        POSITIVE = "positive"

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="index_entry")
    cost = models.FloatField(null=True, help_text="Null if it called no model, or one with no price.")
    feedback = models.CharField(max_length=8, blank=True, choices=Feedback)
    tallied = models.BooleanField()

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["cost", "run"], name="entry_by_cost"),
            models.Index(fields=["feedback", "run"], name="entry_by_feedback", condition=models.Q(feedback__gt="")),
        ]


class IndexPurge(models.Model):
    """Notes that the index's storage still holds terms of erased runs."""

    due_at = models.DateTimeField()

    class Meta:
        default_permissions = ()


class ErasedSpend(models.Model):
    """What an erased run's model calls used, so that the hourly sums can be made again without its content."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="erased_spend")
    by_model = DocumentField[dict[str, Spend]](dict[str, Spend])

    class Meta:
        default_permissions = ()


class TrafficHour(models.Model):
    """An hour of a revision's real traffic. Figures over months are sums of these."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+", db_index=False)
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+", db_index=False)
    model = models.CharField(
        max_length=200,
        blank=True,
        help_text="Only the runs that used it, and its own tokens and cost. Empty means all.",
    )
    hour = models.DateTimeField(db_index=True)
    runs = models.IntegerField(default=0)
    failed = models.IntegerField(default=0)
    unknown = models.IntegerField(default=0, help_text="Those that nothing checked.")
    kept_rules = models.IntegerField(default=0, help_text="Those with no verdict that kept their rules.")
    tokens = models.FloatField(default=0)
    priced = models.IntegerField(default=0, help_text="The runs whose cost is known.")
    cost = models.FloatField(default=0)
    timed = models.IntegerField(default=0, help_text="The runs whose duration is known.")
    durations = models.TextField(blank=True, default="", help_text="Their histogram.")
    last_run = models.BigIntegerField(default=0, help_text="A key that none of its runs is above.")

    class Meta:
        db_table = "runs_tally"
