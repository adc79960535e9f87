"""Investigations, their reviews, and the candidates that reviews propose."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_fsm import FSMField, transition
from simple_history.models import HistoricalRecords

from kernel.fields import FreeCharField, FreeTextField
from kernel.immutability import Immutable
from kernel.models import User
from replay.models import FrozenItem
from runs.models import Agent, Assessment, Run, ScenarioVersion

DEFAULT_DATASET = "regressions"


class Trigger(models.TextChoices):
    FAILED = "failed", _("Failed")
    DEGRADED = "degraded", _("Degraded")
    SLA = "sla", _("SLA broken")
    FEEDBACK = "feedback", _("Feedback")
    SCREENING = "screening", _("Screening")
    FLAGGED = "flagged", _("Flagged")


class Severity(models.IntegerChoices):
    LOW = 1, _("Low")
    MEDIUM = 2, _("Medium")
    HIGH = 3, _("High")
    CRITICAL = 4, _("Critical")


class Investigation(models.Model):
    """A run that needs a person's judgment. Its case, scenario version and revision are the run's."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        CONFIRMED = "confirmed", _("Confirmed")
        RESOLVED = "resolved", _("Resolved")
        DISMISSED = "dismissed", _("Dismissed")

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="investigations", editable=False)
    run = models.OneToOneField(Run, models.PROTECT, related_name="investigation", editable=False)
    state = FSMField(max_length=10, choices=State, default=State.OPEN, editable=False)
    trigger = models.CharField(max_length=10, choices=Trigger, editable=False)
    severity = models.PositiveSmallIntegerField(choices=Severity)
    signature = models.CharField(max_length=64, editable=False, help_text="The same for like failures.")
    summary = FreeCharField(max_length=400, editable=False, help_text="What is wrong, in a few words.")
    flag_reason = FreeTextField(blank=True, editable=False)
    layer = models.CharField(max_length=10, blank=True, editable=False)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    facts_requested = FreeTextField(blank=True, editable=False)
    review = models.ForeignKey("Review", models.PROTECT, null=True, related_name="+", editable=False)
    representative = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        related_name="members",
        editable=False,
        help_text="Set where nobody read this run: it was grouped under that investigation's review.",
    )
    opened_at = models.DateTimeField(default=timezone.now, editable=False)
    history = HistoricalRecords()

    class Meta:
        indexes = [
            models.Index(fields=["state", "signature", "agent", "severity", "opened_at"], name="investigation_queue"),
            models.Index(fields=["state", "id"], name="investigation_by_state"),
            models.Index(fields=["signature"], name="investigation_by_signature"),
        ]
        permissions = [
            ("review_investigation", "Can confirm, dismiss and correct"),
            ("triage_investigation", "Can flag runs, assign, set severity and ask for facts"),
        ]

    def __str__(self) -> str:
        return f"#{self.pk} {self.summary}"

    @property
    def version(self) -> str:
        """Changes whenever the evidence or the decision does."""
        return f"{self.run_id}.{self.review_id or 0}.{self.state}"

    @property
    def own_review(self) -> "Review | None":
        """The standing review, if somebody really read this run."""
        return None if self.representative_id else self.review

    @transition(state, source=State.OPEN, target=State.CONFIRMED)
    def confirm(self) -> None: ...

    @transition(state, source=[State.OPEN, State.CONFIRMED], target=State.DISMISSED)
    def dismiss(self) -> None: ...

    @transition(state, source=State.DISMISSED, target=State.OPEN)
    def reopen(self) -> None:
        self.review = self.representative = None

    @transition(state, source=State.CONFIRMED, target=State.RESOLVED)
    def resolve(self) -> None: ...

    @transition(state, source=State.RESOLVED, target=State.CONFIRMED)
    def unresolve(self) -> None: ...


