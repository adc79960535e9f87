"""Runs."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from typing import Any, get_args

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.db.models.functions import Length
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from contracts.findings import Verdict
from contracts.prices import dollars
from contracts.run import replay_obstacles
from kernel.console.cells import Badge, Code, Hash, Noted, as_text, milliseconds
from kernel.console.lists import PAGE_SIZE, Filter, number_in, one_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Notice, Panel, Row, Table
from kernel.console.responses import url_of, user_of
from kernel.documents import parse, printable
from kernel.models import User
from runs.admin.checks import checks_panel
from runs.admin.contracts import scenario_link
from runs.admin.conversation import Story, conversation, durations, opening, side_by_side
from runs.models import Payload, Run
from runs.search.backends import backend
from runs.search.filters import ALL, RunFilter, narrowed, unindexed
from runs.selectors import current, findings_of, production, visible_runs
from runs.summaries import cost_of

REAL = "real"
"""The choice of origin that leaves the runs that Home counts."""

_OTHERS_SHOWN = 20
_OPENED_STEPS = 200
_OPENED_BYTES = 16_000
"""Compressed."""
_TYPED = {
    "customer": (gettext_lazy("Customer id"), "text"),
    "case": (gettext_lazy("Case"), "text"),
    "tool": (gettext_lazy("Tool"), "text"),
    "model": (gettext_lazy("Model"), "text"),
    "revision": (gettext_lazy("Revision"), "text"),
    "since": (gettext_lazy("Started from"), "datetime-local"),
    "until": (gettext_lazy("Started before"), "datetime-local"),
    "min_cost": (gettext_lazy("Lowest cost ($)"), "number"),
    "max_cost": (gettext_lazy("Highest cost ($)"), "number"),
}


@admin.register(Run)
class RunPages(Pages[Run]):
    title = gettext_lazy("Runs")
    empty = gettext_lazy("No runs yet. Import a file, or let your agent send them with the SDK or OpenTelemetry.")
    empty_command = "resolveai import runs.jsonl"
    menu = Menu(Section.REVIEW, 20, "forum")
    search_hint = gettext_lazy("Words, or the id of a run or case")
    list_template = "runs/list.html"
    related = ["agent", "revision", "case", "scenario_version__scenario"]

    def visible(self, user: User) -> QuerySet[Run]:
        return visible_runs(user)

    def filters(self, user: User) -> Iterable[Filter]:
        yield one_of("verdict", _("Verdict"), get_args(Verdict))
        origins = one_of("origin", _("Origin"), Run.Origin.values).choices
        real = _("Real traffic"), Q(origin=Run.Origin.RECORDED, fault_injected=False)
        yield Filter("origin", _("Origin"), {**origins, REAL: real}, Run.Origin.RECORDED)
        kept = {"yes": (_("Yes"), Q(kept_rules=True)), "no": (_("No"), Q(kept_rules=False))}
        yield Filter("kept_rules", _("Kept the rules"), kept)
        kinds = {"any": _("Any"), "negative": _("Negative"), "positive": _("Positive")}
        yield Filter("feedback", _("Feedback"), {kind: (label, Q()) for kind, label in kinds.items()})

    def searched(self, request: HttpRequest, text: str) -> QuerySet[Run]:
        wanted, visible = _wanted(request), self.get_queryset(request)
        unindexed(wanted)
        visible = visible.filter(fault_injected=False) if request.GET.get("origin") == REAL else visible
        newest = ALL if request.GET.get("format") == "csv" else PAGE_SIZE * (number_in(request.GET, "page") or 1) + 1
        found = narrowed(current(visible), wanted, newest)
        # What is typed may as well be an id: a whole one, or the start of one that is no plain word.
        for name in ("case", "id") if 0 < len(text) <= 200 else ():
            named = narrowed(visible, replace(wanted, q=None, **{name: text}), newest)
            if (named.filter(key=text) if name == "id" and (text.isalpha() or len(text) < 4) else named).exists():
                keys = (each.order_by("-pk").values_list("pk", flat=True)[:newest] for each in (named, found))
                return visible.filter(backend().keyed([*chain(*keys)]))
        return found

    def list_context(self, request: HttpRequest, rows: QuerySet[Run]) -> dict[str, Any]:
        fields = [(name, label, kind, request.GET.get(name, "")) for name, (label, kind) in _TYPED.items()]
        behind, typed = unindexed(_wanted(request), wait_for=0), any(value for *_rest, value in fields)
        context = {"fields": fields, "typed": typed, "unindexed": behind and still_indexing(behind)}
        return super().list_context(request, rows) | context | ({"narrowed": True} if typed else {})

    def cells(self, row: Run) -> Row:
        return {
            _("Run"): row,
            _("Verdict"): list(self.badges(row)),
            _("Scenario"): row.scenario_version and row.scenario_version.scenario.name,
            _("Agent"): Noted(row.agent.name, row.revision and str(row.revision)),
            _("Steps"): row.step_count,
            _("Tokens used"): row.tokens or None,
            _("Duration"): milliseconds(row.duration_ms),
            _("Started"): row.started_at,
        }

    def lines(self, rows: Sequence[Run]) -> dict[int, Row]:
        """An id says nothing of a run, so the page adds its first words. Large runs are left unopened."""
        short = Payload.objects.filter(run__in=[row.pk for row in rows if row.step_count <= _OPENED_STEPS])
        small = short.alias(size=Length("document")).filter(size__lte=_OPENED_BYTES)
        words = {number: opening(document) for number, document in small.values_list("run", "document") if document}
        return {row.pk: {**self.cells(row), _("Run"): Noted(row, words.get(row.pk))} for row in rows}

    def badges(self, row: Run) -> Iterable[Badge]:
        flags = {
            "replay": row.origin == Run.Origin.REPLAY,
            "kept_rules": row.kept_rules,
            "partial": row.partial,
            "fault_injected": row.fault_injected,
        }
        return [Badge(row.verdict), *(Badge(flag) for flag, raised in flags.items() if raised)]

    def panels(self, request: HttpRequest, row: Run) -> Iterable[Panel]:
        user, document, findings = user_of(request), row.document, findings_of(row)
        if document is None:
            yield Notice(_("Erased."), note=_("Only the identities and hashes of this run are left."))
        else:
            story = Story(document.input, document.steps, document.outcome, document.error)
            yield conversation(request, row, story, findings.checks, findings.first_divergence)
            yield checks_panel(findings.checks)
            yield from filter(None, [durations(document.steps)])
        yield Facts(_("Run"), _identities(row, user))
        divergence = findings.first_divergence
        yield from related_runs(row, user, around=divergence.step if divergence else None)

    def row_views(self) -> dict[str, Callable[[HttpRequest, Run], HttpResponseBase]]:
        return super().row_views() | {"document": _document}


def still_indexing(runs: int) -> str:
    return _("About %s runs are still being indexed, and are not counted or found yet.") % f"{runs:,}"


def _wanted(request: HttpRequest) -> RunFilter:
    """Times are in the reader's zone."""
    names = ("q", "agent", "verdict", "feedback", *_TYPED)
    given: dict[str, Any] = {name: request.GET.get(name, "").strip()[:400] for name in names}
    given["origin"] = request.GET.get("origin", REAL).replace(REAL, Run.Origin.RECORDED)
    given["kept_rules"] = {"yes": "true", "no": "false"}.get(request.GET.get("kept_rules", ""))
    for name in ("since", "until"):
        with suppress(ValueError, OverflowError):
            given[name] = timezone.make_aware(datetime.fromisoformat(given[name])).astimezone(UTC)
    return parse({name: value for name, value in given.items() if value}, RunFilter, strict=False)


