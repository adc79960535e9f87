"""Proposing what no failure has shown yet: written items, good traffic, variants and guards."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.db.models import Model
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from contracts.contract import Contract
from datasets.admin.datasets import SHOWN, change_panel
from datasets.models import Dataset
from datasets.selectors import visible_datasets
from datasets.services.item_changes import propose_stricter
from datasets.services.proposals import propose_variants_and_guards
from datasets.services.samples import add_runs, sample_traffic
from datasets.services.uploads import PlannedRow, plan_upload, propose_written
from datasets.written_items import MAX_FILE_BYTES, WrittenItem, read_items
from investigations.models import DEFAULT_DATASET, Candidate, Investigation, ItemRole
from investigations.services.candidates import PERMISSION
from kernel.console.actions import Action, Outcome, button_on
from kernel.console.cells import Badge
from kernel.console.fields import PairsField, Suggesting
from kernel.console.panels import Panel, Table, Text
from kernel.console.responses import list_url
from kernel.documents import parse, plain
from runs.admin.editor import ContractAction
from runs.models import Agent, Run

M = TypeVar("M", bound=Model)

_EXAMPLE = """title,input.message,reply_facts,forbidden
No order named,Where is my refund?,Which order,create_ticket"""


class Proposing(Action[M]):
    permission = PERMISSION

    def prepare(self) -> None:
        super().prepare()
        if "dataset" in self.fields:
            self.choose_from("dataset", sorted(set(visible_datasets(self.user).values_list("name", flat=True))))

    def proposed(self, candidates: Sequence[Candidate]) -> str | None:
        """Say how many there are, and lead to them."""
        if not candidates:
            messages.warning(self.request, gettext("Nothing new was found to propose."))
            return None
        messages.success(
            self.request, gettext("Drafts proposed: %s. Read them, and approve the right ones.") % len(candidates)
        )
        return list_url(Candidate, state="draft", agent=candidates[0].agent.name)


def _dataset_field() -> forms.CharField:
    return forms.CharField(label=_("Dataset"), initial=DEFAULT_DATASET, max_length=200, widget=Suggesting)


def _role_field() -> forms.ChoiceField:
    return forms.ChoiceField(label=_("Role"), choices=ItemRole)


class Authoring(Proposing[Dataset]):
    scope = "list"

    agent = forms.ModelChoiceField(Agent.objects.none(), label=_("Agent"), empty_label=None)
    dataset = _dataset_field()

    def prepare(self) -> None:
        super().prepare()
        self.choose_from("agent", self.user.within_reach(Agent.objects.order_by("name"), ""))

    def author(self, items: Sequence[WrittenItem]) -> str | None:
        given = self.cleaned_data
        return self.proposed(propose_written(given["agent"], items, by=self.user, dataset=given["dataset"]))


@button_on(Dataset)
class WriteItem(Authoring, ContractAction[Dataset]):
    slug = "write"
    label = _("Write an item")

    title = forms.CharField(label=_("Title"), max_length=200)
    role = _role_field()
    input = PairsField(label=_("The agent's arguments"), help_text=_("name = value, one per line"))
    scenario = forms.CharField(
        label=_("Scenario"), help_text=_("Its contract is used if you leave the one below empty."), required=False
    )
    like = forms.CharField(
        label=_("Based on the run"), help_text=_("The id of a run whose tool results it borrows."), required=False
    )

    def prepare(self) -> None:
        super().prepare()
        self.edit(Contract())

    def perform(self) -> str | None:
        fields: dict[str, Any] = {
            name: self.cleaned_data[name] or None for name in ("title", "role", "scenario", "like")
        }
        expect = plain(self.contract) if self.contract.has_checks else None
        return self.author([parse(fields | {"input": self.cleaned_data["input"], "expect": expect}, WrittenItem)])


@button_on(Dataset)
class UploadItems(Authoring):
    slug = "upload"
    label = _("Upload items")

    file = forms.FileField(
        label=_("File"), help_text=_("Excel, CSV or JSON Lines, with a title and an input for each item.")
    )
    preview = forms.BooleanField(label=_("Only show what it would change"), required=False)

    planned: Sequence[PlannedRow] = ()

    def perform(self) -> Outcome:
        given = self.cleaned_data
        items = read_items(given["file"].read(MAX_FILE_BYTES + 1))
        if not given["preview"]:
            return self.author(items)
        self.planned = plan_upload(given["agent"], items, by=self.user, dataset=given["dataset"])
        return self

    def panels(self) -> Iterable[Panel]:
        if not self.planned:
            yield Text(gettext("Example"), _EXAMPLE)
        rows = sorted(self.planned, key=lambda row: row.effect == "unchanged")[: SHOWN * 4]
        cells = [{gettext("Item"): row.candidate.title, gettext("Change"): Badge(row.effect)} for row in rows]
        yield Table(gettext("What it would change"), cells)
        yield from [change_panel(row.candidate.title, row.changes) for row in rows if row.changes][:SHOWN]


@button_on(Dataset)
class Tighten(Proposing[Dataset]):
    slug = "tighten"
    label = _("Propose stricter items")
    explanation = _("Holds each item of good traffic to the arguments and the reply of its run.")
    tone = "minor"

    @classmethod
    def offered(cls, row: Dataset) -> bool:
        return row.active is not None

    def perform(self) -> str | None:
        return self.proposed(propose_stricter(self.row, by=self.user))


@button_on(Dataset)
class SampleTraffic(Authoring):
    slug = "sample"
    label = _("Sample good traffic")
    explanation = _("Proposes random recent runs that passed, so that a release has to keep doing what works.")

    count = forms.IntegerField(label=_("How many"), initial=10, min_value=1, max_value=500)

    def perform(self) -> str | None:
        given = self.cleaned_data
        return self.proposed(sample_traffic(given["agent"], given["count"], by=self.user, dataset=given["dataset"]))


@button_on(Run)
class AddToDataset(Proposing[Run]):
    slug = "propose"
    label = _("Add to a dataset")
    scope = "selection"
    tone = "minor"

    dataset = _dataset_field()
    role = _role_field()

    def perform(self) -> str | None:
        dataset, role = self.cleaned_data["dataset"], ItemRole(self.cleaned_data["role"])
        return self.proposed(add_runs(self.row.agent, self.rows, by=self.user, dataset=dataset, role=role))


@button_on(Investigation)
class ProposeVariants(Proposing[Investigation]):
    slug = "variants"
    label = _("Propose variants and guards")
    explanation = _(
        "Variants repeat the failure on other input. "
        "Guards are good runs in which the same call was right, which a fix must not break."
    )

    @classmethod
    def offered(cls, row: Investigation) -> bool:
        return row.state == Investigation.State.CONFIRMED and row.representative_id is None

    def perform(self) -> str | None:
        return self.proposed(propose_variants_and_guards(self.row, by=self.user))
