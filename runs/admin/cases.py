"""A case: all of a customer's turns, as one conversation."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.contrib import admin
from django.db.models import Count, Min, QuerySet, Sum
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contracts.prices import dollars
from contracts.run import Step
from contracts.turns import repeats, told
from kernel.console.cells import Link, Noted
from kernel.console.lists import number_in
from kernel.console.pages import Pages
from kernel.console.panels import Custom, Facts, Panel, Row
from kernel.console.responses import list_url, user_of
from kernel.models import User
from runs.admin.conversation import WINDOW, ShownStep
from runs.models import Case, Run
from runs.search.index import catch_up
from runs.selectors import current, visible_cases, visible_runs

_TURNS_SHOWN = 20


class Turn(NamedTuple):
    run: Run
    steps: Sequence[ShownStep]
    left_out: int


@admin.register(Case)
class CasePages(Pages[Case]):
    title = gettext_lazy("Cases")
    empty = gettext_lazy("Runs that name the same case are one conversation.")
    related = ["agent"]

    def visible(self, user: User) -> QuerySet[Case]:
        return visible_cases(user)

    def cells(self, row: Case) -> Row:
        return {_("Case"): row, _("Agent"): row.agent}

    def panels(self, request: HttpRequest, row: Case) -> Iterable[Panel]:
        catch_up()
        runs = current(visible_runs(user_of(request))).filter(case=row, origin=Run.Origin.RECORDED)
        sums = runs.aggregate(
            turns=Count("pk"),
            started=Min("started_at"),
            tokens=Sum("tokens"),
            cost=Sum("index_entry__cost"),
            priced=Count("index_entry__cost"),
        )
        start = number_in(request.GET, "turn") or 0
        in_order = runs.select_related("payload").order_by("started_at", "pk")
        shown = list(in_order[max(start - 1, 0) : start + _TURNS_SHOWN])
        values = {
            "turns": _turns(shown)[1 if start else 0 :],
            "earlier": start and {"turn": max(start - _TURNS_SHOWN, 0)},
            "later": start + _TURNS_SHOWN < sums["turns"] and {"turn": start + _TURNS_SHOWN},
        }
        yield Custom(_("Conversation"), values, template="runs/case.html")
        customers = dict.fromkeys(run.document.customer for run in shown if run.document and run.document.customer)
        priced = sums["priced"] < sums["turns"] and _("Of %s runs") % sums["priced"]
        facts = {
            _("Customer"): [Link(each, list_url(Run, customer=each)) for each in customers],
            _("Agent"): row.agent,
            _("Runs"): Link(sums["turns"], list_url(Run, agent=row.agent.name, case=row.key)),
            _("Started"): sums["started"],
            _("Tokens used"): sums["tokens"] or None,
            _("Cost"): Noted(dollars(sums["cost"]), priced) if sums["priced"] else None,
        }
        yield Facts(_("Case"), facts)


def _turns(runs: Sequence[Run]) -> list[Turn]:
    """A run that repeats the conversation so far shows only what it adds."""
    turns = []
    before: list[Step] = []
    for run in runs:
        steps = told(run.document) if run.document else []
        new = steps[len(before) :] if repeats(steps, before) else steps
        turns.append(Turn(run, [ShownStep(0, step) for step in new[:WINDOW]], max(len(new) - WINDOW, 0)))
        before = steps
    return turns
