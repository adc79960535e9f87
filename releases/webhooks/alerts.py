"""Alerts: the few ledger entries that a person wants to hear of, as a title and a link. They quote no customer."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from html import escape
from typing import NamedTuple

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import CharField, Exists, OuterRef, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from contracts.prices import dollars
from investigations.models import Investigation, Trigger
from kernel.console.responses import console_link
from kernel.ledger import automatic
from kernel.models import LedgerEntry
from releases.models import ReleaseCandidate
from releases.webhooks.models import Webhook
from runs.models import Agent, TrafficHour
from runs.services.losses import RUNS_DROPPED
from runs.traffic import ALL_MODELS, summed

EVENTS = (
    "investigation.opened",
    "investigation.recurred",
    "release.ready_for_approval",
    "release.blocked",
    "release.failed",
    "alert.limit_passed",
    RUNS_DROPPED,
)
GATHERED_FOR = timedelta(minutes=1)
"""What happens this soon after an alert goes into its message."""

_MIN_RUNS = 20
"""A failure rate of fewer runs says little."""
_LISTED = 10
_VERDICTS = {"ready_for_approval": "is ready for approval", "blocked": "is blocked", "failed": "got no verdict"}


class Alert(NamedTuple):
    title: str
    link: str


def newsworthy(webhook: Webhook, entries: Sequence[LedgerEntry]) -> list[LedgerEntry]:
    """Of failures only the first of each kind, and of limits only this subscription's own."""
    new = _first_of_their_kinds([each for each in entries if each.event == EVENTS[0]])
    return [
        each
        for each in entries
        if (each in new if each.event == EVENTS[0] else each.details.get("webhook", webhook.pk) == webhook.pk)
    ]


def _first_of_their_kinds(openings: Sequence[LedgerEntry]) -> set[LedgerEntry]:
    """By the ledger's order. Investigations commit in any order, so one with a lower number may still appear."""
    opened = Investigation.objects.filter(pk__in=map(_number, openings)).exclude(trigger=Trigger.FLAGGED)
    kinds = dict(opened.values_list("pk", "signature"))
    firsts = {kinds[_number(each)]: each for each in reversed(openings) if _number(each) in kinds}
    subject = Concat(Value(f"{Investigation._meta.label_lower}:"), Cast(OuterRef("pk"), CharField()))
    told = LedgerEntry.objects.filter(subject=subject)
    return {
        entry
        for kind, entry in firsts.items()
        if not Investigation.objects.filter(Exists(told.filter(sequence__lt=entry.sequence)), signature=kind).exists()
    }


def check_limits(webhook: Webhook) -> None:
    """Record each limit that an agent has passed, once until it is back under it."""
    passed = {f"{measure}:{agent}": (measure, agent, value) for measure, agent, value in _over_limits(webhook)}
    if sorted(passed) == webhook.passed_limits:
        return
    with automatic(lock=webhook) as ledger:
        for measure, agent, value in (passed[key] for key in sorted(passed.keys() - set(webhook.passed_limits))):
            details = {"webhook": webhook.pk, "measure": measure, "value": value, "limit": getattr(webhook, measure)}
            ledger.record("alert.limit_passed", Agent.objects.get(pk=agent), **details)
        webhook.passed_limits = sorted(passed)
        webhook.save(update_fields=["passed_limits"])


def slack_message(entries: Sequence[LedgerEntry]) -> dict[str, object]:
    heading, alerts, rest = _summary(entries)
    lines = [f"<{each.link}|{escape(each.title, quote=False)}>" for each in alerts]
    text = lines[0] if len(entries) == 1 else "\n".join([f"*{heading}*", *(f"• {line}" for line in lines), *rest])
    return {"text": text, "unfurl_links": False}


def email_message(webhook: Webhook, entries: Sequence[LedgerEntry]) -> EmailMessage:
    heading, alerts, rest = _summary(entries)
    body = "\n\n".join([*(f"{each.title}\n{each.link}" for each in alerts), *rest])
    return EmailMessage(f"[ResolveAI] {heading}", body, settings.DEFAULT_FROM_EMAIL, [webhook.address])


def _summary(entries: Sequence[LedgerEntry]) -> tuple[str, list[Alert], list[str]]:
    """In a burst, new kinds of failure come last, since they are the many."""
    listed = sorted(entries, key=lambda each: each.event == EVENTS[0])[:_LISTED]
    alerts = [Alert(" ".join(title.split()), link) for title, link in map(_alert, listed)]
    rest = [f"And {len(entries) - _LISTED:,} more: {console_link()}"] if len(entries) > _LISTED else []
    return alerts[0].title if len(entries) == 1 else f"{len(entries):,} alerts", alerts, rest


def _alert(entry: LedgerEntry) -> Alert:
    area, _, what = entry.event.partition(".")
    number = _number(entry)
    if area == "release":
        return Alert(f"Release {number} of {entry.agent} {_VERDICTS[what]}", console_link(ReleaseCandidate, number))
    if area == "investigation":
        news = "New kind of failure" if what == "opened" else "A fixed failure came back"
        return Alert(f"{news} in {entry.agent}: {_fault(number)}", console_link(Investigation, number))
    if entry.event == RUNS_DROPPED:
        return Alert(f"{entry.details['runs']:,} runs of {entry.agent} were dropped from a full spool", console_link())
    value, limit = entry.details["value"], entry.details["limit"]
    if entry.details["measure"] == "failure_rate":
        return Alert(f"{value:.1%} of the recent runs of {entry.agent} failed, over {limit:.1%}", console_link())
    return Alert(f"{entry.agent} cost {dollars(value)} in 24 hours, over {dollars(limit)}", console_link())


def _fault(number: int) -> str:
    """The check and the tool. An argument's name, or a score's, may be the customer's own text."""
    investigation = Investigation.objects.get(pk=number)
    is_own_text = investigation.flag_reason or investigation.trigger == Trigger.FEEDBACK
    return f"#{number} {investigation.trigger if is_own_text else investigation.summary.partition('(')[0]}"


def _over_limits(webhook: Webhook) -> Iterator[tuple[str, int, float]]:
    now = timezone.now()
    hours = TrafficHour.objects.filter(model=ALL_MODELS, hour__lte=now)
    hours = hours.filter(agent__name=webhook.agent) if webhook.agent else hours
    if webhook.failure_rate is not None:
        for (agent,), sums in summed(hours.filter(hour__gt=now - timedelta(hours=2)).values_list("agent")):
            if sums.runs >= _MIN_RUNS and sums.failed / sums.runs > webhook.failure_rate:
                yield "failure_rate", agent, sums.failed / sums.runs
    if webhook.daily_cost is not None:
        for (agent,), sums in summed(hours.filter(hour__gt=now - timedelta(days=1)).values_list("agent")):
            if sums.cost > webhook.daily_cost:
                yield "daily_cost", agent, sums.cost


def _number(entry: LedgerEntry) -> int:
    return int(entry.subject.rpartition(":")[2])
