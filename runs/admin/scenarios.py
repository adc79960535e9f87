"""Scenarios: business truth, edited as new versions."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from django import forms
from django.contrib import admin
from django.db.models import Model, Q
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contracts.contract import Contract, Truth
from kernel.console.actions import button_on
from kernel.console.cells import Noted, clipped
from kernel.console.fields import ReasonField, Suggesting
from kernel.console.history import diff_panel
from kernel.console.home import agents_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Panel, Row
from kernel.documents import parse, plain
from kernel.errors import Refused
from runs.admin.contracts import contract_facts
from runs.admin.editor import ContractAction
from runs.models import Scenario
from runs.selectors import current_scenario_version
from runs.services.scenarios import apply_scenarios

_DIFFS_SHOWN = 10
_WORDS = ("goal", "business_owner", "source", "eval_owner")


@admin.register(Scenario)
class ScenarioPages(Pages[Scenario]):
    title = gettext_lazy("Scenarios")
    empty = gettext_lazy("A scenario says what a run must and must not do. Write one here, or apply a YAML file.")
    empty_command = "resolveai scenario apply scenarios/*.yaml"
    menu = Menu(Section.PROTECT, 10, "rule")
    search_hint = gettext_lazy("Name")
    related = ["agent", "current"]

    def matching(self, text: str) -> Q:
        return Q(name__icontains=text)

    def cells(self, row: Scenario) -> Row:
        version = row.current
        return {
            _("Scenario"): Noted(row, version and clipped(version.truth.goal, 140)),
            _("Agent"): row.agent.name,
            _("Version"): version and version.number,
            _("Business owner"): version and version.truth.business_owner,
            _("Changed"): version and version.created_at,
        }

    def panels(self, request: HttpRequest, row: Scenario) -> Iterable[Panel]:
        versions = list(row.versions.select_related("created_by").order_by("-number")[: _DIFFS_SHOWN + 1])
        truth = versions[0].truth
        yield Facts(_("Contract"), {_("Goal"): truth.goal, **contract_facts(truth.expect)}, aside=False)
        for new, old in pairwise(versions):
            yield diff_panel(f"v{old.number} → v{new.number}", old.truth, new.truth, note=str(new.created_by))
        owners = {
            _("Agent"): row.agent,
            _("Version"): versions[0].number,
            _("Business owner"): truth.business_owner,
            _("Source"): truth.source,
            _("Evaluation owner"): truth.eval_owner,
        }
        yield Facts(_("Scenario"), owners)

    def subjects(self, row: Scenario) -> Iterable[Model]:
        return row.versions.defer("truth")


class WriteScenario(ContractAction[Scenario]):
    permission = "runs.apply_scenario"
    done = gettext_lazy("The scenario was saved. It judges runs from now on.")
    tone = "primary"
    overwrites = True

    goal = forms.CharField(label=gettext_lazy("Goal"), required=False, widget=forms.Textarea({"rows": 2}))
    business_owner = forms.CharField(label=gettext_lazy("Business owner"), required=False, max_length=200)
    source = forms.CharField(label=gettext_lazy("Source"), required=False)
    eval_owner = forms.CharField(label=gettext_lazy("Evaluation owner"), required=False, max_length=200)
    reason = ReasonField(required=False)

    def apply(self, agent: str, name: str) -> Scenario:
        words = {field: self.cleaned_data[field].replace("\r\n", "\n") for field in _WORDS}
        truth = parse({"agent": agent, "name": name, "expect": plain(self.contract), **words}, Truth)
        [applied] = apply_scenarios([truth], by=self.user, reason=self.cleaned_data["reason"])
        if not applied.changed:
            raise Refused("nothing_changed", _("This is the same as the current version."))
        return applied.version.scenario


@button_on(Scenario)
class EditScenario(WriteScenario):
    slug = "edit"
    label = gettext_lazy("Write a new version")

    def prepare(self) -> None:
        truth = self.row.versions.latest("number").truth
        self.initial.update({field: getattr(truth, field) for field in _WORDS})
        self.edit(truth.expect)

    def subjects(self) -> Sequence[Model]:
        return list(self.row.versions.defer("truth"))

    def perform(self) -> Scenario:
        return self.apply(self.row.agent.name, self.row.name)


@button_on(Scenario)
class AddScenario(WriteScenario):
    slug = "add"
    label = gettext_lazy("Add a scenario")
    scope = "list"
    field_order = ["agent", "name"]

    agent = forms.CharField(label=gettext_lazy("Agent"), max_length=200, widget=Suggesting)
    name = forms.CharField(label=gettext_lazy("Name"), max_length=200)

    def prepare(self) -> None:
        self.choose_from("agent", list(agents_of(self.user)))
        self.edit(Contract())

    def perform(self) -> Scenario:
        agent, name = self.cleaned_data["agent"], self.cleaned_data["name"]
        self.user.require(self.permission, agent=agent)
        if current_scenario_version(agent, name):
            raise Refused("scenario_exists", _("This agent has a scenario of that name. Edit it, or choose another."))
        return self.apply(agent, name)
