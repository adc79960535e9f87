"""This app's part of the home page."""

from collections.abc import Iterable
from statistics import median_low
from typing import Any

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from investigations.models import Candidate, Investigation, Review
from investigations.selectors import visible_investigations
from kernel.console.cells import duration
from kernel.console.home import Figure, Focus, Stage, Waiting, on_home

_NEWEST_REVIEWS = 500
State = Investigation.State


@on_home
def reviews(focus: Focus) -> Iterable[Waiting | Figure | Stage]:
    user, states = focus.user, dict(investigations_in(focus).values_list("state").annotate(count=Count("*")))
    waiting, dismissed = states.get(State.OPEN, 0), states.get(State.DISMISSED, 0)
    if user.has_perm("investigations.review_investigation"):
        yield focus.waiting(_("Failures to review"), Investigation)
    yield focus.waiting(_("Open, and assigned to you"), Investigation, assignee="me")
    yield focus.waiting(_("Confirmed, and assigned to you"), Investigation, assignee="me", state=State.CONFIRMED)
    if user.has_perm("investigations.approve_candidate"):
        yield focus.waiting(_("Candidates to approve"), Candidate, state=Candidate.State.DRAFT)
    yield _time_to_review(focus)
    yield Stage(_("Failures"), sum(states.values()))
    yield Stage(_("Reviewed"), sum(states.values()) - waiting)
    yield Stage(_("Confirmed"), sum(states.values()) - waiting - dismissed)


def investigations_in(focus: Focus) -> QuerySet[Investigation]:
    return focus.narrow(visible_investigations(focus.user))


def count_with_members(focus: Focus, representatives: QuerySet[Any]) -> int:
    """A funnel counts failures, so those that were grouped go as far as their representative."""
    keys = Investigation.objects.values("pk")
    groups = keys.filter(pk__in=representatives).union(keys.filter(representative__in=representatives))
    return investigations_in(focus).filter(pk__in=groups).count()


def _time_to_review(focus: Focus) -> Figure:
    firsts = focus.narrow(
        focus.user.within_reach(Review.objects.filter(number=1), "investigation__agent"), "investigation__agent"
    )
    times = firsts.order_by("-pk").values_list("investigation__opened_at", "reviewed_at")[:_NEWEST_REVIEWS]
    waits = [reviewed - opened for opened, reviewed in times]
    return Figure(_("Time to review"), duration(median_low(waits)) if waits else None, _("Median of recent reviews"))
