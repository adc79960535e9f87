"""Evaluators, their results, and the labels and rulings that they are measured against."""

from typing import get_args

from django.conf import settings
from django.db import models
from django.utils import timezone
from simple_history.models import HistoricalRecords

from contracts.findings import Check, Status, Verdict
from evaluation.evaluators.chat import Exchange
from kernel.documents import Document
from kernel.fields import CompressedDocumentField, DocumentField
from kernel.immutability import Immutable
from runs.models import Agent, Run


class Definition(Document):
    fingerprint: str = ""
    """A function's code and bar, or the instructions around a judge's rubric."""
    rubric: str = ""
    model: str = ""


class Evaluation(Document):
    check: Check
    exchange: Exchange | None = None


class Evaluator(models.Model):
    """A team's function or a model judge. Only its active version judges runs."""

    class Kind(models.TextChoices):
        FUNCTION = "function"
        JUDGE = "judge"

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="evaluators", editable=False)
    name = models.CharField(max_length=100, editable=False)
    kind = models.CharField(max_length=8, choices=Kind, editable=False)
    active = models.OneToOneField("EvaluatorVersion", models.PROTECT, null=True, related_name="+", editable=False)
    sample = models.FloatField(default=0, help_text="The share of undecided live runs that a judge reads.")
    daily_budget = models.PositiveIntegerField(default=100, help_text="The most live runs that a judge reads in 24 h.")
    seen_through = models.PositiveBigIntegerField(default=0, editable=False, help_text="The last live run considered.")
    busy_until = models.DateTimeField(default=timezone.now, editable=False)
    history = HistoricalRecords(excluded_fields=["seen_through", "busy_until"])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "name"], name="evaluator_once")]
        permissions = [
            ("configure_evaluator", "Can define, activate and retire evaluators"),
            ("evaluate_run", "Can have stored runs judged again"),
        ]

    def __str__(self) -> str:
        return self.name


class EvaluatorVersion(Immutable):
    evaluator = models.ForeignKey(Evaluator, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    definition = DocumentField[Definition](Definition)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluator", "number"], name="evaluator_version_once")]

    def __str__(self) -> str:
        return f"{self.evaluator} v{self.number}"

    @property
    def agent(self) -> Agent:
        return self.evaluator.agent


class Result(Immutable):
    """What one version made of one run. Only an error is ever tried again."""

    erasable_fields = ("evaluation",)

    version = models.ForeignKey(EvaluatorVersion, models.PROTECT, related_name="results")
    run = models.ForeignKey(Run, models.PROTECT, related_name="results")
    status = models.CharField(max_length=7, choices=[(status, status) for status in get_args(Status)])
    evaluation = CompressedDocumentField[Evaluation | None](Evaluation, null=True)
    live = models.BooleanField(default=False, help_text="It came out of a judge's daily budget.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "run"], condition=~models.Q(status="error"), name="result_once")
        ]


class ItemTest(Immutable):
    """How a judge did on replies to one item whose verdict is known. It quotes no content."""

    version = models.ForeignKey(EvaluatorVersion, models.PROTECT, related_name="item_tests", db_index=False)
    subject = models.CharField(max_length=64, help_text="A digest of the question and the known replies.")
    tried = models.PositiveSmallIntegerField()
    mistakes = DocumentField[tuple[str, ...]](tuple[str, ...])
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["version", "subject"], name="item_test_once")]


class Label(Immutable):
    """A person's word on whether a run failed. A later label or review replaces it."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="labels")
    failed = models.BooleanField()
    evaluator = models.ForeignKey(
        Evaluator, models.PROTECT, null=True, related_name="labels", help_text="Set if it is about this one alone."
    )
    labelled_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    labelled_at = models.DateTimeField(default=timezone.now)

    class Meta:
        permissions = [("label_run", "Can label runs")]

    @property
    def agent(self) -> Agent:
        return self.run.agent


class Ruling(models.Model):
    """What a person made of a run. A standing review keeps its ruling here, and a label stands for one."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="+")
    failed = models.BooleanField()
    at = models.DateTimeField()
    step = models.PositiveIntegerField(null=True, help_text="The first wrong step, if they named it.")

    class Meta:
        default_permissions = ()


class OwnAnswers(Document):
    """What the product's own checks make of one run. None where one does not apply."""

    run: int
    contract: Verdict | None
    built_in: bool
    screening: bool | None
    step: int | None
    signs: tuple[str, ...] = ()


class Recheck(models.Model):
    """The own checks' answers on an agent's labelled runs. They quote no content."""

    agent = models.OneToOneField(Agent, models.PROTECT, primary_key=True, related_name="+")
    answers = DocumentField[list[OwnAnswers]](list[OwnAnswers])
    basis = models.CharField(max_length=64, help_text="A digest of the settings under which they were found.")
    checked_at = models.DateTimeField()
