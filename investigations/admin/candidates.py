"""Candidates: what is on its way into a dataset."""

from collections.abc import Iterable

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from investigations.admin.titles import name_of, named_by, titled
from investigations.models import Candidate, ItemRole, Origin, Traits
from investigations.selectors import visible_candidates, visible_investigations
from investigations.services.candidates import PERMISSION, approve_candidates, withdraw_candidates
from kernel.console.actions import WithReason, button_on
from kernel.console.cells import Badge, Code, Hash, Noted, excerpt
from kernel.console.fields import ReasonField
from kernel.console.lists import Filter, one_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Notice, Panel, Row, Table, Text
from kernel.console.responses import user_of
from kernel.models import User
from runs.admin.contracts import contract_facts, scenario_link

_RECORDINGS_SHOWN = 100


@admin.register(Candidate)
class CandidatePages(Pages[Candidate]):
    title = gettext_lazy("Candidates")
    empty = gettext_lazy(
        "Confirming a failure makes a candidate. Written items and good traffic are added under Datasets."
    )
    menu = Menu(Section.PROTECT, 30, tab=1)
    search_hint = gettext_lazy("Words of a line")
    related = ["agent", "frozen"]
    name_of = staticmethod(name_of)
    matching = staticmethod(named_by)
    visible = staticmethod(visible_candidates)

    def filters(self, user: User) -> Iterable[Filter]:
        yield one_of("state", _("State"), Candidate.State.values)
        yield one_of("role", _("Role"), ItemRole.values)
        yield one_of("origin", _("Origin"), Origin.values)

    def cells(self, row: Candidate) -> Row:
        return {
            _("Candidate"): titled(row),
            _("State"): Badge(row.state),
            _("Role"): trait_badges(row),
            _("Origin"): Badge(row.origin),
            _("Dataset"): Noted(row.dataset, row.agent.name),
            _("Created"): row.created_at,
        }

    def panels(self, request: HttpRequest, row: Candidate) -> Iterable[Panel]:
        yield from content_panels(row)
        people = {
            _("Dataset"): row.dataset,
            _("Proposed by"): str(row.created_by),
            _("Approved by"): str(row.approved_by or ""),
        }
        yield Facts(_("Candidate"), {**trait_facts(row, user_of(request)), **people})


def trait_badges(item: Traits) -> list[Badge]:
    traits = {"critical": item.critical, "capability": item.capability, "quarantined": item.quarantined}
    return [Badge(item.role), *(Badge(trait) for trait, holds in traits.items() if holds)]


def trait_facts(item: Traits, user: User) -> Row:
    return {
        _("Role"): trait_badges(item),
        _("Origin"): Badge(item.origin),
        _("Tags"): item.tags,
        _("Quarantined until"): Noted(item.quarantined_until, item.quarantine_owner) if item.quarantined else None,
        _("Investigation"): visible_investigations(user).filter(pk=item.investigation_id or 0).first(),
        _("Scenario"): item.scenario_version and scenario_link(item.scenario_version),
        _("Content hash"): Hash(item.frozen.digest),
    }


def content_panels(item: Traits) -> Iterable[Panel]:
    spec = item.frozen.spec
    if spec is None:
        yield Notice(_("Erased."), note=_("Its content is gone, so it can no longer be replayed."))
        return
    if spec.contract:
        yield Facts(_("Contract"), contract_facts(spec.contract), aside=False)
    yield Text(_("Input"), excerpt(spec.customer or spec.input, indent=2))
    recordings = [
        {_("Tool"): Code(each.tool), _("Arguments"): Code(each.arguments), _("Result"): Code(each.error or each.output)}
        for each in spec.recordings[:_RECORDINGS_SHOWN]
    ]
    yield Table(_("Recorded tool results"), recordings)


@button_on(Candidate)
class Approve(WithReason[Candidate]):
    slug = "approve"
    label = gettext_lazy("Approve")
    done = gettext_lazy("Approved for the next dataset version.")
    permission = PERMISSION
    states = [Candidate.State.DRAFT]
    scope = "selection"
    tone = "primary"
    service = approve_candidates


@button_on(Candidate)
class Withdraw(WithReason[Candidate]):
    slug = "withdraw"
    label = gettext_lazy("Withdraw")
    explanation = gettext_lazy("If it was published, its item is retired with the next version.")
    done = gettext_lazy("Withdrawn.")
    permission = PERMISSION
    scope = "selection"
    states = [Candidate.State.DRAFT, Candidate.State.APPROVED, Candidate.State.PROMOTED]
    tone = "danger"
    service = withdraw_candidates

    reason = ReasonField()
