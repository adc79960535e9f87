"""A model's list and its rows' pages. They only read: every change is an action that calls a service."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, TypeAlias, TypeVar

from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.db.models import Model, Q, QuerySet
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from django_stubs_ext import StrOrPromise

from kernel.console import history, home
from kernel.console.actions import ACTIONS, Action, Button, list_buttons, row_buttons, toolbar
from kernel.console.cells import Badge
from kernel.console.export import csv_response
from kernel.console.lists import Filter, as_number, lines_of, narrow, page_of
from kernel.console.navigation import Menu, tabs_for
from kernel.console.panels import Panel, Row, arranged
from kernel.console.responses import list_url, page, url_of, user_of
from kernel.documents import printable
from kernel.errors import Invalid
from kernel.ledger import timeline
from kernel.models import User
from kernel.rows import row_numbered, rows_numbered

M = TypeVar("M", bound=Model)
Contributor: TypeAlias = Callable[[Any, User], Iterable[Panel]]
Filters: TypeAlias = Callable[[User], Iterable[Filter]]
C = TypeVar("C", bound=Contributor)

_CONTRIBUTORS: dict[type[Model], list[Contributor]] = defaultdict(list)
_FILTERS: dict[type[Model], list[Filters]] = defaultdict(list)
_SUBPAGES: dict[tuple[type[Model], str], tuple[StrOrPromise, Contributor]] = {}


def panels_on(model: type[Model]) -> Callable[[C], C]:
    """Add panels to the page of an earlier app's model."""

    def register(contributor: C) -> C:
        _CONTRIBUTORS[model].append(contributor)
        return contributor

    return register


def filters_on(model: type[Model]) -> Callable[[Filters], Filters]:
    """Add filters to the list of an earlier app's model."""

    def register(filters: Filters) -> Filters:
        _FILTERS[model].append(filters)
        return filters

    return register


def page_on(model: type[Model], slug: str, title: StrOrPromise) -> Callable[[C], C]:
    """Add a page of panels under each row of an earlier app's model."""

    def register(contributor: C) -> C:
        _SUBPAGES[model, slug] = title, contributor
        return contributor

    return register


