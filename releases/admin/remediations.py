"""Remediations: claims that a revision fixes a confirmed failure."""

from collections.abc import Iterable, Sequence

from django import forms
from django.contrib import admin
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from investigations.models import Candidate, Investigation, Origin
from kernel.console.actions import Action, button_on
from kernel.console.cells import Badge, Noted, abbreviated, clipped
from kernel.console.fields import ReasonField
from kernel.console.lists import Filter, one_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages, filters_on, panels_on
from kernel.console.panels import Facts, Panel, Row, Table
from kernel.console.responses import user_of
from kernel.models import User
from releases.admin.releases import errors_panel
from releases.admin.verdicts import comparison_facts, comparison_panels
from releases.models import ReleaseCandidate, Remediation
from releases.selectors import visible_remediations
from releases.services.remediations import MAX_TRIALS, PERMISSION, propose_remediation, verify_remediation
from replay.admin.revisions import RevisionField, revision_named, revision_names

State = Remediation.State


@admin.register(Remediation)
class RemediationPages(Pages[Remediation]):
    title = gettext_lazy("Remediations")
    empty = gettext_lazy("An engineer proposes a fix from the page of a confirmed investigation.")
    menu = Menu(Section.SHIP, 20, tab=1)
    related = ["agent", "revision", "created_by"]
    visible = staticmethod(visible_remediations)

    def filters(self, user: User) -> Iterable[Filter]:
        yield one_of("state", _("State"), State.values)
        carried = Q(pk__in=Remediation.objects.exclude(carriers=None))
        yield Filter("gated", _("Gated"), {"yes": (_("Yes"), carried), "no": (_("No"), ~carried)})

    def name_of(self, row: Remediation) -> str:
        return _("%(revision)s for #%(number)s") % {
            "revision": abbreviated(row.revision),
            "number": row.investigation_id,
        }

    def cells(self, row: Remediation) -> Row:
        return {
            _("Remediation"): Noted(row, clipped(row.summary, 140)),
            _("State"): Badge(row.state),
            _("Agent"): row.agent.name,
            _("Created"): Noted(row.created_at, str(row.created_by)),
        }

    def panels(self, request: HttpRequest, row: Remediation) -> Iterable[Panel]:
        claim = {
            _("Investigation"): row.investigation,
            _("Revision"): str(row.revision),
            _("What it changes"): row.summary,
        }
        yield Facts(_("Remediation"), claim, aside=False)
        yield errors_panel(row.comparison)
        yield from comparison_panels(row.comparison, user_of(request))
        if row.comparison:
            yield Facts(_("Verification"), comparison_facts(row.comparison))

    def is_live(self, row: Remediation) -> bool:
        return bool(row.state == State.VERIFYING)


@filters_on(Investigation)
def by_fix(user: User) -> Iterable[Filter]:
    """A failure can be fixed once its item is published. Those that were grouped under it are fixed with it."""
    published = Candidate.objects.filter(state=Candidate.State.PROMOTED, origin=Origin.FAILURE)
    fixable = Q(state=Investigation.State.CONFIRMED, representative=None, pk__in=published.values("investigation"))
    begun = Q(pk__in=Remediation.objects.filter(state__in=[State.PROPOSED, State.VERIFYING]).values("investigation"))
    yield Filter("fix", _("Fix"), {"needed": (_("Needed"), fixable & ~begun)})


@panels_on(Investigation)
def of_investigation(investigation: Investigation, user: User) -> Iterable[Panel]:
    return [_table(visible_remediations(user).filter(investigation=investigation))]


@panels_on(ReleaseCandidate)
def of_release(release: ReleaseCandidate, user: User) -> Iterable[Panel]:
    return [_table(visible_remediations(user).filter(carriers=release))]


def _table(remediations: QuerySet[Remediation]) -> Table:
    newest = remediations.select_related("revision").order_by("-pk")[:20]
    rows = [
        {_("Remediation"): Noted(each, clipped(each.summary, 140)), _("State"): Badge(each.state)} for each in newest
    ]
    return Table(_("Remediations"), rows)


@button_on(Investigation)
class Propose(Action[Investigation]):
    slug = "remediate"
    label = gettext_lazy("Propose a remediation")
    done = gettext_lazy("The remediation was proposed. Verify it next.")
    permission = PERMISSION
    tone = "primary"

    revision = RevisionField()
    summary = ReasonField(label=gettext_lazy("What it changes"))
    trials = forms.IntegerField(
        label=gettext_lazy("Trials per revision"),
        help_text=gettext_lazy("Leave it empty for the policy's number. A rare failure needs more."),
        min_value=1,
        max_value=MAX_TRIALS,
        required=False,
    )

    @classmethod
    def offered(cls, row: Investigation) -> bool:
        return row.state == Investigation.State.CONFIRMED and row.representative_id is None

    def subjects(self) -> Sequence[Model]:
        """A new remediation supersedes the standing one."""
        return [self.row, *self.row.remediations.all()]

    def prepare(self) -> None:
        self.choose_from("revision", revision_names([self.row.agent]))

    def perform(self) -> Remediation:
        given = self.cleaned_data
        revision = revision_named(given["revision"], self.row.agent, self.user)
        return propose_remediation(self.row, revision, by=self.user, summary=given["summary"], trials=given["trials"])


@button_on(Remediation)
class Verify(Action[Remediation]):
    slug = "verify"
    label = gettext_lazy("Verify")
    explanation = gettext_lazy(
        "Replays the investigation's items afresh, on the baseline and on this revision. A pass resolves it."
    )
    done = gettext_lazy("The verification has started.")
    permission = PERMISSION
    tone = "primary"

    @classmethod
    def offered(cls, row: Remediation) -> bool:
        idle = row.state not in (State.VERIFYING, State.SUPERSEDED)
        return idle and row.investigation.state == Investigation.State.CONFIRMED

    def perform(self) -> None:
        verify_remediation(self.row, by=self.user)
