"""The review form: a drafted contract, what it makes of the bad run, and the verdict."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Model
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from contracts.activity import Activity, text_of
from contracts.contract import Contract
from contracts.run import replay_obstacles
from investigations.diagnosis.selectors import review_draft
from investigations.drafts import (
    TurnChoice,
    amend,
    chosen_turn,
    content_of,
    draft_contract,
    scenario_version_for,
    standing_candidate,
    standing_spec,
    try_contract,
)
from investigations.models import DEFAULT_DATASET, Investigation, Review
from investigations.services import groups
from investigations.services.reviews import PERMISSION, Decision, correct_review, judge_standings, reopen, review
from kernel.console.actions import WithReason, button_on
from kernel.console.fields import PairsField, ReasonField, write_pairs
from kernel.console.lists import as_number
from kernel.console.responses import pages_of
from kernel.documents import Json, parse, plain
from replay.items.spec import CustomerFact, FactSheet
from replay.items.turns import turns, unseen_identifiers
from runs.admin.checks import sorted_checks
from runs.admin.editor import ContractAction
from runs.selectors import tool_effects


class Decide(ContractAction[Investigation]):
    """A review's form, which is shown within the investigation's page."""

    permission = PERMISSION

    verdict = forms.ChoiceField(choices=Review.Verdict)
    reason = forms.CharField(label=_("Reason"), required=False, max_length=10_000)
    divergence_step = forms.IntegerField(label=_("First wrong step, if not the one shown"), min_value=0, required=False)
    title = forms.CharField(label=_("Title of the item"), required=False, max_length=200)
    dataset = forms.CharField(label=_("Dataset"), initial=DEFAULT_DATASET, required=False, max_length=200)
    critical = forms.BooleanField(label=_("Critical: it must pass every trial"), required=False)
    whole_group = forms.BooleanField(required=False)
    members = forms.CharField(widget=forms.HiddenInput, required=False)
    turn = forms.CharField(widget=forms.HiddenInput, required=False)
    customer_facts = PairsField(
        label=_("What a simulated customer knows"),
        help_text=_("One per line: keywords in the agent's question = the customer's answer"),
    )

    def prepare(self) -> None:
        asked = self.data.get("turn") or self.request.GET.get("turn", "")
        self.frozen_turn = chosen_turn(self.row, "all" if asked == "all" else as_number(asked))
        self.choice: TurnChoice = "all" if self.frozen_turn is None else self.frozen_turn
        self.initial["turn"] = self.choice
        self.alike = self._alike()
        self.initial["members"] = " ".join(map(str, self.alike))
        document = self.row.run.document
        self.turns = turns(document) if document else []
        contract = draft_contract(self.row, self.choice) if document else Contract()
        made = Activity(document, tool_effects(self.row.agent.name)).calls if document else []
        self.edit(
            contract,
            [call for call in made if self.frozen_turn is None or call.position in self.turns[self.frozen_turn]],
        )

    def version(self) -> str:
        """The draft also goes stale when its scenario changes."""
        truth = scenario_version_for(self.row.run)
        return f"{self.row.version}/{truth.pk if truth else 0}"

    def subjects(self) -> Sequence[Model]:
        return [self.row, *filter(None, [scenario_version_for(self.row.run)])]

    def needs_contract(self) -> bool:
        return bool(self.cleaned_data["verdict"] != Review.Verdict.FALSE_POSITIVE)

    def decision(self) -> Decision:
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        given["seen"] = self.row.version  # the service refuses if it changes from here on
        customer = self._fact_sheet(given.pop("customer_facts"))
        contract = self.contract_changes if self.needs_contract() else {}
        return parse(
            given | {"turn": self.choice, "members": self.alike, "customer": plain(customer), "contract": contract},
            Decision,
        )

    def _fact_sheet(self, known: dict[str, Json]) -> FactSheet | None:
        sheet = spec.customer if (spec := standing_spec(self.row)) and self.frozen_turn is None else None
        if sheet and not (self.turns[1:] and "customer_facts" in self.changed_data):
            return sheet
        if not (known and self.turns):
            return None
        opening = content_of(self.row.run).steps[self.turns[0].start].output
        facts = (CustomerFact(text_of(says), tuple(map(str.strip, when.split(",")))) for when, says in known.items())
        return replace(
            sheet or FactSheet(text_of(opening)),
            facts=(*facts, *(fact for fact in (sheet.facts if sheet else ()) if not fact.when)),
        )

    def _alike(self) -> list[int]:
        """Those of the queue's line: as the form first showed them, or as the queue's filters leave them."""
        if "members" in self.data:
            return [number for text in self.data["members"].split() if (number := as_number(text))]
        listed = pages_of(Investigation).narrowed(self.request, besides="state")
        alike = groups.open_alike(self.row, self.user) & listed
        return list(alike.order_by("pk").values_list("pk", flat=True))

    @property
    def obstacles(self) -> tuple[str, ...]:
        return replay_obstacles(self.row.run.document)

    @property
    def unseen(self) -> list[str]:
        """Identifiers that a required call needs, and that a replay of this turn would have to find for itself."""
        if self.frozen_turn not in range(len(self.turns)) or self.editor.is_bound:
            return []
        run, turn = content_of(self.row.run), self.frozen_turn or 0
        needed = (value for action in self.contract.actions or () for value in unseen_identifiers(run, action, turn))
        return list(dict.fromkeys(needed))

    @property
    def preview(self) -> dict[str, Any]:
        """What the contract, as it stands in the form, makes of the run."""
        if self.row.run.document is None or (self.editor.is_bound and not self.editor.is_valid()):
            lines = [self.editor.errors, *self.editor.calls.errors]
            return {"errors": [str(error) for line in lines for errors in line.values() for error in errors]}
        if not self.contract.has_checks:
            return {"errors": [gettext("This contract checks nothing. Require or forbid a call, or state an outcome.")]}
        contract = amend(self.contract, self.contract_changes)
        findings = try_contract(self.row.run, contract, self.frozen_turn, locate=False)
        return {"verdict": "fail" if findings.failed else findings.verdict, "checks": sorted_checks(findings.failed)}

    def announce(self) -> None:
        if self.row.state == Investigation.State.DISMISSED:
            messages.success(self.request, gettext("Dismissed as a false positive."))
        else:
            messages.success(self.request, gettext("Confirmed. Its candidate waits for the next dataset version."))
        if grouped := self.row.members.count():
            messages.success(self.request, gettext("Decided with it, as one group: %s.") % grouped)
        for each in judge_standings(self.row):
            counts = gettext("The judge %s counts for this item.")
            verdict = (
                counts if each.counts else gettext("The judge %s does not count for this item, which cannot pass.")
            )
            level = messages.SUCCESS if each.counts else messages.WARNING
            messages.add_message(self.request, level, f"{verdict % each.judge} {each.reason}")


@button_on(Investigation)
class FirstReview(Decide):
    slug = "review"
    label = _("Review")
    states = [Investigation.State.OPEN]
    has_button = False

    def prepare(self) -> None:
        super().prepare()
        if "from_diagnosis" in self.request.GET and (draft := review_draft(self.row)):
            self.initial.update(draft._asdict())

    def perform(self) -> None:
        review(self.row, self.decision(), by=self.user)
        self.announce()


@button_on(Investigation)
class Correct(Decide):
    slug = "correct"
    label = _("Correct the review")
    tone = "minor"

    @classmethod
    def offered(cls, row: Investigation) -> bool:
        return row.review_id is not None

    def prepare(self) -> None:
        super().prepare()
        if standing := standing_candidate(self.row):
            self.initial.update(title=standing.title, dataset=standing.dataset, critical=standing.critical)
        if (spec := standing_spec(self.row)) and spec.customer:
            cued = {", ".join(fact.when): fact.says for fact in spec.customer.facts if fact.when}
            self.initial["customer_facts"] = write_pairs(cued)
        if self.row.own_review and not self.row.own_review.is_stale:
            self.initial["divergence_step"] = self.row.own_review.divergence_step

    def perform(self) -> None:
        correct_review(self.row, self.decision(), by=self.user)
        self.announce()


@button_on(Investigation)
class Preview(FirstReview):
    """Saves nothing. The page asks for it whenever the contract changes."""

    slug = "preview"

    def is_valid(self) -> bool:
        return self.is_bound

    def attempt(self) -> HttpResponse:
        return render(self.request, "investigations/preview.html", {"preview": self.preview})


@button_on(Investigation)
class Reopen(WithReason[Investigation]):
    slug = "reopen"
    label = _("Reopen")
    explanation = _("It goes back to the queue, with those that were grouped under it.")
    done = _("The investigation is open again.")
    permission = PERMISSION
    states = [Investigation.State.DISMISSED]
    service = reopen

    reason = ReasonField()
