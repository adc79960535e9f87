"""Putting a revision to the gate, and a release candidate's exits."""

from collections.abc import Iterable
from typing import get_args
from urllib.parse import urlencode

from django import forms
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_fsm import can_proceed

from datasets.models import Dataset
from datasets.selectors import active_version, visible_datasets
from kernel.console.actions import Action, Button, WithReason, button_on, links_on
from kernel.console.fields import ReasonField
from kernel.console.responses import list_url
from kernel.console.vocabulary import label_of
from kernel.models import User
from releases.bindings import staleness
from releases.gate.policy import Aspect
from releases.models import ReleaseCandidate, Remediation
from releases.selectors import deciding_dataset
from releases.services.comparisons import sides_for
from releases.services.exits import reject_release
from releases.services.releases import PERMISSION, create_release, evaluate_release, update_release
from replay.admin.revisions import RevisionField, revision_named, revision_names

State = ReleaseCandidate.State
_STARTED = _("The gate is running.")


class DatasetField(forms.ModelChoiceField[Dataset]):
    def label_from_instance(self, dataset: Dataset) -> str:
        return f"{dataset.agent} · {dataset}"


@button_on(ReleaseCandidate)
class Gate(Action[ReleaseCandidate]):
    slug = "gate"
    label = _("Gate a revision")
    explanation = _(
        "Replays the dataset on this revision and on the baseline. "
        "Any remediation proposed for the revision is verified too."
    )
    done = _STARTED
    permission = PERMISSION
    scope = "list"
    tone = "primary"

    dataset = DatasetField(
        Dataset.objects.none(), label=_("Dataset"), help_text=_("Only published ones are listed."), empty_label=None
    )
    revision = RevisionField()
    branch = forms.CharField(
        label=_("Branch"),
        help_text=_("This supersedes the branch's open release. With none, it supersedes only your own."),
        required=False,
        max_length=200,
    )
    changes = forms.MultipleChoiceField(
        label=_("Intended differences from the baseline"),
        choices=lambda: [(aspect, label_of(aspect)) for aspect in get_args(Aspect)],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    rollback_plan = ReasonField(
        label=_("Rollback plan"), help_text=_("Empty means back to the baseline."), required=False
    )
    tested = ReasonField(
        label=_("How changed tools were tested"),
        help_text=_("Needed only for a change to a tool that no trial can run. The evidence leads with it."),
        required=False,
    )

    def prepare(self) -> None:
        published = visible_datasets(self.user).filter(versions__state="active").select_related("agent").order_by("pk")
        self.choose_from("dataset", published)
        self.choose_from("revision", revision_names(dict.fromkeys(dataset.agent for dataset in published)))
        deciding = next((each.pk for each in published if each.name == deciding_dataset(each.agent)), None)
        self.initial.update(
            dataset=self.request.GET.get("dataset", deciding), revision=self.request.GET.get("revision")
        )

    def perform(self) -> ReleaseCandidate:
        given = self.cleaned_data
        version = active_version(given["dataset"])
        revision = revision_named(given["revision"], version.agent, self.user)
        terms = {name: given[name] for name in ("branch", "changes", "rollback_plan", "tested")}
        sides = sides_for(revision)
        with transaction.atomic():  # a refusal leaves no draft behind, and supersedes nothing
            return evaluate_release(
                create_release(revision, by=self.user, version=version, **terms), by=self.user, sides=sides
            )


@links_on(Remediation)
def gate_the_fix(remediation: Remediation, user: User) -> Iterable[Button]:
    if remediation.state == Remediation.State.VERIFIED and user.has_perm(PERMISSION):
        deciding = remediation.agent.datasets.filter(name=deciding_dataset(remediation.agent)).first()
        query = urlencode({"dataset": deciding.pk if deciding else "", "revision": remediation.revision})
        yield Button(gettext("Gate this fix"), f"{list_url(ReleaseCandidate)}do/{Gate.slug}/?{query}", "primary")


@button_on(ReleaseCandidate)
class Evaluate(Action[ReleaseCandidate]):
    slug = "evaluate"
    label = _("Evaluate")
    done = _STARTED
    permission = PERMISSION
    states = [State.DRAFT]
    tone = "primary"

    fresh = forms.BooleanField(label=_("Reuse no earlier trial"), required=False)

    def perform(self) -> None:
        evaluate_release(self.row, by=self.user, fresh=self.cleaned_data["fresh"])


@button_on(ReleaseCandidate)
class Update(Action[ReleaseCandidate]):
    slug = "update"
    label = _("Bring it up to date")
    explanation = _(
        "A new release candidate gates the same revision on today's terms. Only items without trials are run."
    )
    done = _STARTED
    permission = PERMISSION

    @classmethod
    def offered(cls, row: ReleaseCandidate) -> bool:
        if row.state in (State.READY, State.BLOCKED):
            return row.production_release == ReleaseCandidate.Production.WAITING and bool(staleness(row))
        return row.state in (State.EXPIRED, State.FAILED)

    def perform(self) -> ReleaseCandidate:
        return update_release(self.row, by=self.user)


@button_on(ReleaseCandidate)
class Reject(WithReason[ReleaseCandidate]):
    slug = "reject"
    label = _("Reject")
    done = _("The release candidate was rejected.")
    permission = "releases.manage_release"
    tone = "danger"
    service = reject_release

    reason = ReasonField()

    @classmethod
    def offered(cls, row: ReleaseCandidate) -> bool:
        return can_proceed(row.reject)