def related_runs(run: Run, user: User, *, around: int | None) -> Iterable[Panel]:
    """A passing run of the same scenario beside this one, and the other runs of its case."""
    if run.verdict != "pass" and (good := _passing_run(run, user)):
        sides = {_("This run"): run, _("A passing run"): good}
        yield from filter(None, [side_by_side(_("Beside a passing run of the scenario"), sides, around=around)])
    if run.case:
        others = current(visible_runs(user)).filter(case=run.case).exclude(pk=run.pk).order_by("-pk")
        rows = [
            {_("Run"): Noted(each, each.started_at), _("Verdict"): Badge(each.verdict)}
            for each in others[:_OTHERS_SHOWN]
        ]
        yield Table(_("Other runs of the case"), rows, more=url_of(run.case), aside=True)


def _passing_run(run: Run, user: User) -> Run | None:
    """Of the scenario's newest version that has one."""
    usable = production(visible_runs(user)).filter(payload__salt__isnull=False)
    versions = run.scenario_version.scenario.versions.order_by("-number")[:10] if run.scenario_version else ()
    for version in versions:
        # Unordered: asked for the newest, PostgreSQL walks back through the runs of every scenario.
        some = version.runs.filter(verdict="pass", origin=Run.Origin.RECORDED).values_list("pk", flat=True)[:200]
        if good := usable.filter(pk__in=list(some)).order_by("-started_at").first():
            return good
    return None


def _identities(run: Run, user: User) -> Row:
    version, obstacles = run.scenario_version, replay_obstacles(run.document)
    return {
        _("Agent"): run.agent,
        _("Revision"): run.revision and str(run.revision),
        _("Scenario"): version and scenario_link(version),
        _("Case"): run.case,
        _("Started"): run.started_at,
        _("Duration"): milliseconds(run.duration_ms),
        _("Tokens used"): run.tokens or None,
        _("Cost"): dollars(cost) if (cost := cost_of(run)) is not None else None,
        _("Replayable"): Noted(not obstacles, " ".join(obstacles)),
        _("Source"): Code(run.source) if run.source else None,
        _("Content hash"): Hash(run.content_hash),
        _("Superseded by"): visible_runs(user).filter(supersedes=run).first(),
    }


def _document(request: HttpRequest, run: Run) -> HttpResponse:
    """The run, or one step of it, in full and as plain text."""
    document, step = run.document, number_in(request.GET, "step")
    if document is None or (step is not None and step >= len(document.steps)):
        raise Http404
    text = as_text(document if step is None else document.steps[step], indent=2)
    return HttpResponse(printable(text), content_type="text/plain; charset=utf-8")
