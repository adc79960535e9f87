"""Evaluators, and how far each agrees with people."""

from collections.abc import Iterable, Sequence

from django import forms
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.admin.calibration import calibration_panels
from evaluation.calibration import calibration_of, unmended_errors, untried_runs
from evaluation.models import Evaluator, EvaluatorVersion
from evaluation.selectors import visible_evaluators
from evaluation.services.evaluators import PERMISSION, JudgeSettings, activate, define_judge, retire
from evaluation.tasks import try_version
from kernel.console.actions import Action, button_on
from kernel.console.cells import Link, percent
from kernel.console.fields import AgentField, ReasonField
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Notice, Panel, Row, Table, Text
from kernel.console.responses import url_of, user_of
from kernel.documents import parse
from kernel.errors import Refused
from kernel.tasks import enqueue
from runs.selectors import visible_runs

_VERSIONS_SHOWN = 5
_ERRORS_SHOWN = 10
_BUDGET = ("rubric", "model", "sample", "daily_budget")


@admin.register(Evaluator)
class EvaluatorPages(Pages[Evaluator]):
    title = gettext_lazy("Evaluators")
    empty = gettext_lazy(
        "The built-in checks always run. Add a model judge here, or your own functions in resolveai.toml."
    )
    menu = Menu(Section.REVIEW, 30, "balance")
    related = ["agent", "active"]
    visible = staticmethod(visible_evaluators)

    def cells(self, row: Evaluator) -> Row:
        judge = row.kind == Evaluator.Kind.JUDGE
        return {
            _("Evaluator"): row,
            _("Kind"): _("Model judge") if judge else _("Function"),
            _("Agent"): row.agent.name,
            _("Active version"): row.active and row.active.number,
            _("Share of live runs"): percent(row.sample) if judge else None,
            _("Most runs per day"): row.daily_budget if judge else None,
        }

    def panels(self, request: HttpRequest, row: Evaluator) -> Iterable[Panel]:
        versions = list(row.versions.order_by("-number")[:_VERSIONS_SHOWN])
        measured = [calibration_of(version, user_of(request)) for version in versions]
        if why := next((each.below_the_bar for each in measured if each.active), None):
            yield Notice(
                _("It is not calibrated, so it counts in a gate only where it was tested on an item."), note=why
            )
        if row.kind == Evaluator.Kind.JUDGE and row.active and not (row.sample and row.daily_budget):
            yield Notice(
                _("It reads no live run."), note=_("Give it a share of live runs, under “Write a new version”.")
            )
        errors = [
            {
                _("Run"): each.run,
                _("Version"): str(version),
                _("Error"): each.evaluation and each.evaluation.check.explanation,
            }
            for version in versions
            for each in unmended_errors(version)
            .filter(run__in=visible_runs(user_of(request)))
            .select_related("run")
            .order_by("-pk")[:_ERRORS_SHOWN]
        ]
        yield Table(
            _("Errors"), errors, note=_("An error is the evaluator's, and decides nothing. You can try it again.")
        )
        yield from calibration_panels(measured)
        for version in versions:
            if version.definition.rubric:
                yield Text(str(version), version.definition.rubric, note=version.definition.model)
        labels = Link(_("Label runs"), url_of(row.agent, "calibration"))
        yield Facts(_("Evaluator"), {**self.cells(row), _("Calibration"): labels})

    def subjects(self, row: Evaluator) -> Iterable[Model]:
        return [row, *row.versions.all()]


class EvaluatorAction(Action[Evaluator]):
    permission = PERMISSION

    def subjects(self) -> Sequence[Model]:
        return [self.row, *self.row.versions.all()]