class Pages(ModelAdmin[M]):
    title: ClassVar[StrOrPromise]
    empty: ClassVar[StrOrPromise]
    """What to do next, when the list is empty."""
    empty_command: ClassVar[str] = ""
    menu: ClassVar[Menu | None] = None
    search_hint: ClassVar[StrOrPromise] = ""
    agent_lookup: ClassVar[str | None] = "agent"
    related: ClassVar[Sequence[str]] = ()
    """What `cells` reads through foreign keys."""
    list_template: ClassVar[str] = "console/list.html"

    def visible(self, user: User) -> QuerySet[M]:
        """Every list, page, export and action starts from here."""
        user.require(self._view_permission)
        rows = self.model._default_manager.all()
        return rows if self.agent_lookup is None else user.within_reach(rows, self.agent_lookup)

    def filters(self, user: User) -> Iterable[Filter]:
        return ()

    def matching(self, text: str) -> Q:
        return Q()

    def for_list(self, rows: QuerySet[M]) -> QuerySet[M]:
        return rows.select_related(*self.related) if self.related else rows

    def cells(self, row: M) -> Row:
        raise NotImplementedError

    def panels(self, request: HttpRequest, row: M) -> Iterable[Panel]:
        raise NotImplementedError

    def badges(self, row: M) -> Iterable[Badge]:
        return [Badge(state)] if (state := getattr(row, "state", None)) else []

    def is_live(self, row: M) -> bool:
        """Whether the page should keep itself up to date."""
        return False

    def row_views(self) -> dict[str, Callable[[HttpRequest, M], HttpResponseBase]]:
        return {"change": self.row_page, "history": self.history_page}

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return request.user.has_perm(self._view_permission)

    @property
    def _view_permission(self) -> str:
        return f"{self.opts.app_label}.view_{self.opts.model_name}"

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return self.visible(user_of(request))

    def get_urls(self) -> list[URLPattern]:
        guard, name = self.admin_site.admin_view, f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            path("", guard(require_safe(self.list_page)), name=f"{name}_changelist"),
            path("do/<slug:slug>/", guard(self._list_action)),
            path("<int:number>/change/", guard(self._row_view), name=f"{name}_change"),
            path("<int:number>/<slug:slug>/", guard(self._row_view)),
        ]

    def list_page(self, request: HttpRequest) -> HttpResponseBase:
        user, text = user_of(request), _search_text(request)
        filters = self.all_filters(user)
        rows = narrow(self.searched(request, text), filters, request.GET).order_by("-pk")
        if request.GET.get("format") == "csv":
            exported = ({"id": row.pk, **self.cells(row)} for row in self.for_list(rows).iterator(1000))
            return csv_response(str(self.opts.model_name), exported)
        chosen = [(each, each.chosen(request.GET)) for each in filters]
        unfiltered = {"q": text} | {each.name: "" for each in filters}
        context: dict[str, Any] = {
            "pages": self,
            "tabs": tabs_for(request, self.admin_site._registry.values()),
            "filters": [(each, value) for each, value in chosen if value or len(each.choices) > 1],
            "narrowed": bool(text) or any(value not in {"", each.default} for each, value in chosen),
            "wider_search": text and any(value for _each, value in chosen) and list_url(self.model, **unfiltered),
            **toolbar(list_buttons(self.model, user, "list")),
            "bulk": list_buttons(self.model, user, "selection"),
        }
        return page(request, self.list_template, self.title, **context | self.list_context(request, rows))

    def all_filters(self, user: User) -> list[Filter]:
        """Its own, those of later apps, and the agent."""
        added = [each for filters in _FILTERS[self.model] for each in filters(user)]
        agents = home.agents_of(user) if self.agent_lookup else {}
        choices = {name: (name, Q(**{self.agent_lookup or "": number})) for name, number in agents.items()}
        return [*self.filters(user), *added, *([Filter("agent", _("Agent"), choices)] if choices else [])]

    def narrowed(self, request: HttpRequest, *, besides: str) -> QuerySet[M]:
        """The rows that the search and all filters but one leave."""
        filters = [each for each in self.all_filters(user_of(request)) if each.name != besides]
        return narrow(self.searched(request, _search_text(request)), filters, request.GET)

    def searched(self, request: HttpRequest, text: str) -> QuerySet[M]:
        return self.get_queryset(request).filter(self.matching(text) if text else Q())

    def list_context(self, request: HttpRequest, rows: QuerySet[M]) -> dict[str, Any]:
        found = page_of(rows.values_list("pk", flat=True), request.GET, self.load)
        return {"page": found, "lines": lines_of(self.lines(found.rows))}

    def lines(self, rows: Sequence[M]) -> dict[int, Row]:
        return {row.pk: self.cells(row) for row in rows}

    def row_page(self, request: HttpRequest, row: M) -> HttpResponse:
        panels = [*self.panels(request, row), *self.contributed(row, user_of(request))]
        if entries := list(timeline(self.subjects(row)).reverse()[: history.SHOWN]):
            panels.append(history.timeline_panel(reversed(entries)))
        return page(request, "console/row.html", self.heading(row), **self.frame(request, row), **arranged(panels))

    def history_page(self, request: HttpRequest, row: M) -> HttpResponse:
        return self.subpage(request, row, _("Field history"), [history.field_history(row)])

    def subpage(self, request: HttpRequest, row: M, title: str, panels: Iterable[Panel]) -> HttpResponse:
        return page(request, "console/row.html", title, trail=self._trail(row), **arranged(panels))

    def subjects(self, row: M) -> Iterable[Model]:
        """The rows whose ledger entries make the timeline."""
        return [row]

    def contributed(self, row: M, user: User) -> list[Panel]:
        return [panel for contributor in _CONTRIBUTORS[self.model] for panel in contributor(row, user)]

    def frame(self, request: HttpRequest, row: M) -> dict[str, Any]:
        """What stands above a row's panels."""
        buttons = row_buttons(row, user_of(request))
        if hasattr(row, "history"):
            buttons.append(Button(_("Field history"), url_of(row, "history"), "minor", dialog=False))
        return {
            "trail": [(self.title, list_url(self.model) + self.list_query(request))],
            "badges": self.badges(row),
            "live": self.is_live(row),
            **toolbar(buttons),
        }

    def list_query(self, request: HttpRequest) -> str:
        """The list's filters, as a query for links, if its rows' pages carry them."""
        return ""

    def name_of(self, row: M) -> str:
        """The text of a link to the row, in the reader's language."""
        return str(row)

    def heading(self, row: M) -> str:
        return printable(self.name_of(row))

    def form_page(self, request: HttpRequest, form: Action[M], status: int) -> HttpResponse:
        trail = self._trail(form.row if len(form.rows) == 1 else None)
        panels = [panel for panel in form.panels() if panel]
        return page(request, form.template, form.label, status=status, form=form, trail=trail, panels=panels)

    def _trail(self, row: M | None = None) -> list[tuple[StrOrPromise, str]]:
        return [(self.title, list_url(self.model)), *([(self.heading(row), url_of(row))] if row else [])]

    def load(self, numbers: list[int]) -> list[M]:
        """Joins are made for one page of rows, after it is chosen."""
        return rows_numbered(self.for_list(self.model._default_manager.all()), numbers)

    def _row_view(self, request: HttpRequest, number: int, slug: str = "change") -> HttpResponseBase:
        if view := self.row_views().get(slug):
            return require_safe(view)(request, row_numbered(self.get_queryset(request), number))
        if (self.model, slug) in _SUBPAGES:
            title, panels = _SUBPAGES[self.model, slug]
            row = row_numbered(self.get_queryset(request), number)
            return self.subpage(request, row, str(title), panels(row, user_of(request)))
        action = self._action(request, slug, "row", "selection")
        row = row_numbered(self.get_queryset(request), number)
        back = url_of(row) + self.list_query(request)
        if request.method != "POST" and not action.offered(row):  # after Back, or from a page that is out of date
            messages.warning(request, _("“%s” does not apply here now. This is how things stand.") % action.label)
            return redirect(back)
        return self._act(request, action, [row], back)

    def _list_action(self, request: HttpRequest, slug: str) -> HttpResponse:
        action = self._action(request, slug, "list", "selection")
        numbers = [as_number(text) or 0 for text in request.GET.getlist("selected")]
        if action.scope == "selection" and not numbers:
            raise Invalid("nothing_selected", _("Tick at least one row first."))
        rows = rows_numbered(self.get_queryset(request), numbers) if action.scope == "selection" else []
        return self._act(request, action, rows, list_url(self.model))

    def _action(self, request: HttpRequest, slug: str, *scopes: str) -> type[Action[M]]:
        action = ACTIONS[self.model].get(slug)
        if action is None or action.scope not in scopes:
            raise Http404
        user_of(request).require(action.permission)
        return action

    def _act(self, request: HttpRequest, action: type[Action[M]], rows: list[M], back: str) -> HttpResponse:
        form = action(request, rows, bound=request.method == "POST")
        form.back = _with_filters(back, request.POST.get("back") or request.headers.get("Referer", ""))
        if not form.is_valid():
            return self.form_page(request, form, 400 if form.is_bound else 200)
        outcome = form.attempt()
        if form.refusal:
            for row in rows:
                row.refresh_from_db()
            return self.form_page(request, form, form.refusal.status)
        if isinstance(outcome, HttpResponse):
            return outcome
        if isinstance(outcome, Form):
            return self.form_page(request, form, 200)
        if form.done:
            messages.success(request, form.done)
        return redirect(url_of(outcome) if isinstance(outcome, Model) else outcome or form.back)


def _with_filters(address: str, came_from: str) -> str:
    """Only the query is taken from where the user came from, so it can lead nowhere else."""
    path, (before, _mark, query) = address.partition("?")[0], came_from.partition("?")
    return f"{path}?{query}" if before.endswith(path) and 0 < len(query) < 1000 else address


def _search_text(request: HttpRequest) -> str:
    return printable(request.GET.get("q", "").strip()[:400])
