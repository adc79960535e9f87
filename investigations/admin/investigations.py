"""The queue and an investigation's page, which shows the one projection."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from investigations.admin import columns, queue
from investigations.admin.reviews import Decide, FirstReview
from investigations.evidence.projection import evidence_package
from investigations.models import Investigation
from investigations.selectors import visible_investigations
from kernel.console.actions import Action
from kernel.console.cells import Badge
from kernel.console.history import timeline_panel
from kernel.console.lists import Filter, lines_of, page_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Row, arranged
from kernel.console.responses import list_url, page, row_url, user_of
from kernel.documents import dumps
from kernel.models import User
from runs.admin.conversation import Story, conversation
from runs.admin.runs import related_runs


@admin.register(Investigation)
class InvestigationPages(Pages[Investigation]):
    title = gettext_lazy("Queue")
    empty = gettext_lazy("The queue is clear. A run that fails, falls back or breaks its time limit will appear here.")
    menu = Menu(Section.REVIEW, 10, "inbox")
    search_hint = gettext_lazy("Words of a line, or a run id")
    related = ["agent", "assignee", "run__scenario_version__scenario"]
    list_template = "investigations/queue.html"
    visible = staticmethod(visible_investigations)

    def filters(self, user: User) -> Iterable[Filter]:
        return queue.filters(user)

    def matching(self, text: str) -> Q:
        return queue.matching(text)

    def cells(self, row: Investigation) -> Row:
        return queue.cells(row)

    def list_context(self, request: HttpRequest, rows: QuerySet[Investigation]) -> dict[str, Any]:
        query = self.list_query(request)
        if request.GET.get("view") == "each":
            found = page_of(rows.values_list("pk", flat=True), request.GET, self.load)
            return {"page": found, "lines": lines_of({row.pk: queue.cells(row, query=query) for row in found.rows})}
        found = page_of(queue.groups_of(rows), request.GET)
        groups = [queue.Group(*line) for line in found.rows]
        firsts = self.load([group.first for group in groups])
        lines = lines_of(
            {first.pk: queue.cells(first, group, query) for first, group in zip(firsts, groups, strict=True)}
        )
        return {"page": found, "lines": lines, "bulk": [], "total": rows.count()}

    def list_query(self, request: HttpRequest) -> str:
        names = {"q", "view", *(each.name for each in self.all_filters(user_of(request)))}
        query = urlencode({name: value for name, value in request.GET.items() if name in names})
        return query and f"?{query}"

    def name_of(self, row: Investigation) -> str:
        return f"#{row.pk} {queue.title(row)}"

    def heading(self, row: Investigation) -> str:
        return queue.title(row)

    def badges(self, row: Investigation) -> Iterable[Badge]:
        return [*queue.badges(row), Badge(queue.word(row.severity))]

    def row_views(self) -> dict[str, Callable[[HttpRequest, Investigation], HttpResponseBase]]:
        return super().row_views() | {"next": self.next_page, "evidence": _evidence}

    def row_page(self, request: HttpRequest, row: Investigation) -> HttpResponse:
        deciding = row.state == Investigation.State.OPEN and user_of(request).has_perm(Decide.permission)
        return self._investigation_page(request, row, FirstReview(request, [row]) if deciding else None, 200)

    def form_page(self, request: HttpRequest, form: Action[Investigation], status: int) -> HttpResponse:
        if isinstance(form, Decide):
            return self._investigation_page(request, form.row, form, status)
        return super().form_page(request, form, status)

    def next_page(self, request: HttpRequest, row: Investigation) -> HttpResponse:
        if following := queue.next_after(row, self.narrowed(request, besides="state")):
            return redirect(row_url(Investigation, following) + self.list_query(request))
        messages.success(request, _("That was the last line of the queue."))
        return redirect(list_url(Investigation) + self.list_query(request))

    def _investigation_page(
        self, request: HttpRequest, row: Investigation, form: Decide | None, status: int
    ) -> HttpResponse:
        user, evidence = user_of(request), evidence_package(row)
        execution = evidence.execution_evidence
        story, divergence = (
            Story(execution.input, execution.steps, execution.outcome, execution.error),
            execution.first_divergence,
        )
        panels = [
            *columns.notices(evidence),
            *(
                [conversation(request, row.run, story, evidence.business_truth.checks, divergence)]
                if row.run.document
                else []
            ),
            *columns.findings(evidence),
            *self.contributed(row, user),
            *related_runs(row.run, user, around=divergence.step if divergence else None),
            timeline_panel(evidence.timeline),
        ]
        context = self.frame(request, row) | arranged(panels) | columns.context(evidence, row, user)
        context["list_query"] = self.list_query(request)
        return page(
            request, "investigations/investigation.html", self.heading(row), status=status, form=form, **context
        )


def _evidence(request: HttpRequest, investigation: Investigation) -> HttpResponse:
    return HttpResponse(dumps(evidence_package(investigation)), content_type="application/json")
