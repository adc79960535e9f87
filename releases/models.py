"""Comparisons, the remediations and releases that they decide, evidence, and what releases are measured against."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_fsm import RETURN_VALUE, FSMField, transition
from msgspec.structs import replace
from simple_history.models import HistoricalRecords

from datasets.models import DatasetVersion
from investigations.models import Investigation
from kernel.fields import CompressedDocumentField, DocumentField, FreeTextField
from kernel.immutability import Immutable
from releases.changes.units import CodeChanges
from releases.evidence.dsse import Disclosure, Envelope
from releases.evidence.package import Package, read
from releases.gate.facts import GateFacts
from releases.gate.policy import GatePolicy
from releases.gate.verdict import GateVerdict
from replay.models import Batch, Trial
from runs.models import Agent, Revision, ScenarioVersion


class Comparison(models.Model):
    """One running of the gate, for a release, a verification or another model: rounds of trials, then a verdict."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="comparisons")
    dataset_version = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="+")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    baseline = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    policy_version = models.PositiveIntegerField(help_text="0 is the default policy.")
    evaluators = DocumentField[dict[str, str]](dict[str, str])
    terms = CompressedDocumentField[GateFacts](GateFacts, help_text="The facts as they stood before any trial ran.")
    code_changes = CompressedDocumentField[CodeChanges | None](CodeChanges, null=True)
    tool_settings = models.CharField(max_length=64, blank=True, help_text="A digest of how calls were answered.")
    fresh = models.BooleanField(help_text="It reuses no earlier trial.")
    max_cost = models.FloatField(null=True, help_text="In dollars, for all its rounds.")
    venue = models.CharField(max_length=8, choices=Batch.Venue, help_text="Who runs its trials.")
    batches = models.ManyToManyField(Batch, related_name="comparisons")
    reused = models.ManyToManyField(Trial, related_name="+")
    verdict = CompressedDocumentField[GateVerdict | None](GateVerdict, null=True)
    disclosures = CompressedDocumentField[tuple[Disclosure, ...]](
        tuple[Disclosure, ...], default=tuple, help_text="The titles that its evidence has by their hashes."
    )
    blocked = models.BooleanField(default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, db_index=True)

    @property
    def remote(self) -> bool:
        return self.venue == Batch.Venue.REMOTE

    @property
    def spent(self) -> float:
        return sum(self.batches.values_list("cost", flat=True))

    @property
    def trials(self) -> models.QuerySet[Trial]:
        own = Trial.objects.filter(batch__comparisons=self).values("pk")
        return Trial.objects.filter(pk__in=own.union(self.reused.values("pk")))


class Remediation(models.Model):
    """A claim that one revision fixes one confirmed investigation."""

    class State(models.TextChoices):
        PROPOSED = "proposed", _("Proposed")
        VERIFYING = "verifying", _("Verifying")
        VERIFIED = "verified", _("Verified")
        FAILED = "failed", _("Failed")
        INCONCLUSIVE = "inconclusive", _("Inconclusive")
        SUPERSEDED = "superseded", _("Superseded")

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="remediations", editable=False)
    investigation = models.ForeignKey(Investigation, models.PROTECT, related_name="remediations", editable=False)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="remediations", editable=False)
    scenario_version = models.ForeignKey(ScenarioVersion, models.PROTECT, null=True, related_name="+", editable=False)
    summary = FreeTextField(editable=False)
    trials = models.PositiveSmallIntegerField(null=True, editable=False, help_text="More, for a rare failure.")
    state = FSMField(max_length=12, choices=State, default=State.PROPOSED, editable=False)
    comparison = models.ForeignKey(Comparison, models.PROTECT, null=True, related_name="remediations", editable=False)
    verifications = models.ManyToManyField(Comparison, related_name="+", editable=False, help_text="Every try.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    history = HistoricalRecords()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["investigation"], condition=~models.Q(state="superseded"), name="one_standing_remediation"
            )
        ]
        permissions = [("remediate", "Can propose and verify remediations")]

    def __str__(self) -> str:
        return f"{self.revision} for #{self.investigation_id}"

    @property
    def verdict(self) -> GateVerdict | None:
        return self.comparison.verdict if self.comparison else None

    @transition(
        state, source=[State.PROPOSED, State.VERIFIED, State.FAILED, State.INCONCLUSIVE], target=State.VERIFYING
    )
    def verify(self, comparison: Comparison) -> None:
        self.comparison = comparison

    @transition(state, source=State.VERIFYING, target=RETURN_VALUE(State.VERIFIED, State.FAILED, State.INCONCLUSIVE))
    def conclude(self, verdict: GateVerdict | None) -> str:
        if verdict and not verdict.blocking:
            return self.State.VERIFIED
        failed = verdict and any(condition.status == "fail" for condition in verdict.blocking)
        return self.State.FAILED if failed else self.State.INCONCLUSIVE

    @transition(state, source="+", target=State.SUPERSEDED)
    def supersede(self) -> None: ...