class WriteJudge(EvaluatorAction):
    explanation = gettext_lazy("A new version is tried on the labelled runs, and judges nothing until you activate it.")
    done = gettext_lazy("The judge was saved.")

    rubric = forms.CharField(
        label=gettext_lazy("Rubric"),
        help_text=gettext_lazy("Without one, a new judge holds the agent to its own system prompt."),
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )
    model = forms.CharField(label=gettext_lazy("Model"), required=False)
    sample = forms.FloatField(
        label=gettext_lazy("Share of live runs, from 0 to 1"),
        help_text=gettext_lazy("With none, a new judge reads only labelled runs and trials."),
        min_value=0,
        max_value=1,
        required=False,
    )
    daily_budget = forms.IntegerField(label=gettext_lazy("Most runs per day"), min_value=0, required=False)

    def define(self, agent: str, name: str) -> Evaluator:
        given = {field: value for field in _BUDGET if (value := self.cleaned_data[field]) not in (None, "")}
        given["rubric"] = given.get("rubric", "").replace("\r\n", "\n")
        return define_judge(parse({"agent": agent, "name": name, **given}, JudgeSettings), by=self.user).evaluator


@button_on(Evaluator)
class AddJudge(WriteJudge):
    slug = "add"
    label = gettext_lazy("Add a judge")
    scope = "list"
    tone = "primary"
    field_order = ["agent", "name"]

    agent = AgentField()
    name = forms.CharField(label=gettext_lazy("Name"), max_length=100)

    def perform(self) -> Evaluator:
        agent, name = self.cleaned_data["agent"], self.cleaned_data["name"]
        if Evaluator.objects.filter(agent__name=agent, name__iexact=name).exists():
            raise Refused(
                "name_taken", _("There is already an evaluator named %s. Open it to write a new version.") % name
            )
        return self.define(agent, name)


@button_on(Evaluator)
class EditJudge(WriteJudge):
    slug = "edit"
    label = gettext_lazy("Write a new version")

    @classmethod
    def offered(cls, row: Evaluator) -> bool:
        return row.kind == Evaluator.Kind.JUDGE

    def prepare(self) -> None:
        last = self.row.versions.latest("number").definition
        self.initial.update(
            rubric=last.rubric, model=last.model, sample=self.row.sample, daily_budget=self.row.daily_budget
        )

    def perform(self) -> Evaluator:
        return self.define(self.row.agent.name, self.row.name)


class VersionAction(EvaluatorAction):
    chosen = forms.ModelChoiceField(EvaluatorVersion.objects.none(), label=gettext_lazy("Version"), empty_label=None)

    def prepare(self) -> None:
        self.choose_from("chosen", self.row.versions.order_by("-number"))


@button_on(Evaluator)
class Activate(VersionAction):
    slug = "activate"
    label = gettext_lazy("Activate a version")
    explanation = gettext_lazy("Release evidence that relied on the present version goes stale.")
    done = gettext_lazy("The version is active.")
    tone = "primary"

    reason = ReasonField(required=False)

    def perform(self) -> None:
        version = self.cleaned_data["chosen"]
        if untried_runs(version):  # Nothing else would try an earlier version on labels that came after it.
            enqueue(try_version, version.pk)
        activate(version, by=self.user, reason=self.cleaned_data["reason"])


@button_on(Evaluator)
class TryAgain(VersionAction):
    slug = "try"
    label = gettext_lazy("Try again")
    explanation = gettext_lazy("It judges the labelled runs that it has not decided, and those on which it erred.")
    done = gettext_lazy("It is at work. Reload this page in a moment.")
    tone = "minor"

    def perform(self) -> None:
        enqueue(try_version, self.cleaned_data["chosen"].pk)


@button_on(Evaluator)
class Retire(EvaluatorAction):
    slug = "retire"
    label = gettext_lazy("Retire")
    explanation = gettext_lazy("It stops judging. A contract that names it can no longer pass.")
    done = gettext_lazy("The evaluator was retired.")
    tone = "danger"

    reason = ReasonField(required=False)

    @classmethod
    def offered(cls, row: Evaluator) -> bool:
        return row.active_id is not None

    def perform(self) -> None:
        retire(self.row, by=self.user, reason=self.cleaned_data["reason"])