class Review(Immutable):
    """A person's verdict on one run. A correction is the investigation's next review."""

    erasable_fields = ("reason",)

    class Verdict(models.TextChoices):
        REGRESSION_CANDIDATE = "regression_candidate", _("Regression candidate")
        FALSE_POSITIVE = "false_positive", _("False positive")

    investigation = models.ForeignKey(Investigation, models.PROTECT, related_name="reviews", db_index=False)
    number = models.PositiveIntegerField()
    run = models.ForeignKey(Run, models.PROTECT, related_name="reviews")
    verdict = models.CharField(max_length=20, choices=Verdict)
    reason = FreeTextField(blank=True)
    divergence_step = models.PositiveIntegerField(
        null=True, help_text="The first wrong step, if the reviewer named it."
    )
    turn = models.PositiveIntegerField(null=True, help_text="The turn that was frozen, if not the whole run.")
    assessment = models.ForeignKey(
        Assessment,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="By its contract, if it changed the contract.",
    )
    reviewed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="reviews")
    reviewed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["investigation", "number"], name="review_once")]

    @property
    def agent(self) -> Agent:
        return self.investigation.agent

    @property
    def is_stale(self) -> bool:
        """More of the run has arrived since."""
        return self.run_id != self.investigation.run_id


class Origin(models.TextChoices):
    FAILURE = "failure", _("Failure")
    SAMPLED = "sampled", _("Sampled traffic")
    AUTHORED = "authored", _("Authored")


class ItemRole(models.TextChoices):
    ORIGINAL = "original", _("Original")
    VARIANT = "variant", _("Variant")
    HELD_OUT = "held_out", _("Held out")
    GUARD = "guard", _("Guard")


class Traits(models.Model):
    """What a candidate proposes, and what a dataset item then freezes."""

    key = models.CharField(max_length=200, help_text="The same across revisions of one item.")
    title = FreeCharField(max_length=200)
    frozen = models.ForeignKey(FrozenItem, models.PROTECT, related_name="%(class)ss")
    origin = models.CharField(max_length=10, choices=Origin)
    role = models.CharField(max_length=10, choices=ItemRole, default=ItemRole.ORIGINAL)
    critical = models.BooleanField(default=False, help_text="Must pass every trial.")
    capability = models.BooleanField(default=False, help_text="Reported, and never blocks.")
    tags = models.JSONField(default=list, blank=True)
    quarantined_until = models.DateTimeField(null=True, blank=True)
    quarantine_owner = models.CharField(max_length=200, blank=True)
    investigation = models.ForeignKey(Investigation, models.PROTECT, null=True, related_name="%(class)ss")
    scenario_version = models.ForeignKey(ScenarioVersion, models.PROTECT, null=True, related_name="+")

    class Meta:
        abstract = True

    @property
    def held_out(self) -> bool:
        return self.role == ItemRole.HELD_OUT

    @property
    def quarantined(self) -> bool:
        return self.quarantined_until is not None and timezone.now() < self.quarantined_until

    def traits(self) -> dict[str, Any]:
        """Keyword arguments that give another row the same traits."""
        return {field.attname: getattr(self, field.attname) for field in Traits._meta.fields}


class Candidate(Traits):
    """A replayable contract on its way into a dataset. One with a known `key` revises that item."""

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        APPROVED = "approved", _("Approved")
        PROMOTED = "promoted", _("Promoted")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="candidates")
    dataset = models.CharField(max_length=200, default=DEFAULT_DATASET)
    state = FSMField(max_length=10, choices=State, default=State.DRAFT, editable=False)
    review = models.ForeignKey(Review, models.PROTECT, null=True, related_name="candidates")
    row = models.JSONField(
        default=dict, editable=False, help_text="What its last upload said, to compare the next with."
    )
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    approved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    history = HistoricalRecords()

    class Meta:
        indexes = [models.Index(fields=["agent", "dataset", "key"], name="candidate_by_key")]
        constraints = [
            models.UniqueConstraint(
                fields=["agent", "dataset", "key"], condition=models.Q(state="approved"), name="one_approved_per_key"
            )
        ]
        permissions = [("approve_candidate", "Can propose, approve and withdraw candidates")]

    def __str__(self) -> str:
        return self.title

    @property
    def place(self) -> tuple[int, str, str]:
        """The same for every form of one item."""
        return self.agent_id, self.dataset, self.key

    @transition(state, source=State.DRAFT, target=State.APPROVED)
    def approve(self, by: User) -> None:
        self.approved_by = by

    @transition(state, source=State.APPROVED, target=State.PROMOTED)
    def promote(self) -> None: ...

    @transition(state, source=[State.DRAFT, State.APPROVED, State.PROMOTED], target=State.WITHDRAWN)
    def withdraw(self) -> None: ...