def not_deployed(release: Any) -> bool:
    return bool(release.production_release == ReleaseCandidate.Production.WAITING)


def not_approved(release: Any) -> bool:
    return bool(release.external_approval != ReleaseCandidate.Approval.APPROVED)


class ReleaseCandidate(models.Model):
    """One revision, put to the gate once. A blocked one stays blocked: a second try is another release."""

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        EVALUATING = "evaluating", _("Evaluating")
        BLOCKED = "blocked", _("Blocked")
        READY = "ready_for_approval", _("Ready for approval")
        EXPIRED = "expired", _("Expired")
        FAILED = "failed", _("Failed")
        REJECTED = "rejected", _("Rejected")
        SUPERSEDED = "superseded", _("Superseded")

    class Approval(models.TextChoices):
        WAITING = "waiting_integration", _("Waiting for an integration")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")

    class Production(models.TextChoices):
        WAITING = "waiting_integration", _("Waiting for an integration")
        DEPLOYED = "deployed", _("Deployed")
        ROLLED_BACK = "rolled_back", _("Rolled back")

    LIVE = [State.DRAFT, State.EVALUATING, State.READY]

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="releases", editable=False)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="releases", editable=False)
    branch = models.CharField(max_length=200, blank=True, editable=False)
    dataset_version = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="releases", editable=False)
    tag = models.CharField(max_length=200, blank=True, editable=False, help_text="Only items with this tag are run.")
    remediations = models.ManyToManyField(Remediation, related_name="releases", editable=False, help_text="Its claims.")
    carried = models.ManyToManyField(
        Remediation, related_name="carriers", editable=False, help_text="Also earlier fixes that its baseline lacks."
    )
    discover_fixes = models.BooleanField(default=True, editable=False)
    changes = models.JSONField(default=list, editable=False, help_text="Declared: model, prompt, sampling.")
    rollback_plan = models.TextField(blank=True, editable=False, help_text="Empty means back to the baseline.")
    tested = models.TextField(blank=True, editable=False, help_text="How changes that no trial can run were tested.")
    state = FSMField(max_length=20, choices=State, default=State.DRAFT, editable=False)
    exit_reason = FreeTextField(blank=True, editable=False)
    comparison = models.OneToOneField(Comparison, models.PROTECT, null=True, related_name="release", editable=False)
    external_approval = models.CharField(max_length=20, choices=Approval, default=Approval.WAITING, editable=False)
    production_release = models.CharField(max_length=20, choices=Production, default=Production.WAITING, editable=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(editable=False)
    history = HistoricalRecords()

    class Meta:
        indexes = [models.Index(fields=["state", "expires_at"], name="release_by_state")]
        permissions = [
            ("gate_release", "Can create and evaluate release candidates"),
            ("manage_release", "Can reject release candidates, pin baselines and set gate policy"),
            ("write_back", "Can write back approvals and deployments"),
        ]

    def __str__(self) -> str:
        return f"Release {self.pk}: {self.revision}"

    @property
    def verdict(self) -> GateVerdict | None:
        return self.comparison.verdict if self.comparison else None

    @property
    def reasons(self) -> list[str]:
        """Why it is not ready, each with its next step."""
        return ([self.exit_reason] if self.exit_reason else []) + (self.verdict.reasons if self.verdict else [])

    @property
    def affected_investigations(self) -> models.QuerySet[Investigation]:
        return Investigation.objects.filter(remediations__carriers=self).order_by("pk")

    @property
    def way_back(self) -> str:
        baseline = self.comparison.baseline if self.comparison else None
        return self.rollback_plan or f"Go back to {baseline or 'the revision that ran before this one'}."

    @transition(state, source=State.DRAFT, target=State.EVALUATING)
    def evaluate(self, comparison: Comparison) -> None:
        self.comparison = comparison

    @transition(state, source=State.EVALUATING, target=RETURN_VALUE(State.BLOCKED, State.READY))
    def conclude(self, verdict: GateVerdict, expires_at: datetime) -> str:
        self.expires_at = expires_at
        return verdict.state

    @transition(state, source=State.EVALUATING, target=State.FAILED)
    def fail(self, reason: str) -> None:
        self.exit_reason = reason

    @transition(state, source=LIVE, target=State.EXPIRED, conditions=[not_deployed])
    def expire(self, reason: str) -> None:
        self.exit_reason = reason

    @transition(state, source=[*LIVE, State.BLOCKED], target=State.REJECTED, conditions=[not_deployed])
    def reject(self, reason: str) -> None:
        self.exit_reason = reason

    @transition(state, source=LIVE, target=State.SUPERSEDED, conditions=[not_deployed, not_approved])
    def supersede(self, reason: str) -> None:
        self.exit_reason = reason


class WriteBack(Immutable):
    """A fact that another system reported about a release."""

    erasable_fields = ("reason",)

    class Kind(models.TextChoices):
        APPROVAL = "approval", _("Approval")
        REJECTION = "rejection", _("Rejection")
        DEPLOYMENT = "deployment", _("Deployment")
        ROLLBACK = "rollback", _("Rollback")

    release = models.ForeignKey(ReleaseCandidate, models.PROTECT, related_name="write_backs")
    kind = models.CharField(max_length=10, choices=Kind)
    evidence_digest = models.CharField(max_length=200, blank=True)
    reference = models.CharField(max_length=500, blank=True, help_text="The other system's ticket, job or approver.")
    reason = FreeTextField(blank=True)
    flag = models.TextField(blank=True, help_text="Why the evidence was not good, for what happened without it.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} of release {self.release_id}"

    @property
    def agent(self) -> Agent:
        return self.release.agent


class Recurrence(Immutable):
    """A failure in production that repeats one which a release had fixed."""

    investigation = models.OneToOneField(Investigation, models.PROTECT, related_name="recurrence")
    repeats = models.ForeignKey(Investigation, models.PROTECT, related_name="recurrences")
    release = models.ForeignKey(ReleaseCandidate, models.PROTECT, related_name="recurrences")

    @property
    def agent(self) -> Agent:
        return self.release.agent


class SigningKey(Immutable):
    """The public half of a key. The newest signs, and older ones still check what they signed."""

    key_id = models.CharField(max_length=64, unique=True)
    public_pem = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key_id[:12]


class Evidence(Immutable):
    """The signed record of a verdict, blocked or ready."""

    release = models.OneToOneField(ReleaseCandidate, models.PROTECT, related_name="evidence")
    digest = models.CharField(max_length=64, unique=True)
    key = models.ForeignKey(SigningKey, models.PROTECT, related_name="+")
    envelope = CompressedDocumentField[Envelope](Envelope)

    class Meta:
        verbose_name_plural = "evidence"

    @property
    def agent(self) -> Agent:
        return self.release.agent

    @property
    def package(self) -> Package:
        """With the titles that have not been erased."""
        comparison = self.release.comparison
        return read(replace(self.envelope, disclosures=comparison.disclosures if comparison else ()))


class PolicyVersion(Immutable):
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="gate_policies", db_index=False)
    number = models.PositiveIntegerField()
    policy = DocumentField[GatePolicy](GatePolicy)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("gate policy")
        verbose_name_plural = _("gate policies")
        constraints = [models.UniqueConstraint(fields=["agent", "number"], name="policy_version_once")]


class Baseline(Immutable):
    class Cause(models.TextChoices):
        PINNED = "pinned", _("Pinned")
        DEPLOYED = "deployed", _("Deployed")
        ROLLED_BACK = "rolled_back", _("Rolled back to")

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="baselines")
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    cause = models.CharField(max_length=12, choices=Cause)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
