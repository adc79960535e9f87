"""The home page, put together from what each app supplies."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from django.apps import apps
from django.db.models import Model, QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from kernel.console.lists import narrow, number_in
from kernel.console.panels import Panel, arranged
from kernel.console.responses import list_url, pages_of
from kernel.errors import NotFound
from kernel.models import User

_RANGES = {1: _("24 hours"), 7: _("7 days"), 30: _("30 days"), 90: _("90 days")}
_SPLITS = {"": _("In total"), "revision": _("By revision"), "model": _("By model")}
_DEFAULT_DAYS = 30


@dataclass(frozen=True)
class Focus:
    """Whose home page this is, and what it is narrowed to."""

    user: User
    agent: str | None
    agents: Collection[int]
    """The keys of the chosen agent, or of all that the user may see."""
    days: int
    split: str = ""
    """What the charts draw a line for each of, if anything."""

    def narrow(self, rows: QuerySet[Any], lookup: str = "agent") -> QuerySet[Any]:
        return rows.filter(**{f"{lookup}__in": self.agents}) if self.agent else rows

    @property
    def query(self) -> dict[str, str]:
        return {"agent": self.agent} if self.agent else {}

    def waiting(self, label: str, model: type[Model], **filters: str) -> "Waiting":
        """It counts the very rows that its link lists."""
        pages, url = pages_of(model), list_url(model, **filters, **self.query)
        rows = narrow(pages.visible(self.user), pages.all_filters(self.user), QueryDict(url.partition("?")[2]))
        return Waiting(rows.count(), label, url)


class Waiting(NamedTuple):
    """Work that this user's role can do."""

    number: int
    label: str
    url: str


class Figure(NamedTuple):
    label: str
    value: object
    note: str = ""


class Stage(NamedTuple):
    """One step of the funnel from failure to release."""

    label: str
    number: int


class Step(NamedTuple):
    """One of the first things to do, with the command or the page that does it."""

    label: str
    done: bool
    command: str = ""
    url: str = ""


Steps: TypeAlias = Callable[[Focus], Iterable[Step]]
Widget: TypeAlias = Callable[[Focus], Iterable[Waiting | Figure | Stage | Panel]]

_WIDGETS: list[Widget] = []
_STEPS: list[Steps] = []


def on_home(widget: Widget) -> Widget:
    _WIDGETS.append(widget)
    return widget


def first_steps(steps: Steps) -> Steps:
    """Unlike a widget, it is asked before there is any agent."""
    _STEPS.append(steps)
    return steps


def agents_of(user: User) -> dict[str, int]:
    """By name. Agents are the one thing that every app's pages are narrowed by."""
    agents = user.within_reach(apps.get_model("runs", "Agent").objects.all(), "")
    return dict(agents.order_by("name").values_list("name", "pk"))


def context(user: User, query: QueryDict) -> dict[str, Any]:
    agents, agent, asked = agents_of(user), query.get("agent"), number_in(query, "days")
    if agent and agent not in agents:
        raise NotFound("unknown_agent", f"There is no agent {agent!r}.")
    days = asked if asked and asked in _RANGES else _DEFAULT_DAYS
    split = asked_split if (asked_split := query.get("by", "")) in _SPLITS else ""
    focus = Focus(user, agent or None, {agents[agent]} if agent else set(agents.values()), days, split)
    parts = [part for widget in _WIDGETS for part in widget(focus)] if agents else []
    stages = [part for part in parts if isinstance(part, Stage)]
    return {
        "agents": agents,
        "focus": focus,
        "steps": [step for steps in _STEPS for step in steps(focus)],
        "splits": _SPLITS,
        "ranges": _RANGES,
        "waiting": [part for part in parts if isinstance(part, Waiting) and part.number],
        "figures": [part for part in parts if isinstance(part, Figure)],
        "stages": stages,
        "widest": max([1, *(stage.number for stage in stages)]),
        **arranged(part for part in parts if isinstance(part, Panel)),
    }
