"""The queue: like failures on one line, the most severe and then the oldest first."""

import re
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple, get_args
from urllib.parse import parse_qsl

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from contracts.run import Layer
from investigations.models import Investigation, Severity, Trigger
from kernel.console.cells import Age, Badge, Link, Noted
from kernel.console.lists import Filter, as_number, one_of
from kernel.console.panels import Row
from kernel.console.responses import list_url, url_of
from kernel.console.vocabulary import label_of
from kernel.models import User
from runs.models import Run


class Group(NamedTuple):
    first: int
    """Its oldest investigation, which represents it."""
    size: int
    severity: int


def groups_of(investigations: QuerySet[Investigation]) -> QuerySet[Any]:
    grouped = investigations.values("state", "signature").annotate(
        first=Min("pk"), size=Count("*"), worst=Max("severity")
    )
    return grouped.order_by("-worst", "first").values_list("first", "size", "worst")


def next_after(current: Investigation, investigations: QuerySet[Investigation]) -> int | None:
    """The next line of the queue, going round at its end. Skipping an investigation skips its group."""
    waiting = investigations.filter(state=Investigation.State.OPEN)
    lines = groups_of(waiting.exclude(signature=current.signature) if current.review_id is None else waiting)
    later = lines.filter(Q(worst__lt=current.severity) | Q(worst=current.severity, first__gt=current.pk))
    line = later.first() or lines.first()
    return line[0] if line else None


def filters(user: User) -> Iterable[Filter]:
    yield one_of("state", _("State"), Investigation.State.values, default=Investigation.State.OPEN)
    yield Filter("severity", _("Severity"), {word(each): (label_of(word(each)), Q(severity=each)) for each in Severity})
    yield one_of("trigger", _("Trigger"), Trigger.values)
    mine = Q(pk__in=Investigation.objects.filter(assignee=user))  # by key, or SQLite walks all that are open
    owners = {"me": (_("Assigned to me"), mine), "nobody": (_("Unassigned"), Q(assignee=None))}
    yield Filter("assignee", _("Assignee"), owners)
    day, week = (timezone.now() - timedelta(days=days) for days in (1, 7))
    ages = {
        "today": (_("Under a day old"), Q(opened_at__gte=day)),
        "day": (_("Over a day old"), Q(opened_at__lt=day)),
        "week": (_("Over a week old"), Q(opened_at__lt=week)),
    }
    yield Filter("age", _("Age"), ages)


def matching(text: str) -> Q:
    if re.fullmatch("[0-9a-f]{64}", text):
        return Q(signature=text)
    runs = list(Run.objects.filter(key=text).values_list("pk", flat=True))
    return Q(run__in=runs) | Q(*map(_shows, text.replace("·", " ").split()[:10]))


def _shows(text: str) -> Q:
    """Whether a word is anywhere on the investigation's line."""
    fields = "summary", "agent__name", "run__scenario_version__scenario__name", "assignee__username"
    found = [Q(**{f"{field}__icontains": text}) for field in fields]
    found += [Q(run__key__startswith=text), Q(pk=as_number(text.removeprefix("#")) or 0)]
    labelled = {"layer": get_args(Layer), "state": Investigation.State.values}
    found += [Q(**{field: each}) for field, words in labelled.items() for each in words if _reads(each, text)]
    found += [Q(severity=each) for each in Severity if _reads(word(each), text)]
    if not text.isascii():
        faults = {
            each.partition(": ")[0] for each in Investigation.objects.values_list("summary", flat=True).distinct()
        }
        found += [Q(summary__startswith=fault) for fault in faults if text in _(fault)]
    return Q(*found, _connector=Q.OR)


def _reads(label: str, text: str) -> bool:
    return label_of(label).casefold() == text.casefold()


def cells(investigation: Investigation, group: Group | None = None, query: str = "") -> Row:
    """`query` holds the queue's filters, which say who is in the group, and where Next and Up lead."""
    run = investigation.run
    scenario = run.scenario_version.scenario.name if run.scenario_version else None
    about = " · ".join(filter(None, [f"#{investigation.pk}", investigation.agent.name, scenario or run.key]))
    like_this = {"view": "each", "state": investigation.state, "q": investigation.signature}
    alike = list_url(Investigation, **dict(parse_qsl(query.removeprefix("?"))) | like_this)
    return {
        _("Failure"): Noted(Link(title(investigation), url_of(investigation) + query), about),
        **({_("Runs"): Link(f"{group.size:,}", alike)} if group else {_("Run"): run.key}),
        _("Severity"): Badge(word(group.severity if group else investigation.severity)),
        _("Layer"): investigation.layer and label_of(investigation.layer),
        _("State"): badges(investigation, alone=group is None),
        _("Assignee"): investigation.assignee and str(investigation.assignee),
        _("Age"): Age(investigation.opened_at),
    }


def title(investigation: Investigation) -> str:
    """The stored summary, with the fault in the reader's language. The tool and argument stay as they are."""
    fault, colon, where = investigation.summary.partition(": ")
    return _(fault) + colon + where


def badges(investigation: Investigation, *, alone: bool = True) -> list[Badge]:
    marks = {"grouped": alone and investigation.representative_id, "facts_requested": investigation.facts_requested}
    return [Badge(investigation.state), *(Badge(mark) for mark, holds in marks.items() if holds)]


def word(severity: int) -> str:
    return Severity(severity).name.lower()
