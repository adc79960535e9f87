"""Looking after an investigation without deciding it, and opening one by hand."""

from collections.abc import Iterable

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from investigations.admin import queue
from investigations.models import Investigation, Severity
from investigations.selectors import visible_investigations
from investigations.services import intake
from investigations.services.intake import flag_run
from kernel.console.actions import Action, WithReason, button_on
from kernel.console.cells import Badge
from kernel.console.fields import ReasonField
from kernel.console.pages import panels_on
from kernel.console.panels import Facts, Panel, Table
from kernel.models import User
from runs.models import Case, Run

_PERMISSION = "investigations.triage_investigation"


@button_on(Investigation)
class Assign(Action[Investigation]):
    slug = "assign"
    label = _("Assign")
    done = _("Assigned.")
    permission = _PERMISSION
    scope = "selection"
    tone = "minor"
    overwrites = True

    assignee = forms.ModelChoiceField(User.objects.none(), label=_("Assignee"), empty_label=_("Nobody"), required=False)

    def prepare(self) -> None:
        agents, people = {row.agent.name for row in self.rows}, User.objects.filter(is_active=True, is_staff=True)
        within_reach = [person.pk for person in people if person.reach is None or agents <= person.reach]
        self.choose_from("assignee", people.filter(pk__in=within_reach).order_by("username"))
        self.initial["assignee"] = self.row.assignee_id or self.user.pk

    def perform(self) -> None:
        intake.assign(self.rows, self.cleaned_data["assignee"], by=self.user)


@button_on(Investigation)
class SetSeverity(Action[Investigation]):
    slug = "severity"
    label = _("Set the severity")
    done = _("The severity was set.")
    permission = _PERMISSION
    scope = "selection"
    tone = "minor"
    overwrites = True

    severity = forms.TypedChoiceField(label=_("Severity"), choices=Severity, coerce=int, widget=forms.RadioSelect)

    def prepare(self) -> None:
        self.initial["severity"] = self.row.severity

    def perform(self) -> None:
        for investigation in self.rows:
            intake.set_severity(investigation, Severity(self.cleaned_data["severity"]), by=self.user)


@button_on(Investigation)
class RequestFacts(WithReason[Investigation]):
    slug = "facts"
    label = _("Ask for facts")
    explanation = _("There is too little evidence to decide. The investigation stays open.")
    done = _("The request now shows on the investigation.")
    permission = _PERMISSION
    states = [Investigation.State.OPEN]
    service = intake.request_facts

    reason = ReasonField(label=_("What is missing"))


@button_on(Run)
class Flag(Action[Run]):
    slug = "flag"
    label = _("Flag for review")
    explanation = _("Opens an investigation on a run that no check caught.")
    done = _("An investigation was opened.")
    permission = _PERMISSION

    reason = ReasonField()

    @classmethod
    def offered(cls, row: Run) -> bool:
        return row.origin == Run.Origin.RECORDED and not row.fault_injected and not hasattr(row, "investigation")

    def perform(self) -> Investigation:
        return flag_run(self.row, by=self.user, reason=self.cleaned_data["reason"])


@panels_on(Run)
def investigation_of(run: Run, user: User) -> Iterable[Panel]:
    for each in visible_investigations(user).filter(run=run):
        yield Facts(gettext("Investigation"), {gettext("Investigation"): each, gettext("State"): queue.badges(each)})


@panels_on(Case)
def investigations_of(case: Case, user: User) -> Iterable[Panel]:
    found = visible_investigations(user).filter(run__in=case.runs.all()).order_by("pk")[:50]
    rows = [{gettext("Investigation"): each, gettext("State"): Badge(each.state)} for each in found]
    yield Table(gettext("Investigations"), rows, aside=True)
