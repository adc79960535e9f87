"""Reading investigations and candidates."""

from django.db.models import QuerySet

from investigations.models import Candidate, Investigation, ItemRole
from kernel.models import User
from kernel.rows import row_numbered, where
from runs.models import Agent, HiddenRun, Run
from runs.selectors import production


def visible_investigations(user: User) -> QuerySet[Investigation]:
    user.require("investigations.view_investigation")
    investigations = user.within_reach(Investigation.objects.all())
    if user.has_perm("runs.see_held_out"):
        return investigations
    # By key, so that counting the queue reads its index alone.
    return investigations.exclude(pk__in=Investigation.objects.filter(run__in=HiddenRun.objects.values("run")))


def listed_investigations(user: User, *, agent: str | None = None, state: str | None = None) -> QuerySet[Investigation]:
    """Newest first, with all that a summary needs."""
    rows = visible_investigations(user).select_related("agent", "run", "assignee", "review__reviewed_by")
    return where(rows, agent__name=agent, state=state).order_by("-pk")


def investigation_numbered(number: int, user: User) -> Investigation:
    return row_numbered(visible_investigations(user).select_related("agent", "run"), number)


def visible_candidates(user: User) -> QuerySet[Candidate]:
    user.require("investigations.view_candidate")
    candidates = user.within_reach(Candidate.objects.all())
    return candidates if user.has_perm("runs.see_held_out") else candidates.exclude(role=ItemRole.HELD_OUT)


def uninvestigated_runs(agent: Agent) -> QuerySet[Run]:
    """Real traffic that did not fail, has no investigation and is not held out. Guards and samples come from it."""
    return production(agent.runs.filter(verdict__in=["pass", "unknown"], investigation=None, hidden=None))
