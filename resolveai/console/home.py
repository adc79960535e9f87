"""The home page, put together from what each app supplies."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from django.apps import apps
from django.db.models import QuerySet

from resolveai.console.panels import Panel, arranged
from resolveai.kernel.errors import NotFound
from resolveai.kernel.models import User


@dataclass(frozen=True)
class Focus:
    """Whose home page this is, and the agent that it is narrowed to."""

    user: User
    agent: str | None
    agent_id: int | None

    def narrow(self, rows: QuerySet[Any], lookup: str = "agent") -> QuerySet[Any]:
        return rows.filter(**{lookup: self.agent_id}) if self.agent_id else rows

    @property
    def query(self) -> dict[str, str]:
        return {"agent": self.agent} if self.agent else {}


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


Widget: TypeAlias = Callable[[Focus], Iterable[Waiting | Figure | Stage | Panel]]

_WIDGETS: list[Widget] = []


def on_home(widget: Widget) -> Widget:
    _WIDGETS.append(widget)
    return widget


def agents_of(user: User) -> dict[str, int]:
    """By name. Agents are the one thing that every app's pages are narrowed by."""
    agents = user.within_reach(apps.get_model("runs", "Agent").objects.all(), "")
    return dict(agents.order_by("name").values_list("name", "pk"))


def context(user: User, agent: str | None) -> dict[str, Any]:
    agents = agents_of(user)
    if agent and agent not in agents:
        raise NotFound("unknown_agent", f"There is no agent {agent!r}.")
    focus = Focus(user, agent or None, agents.get(agent or ""))
    parts = [part for widget in _WIDGETS for part in widget(focus)] if agents else []
    stages = [part for part in parts if isinstance(part, Stage)]
    return {
        "agents": agents,
        "agent": agent,
        "waiting": [part for part in parts if isinstance(part, Waiting) and part.number],
        "figures": [part for part in parts if isinstance(part, Figure)],
        "stages": stages,
        "widest": max([1, *(stage.number for stage in stages)]),
        **arranged(part for part in parts if isinstance(part, Panel)),
    }
