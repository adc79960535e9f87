"""Subscribing other systems to the ledger."""

import fnmatch
import secrets
from collections.abc import Sequence

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import timezone

from kernel.errors import Forbidden, Invalid, Refused
from kernel.ledger import Ledger, automatic, governed, head
from kernel.models import User
from kernel.names import check_agent_names
from releases.webhooks import alerts
from releases.webhooks.addresses import allowed_address, parse_url
from releases.webhooks.models import Delivery, Webhook

PERMISSION = "webhooks.manage_webhook"
AREAS = (
    *("investigation", "regression", "remediation", "release", "gate", "replay", "alert", "run", "traces", "agent"),
    *("revision", "scenario", "evaluator", "diagnosis", "user", "token", "webhook", "signing_key", "installation"),
)
"""The first word of every event in the ledger."""


def add_webhook(url: str, *, by: User, events: Sequence[str] = (), agent: str = "") -> Webhook:
    """Subscribe a URL to entries from now on. `deliveries.secret_of` gives what the receiver checks them with."""
    patterns = [pattern for each in events for pattern in each.replace(",", " ").split()]
    for pattern in patterns:
        area, dot, _rest = pattern.partition(".")
        if not (pattern.startswith("*") or (fnmatch.filter(AREAS, area) and (dot or area.endswith("*")))):
            starts = ", ".join(AREAS)
            raise Invalid("unknown_event", f"No event matches {pattern!r}. Write AREA.* or AREA.EVENT, of: {starts}.")
    return _subscribe(Webhook(url=url, events=patterns, agent=agent), by)


def add_alert(
    to: str, *, by: User, agent: str = "", failure_rate: float | None = None, daily_cost: float | None = None
) -> Webhook:
    """`to` is the URL of a Slack incoming webhook, or an e-mail address."""
    if not (0 <= (failure_rate or 0) < 1 and 0 <= (daily_cost or 0) < 1e9):
        raise Invalid("invalid_field", "`failure_rate` is a share from 0 to 1, and `daily_cost` is in US dollars.")
    kind = Webhook.Kind.SLACK if "://" in to else Webhook.Kind.EMAIL
    limits = {"failure_rate": failure_rate, "daily_cost": daily_cost}
    return _subscribe(Webhook(kind=kind, url=to, events=list(alerts.EVENTS), agent=agent, **limits), by)


def _subscribe(webhook: Webhook, by: User) -> Webhook:
    by.require(PERMISSION, agent=webhook.agent or None)
    if by.reach is not None and not webhook.agent:
        raise Forbidden("agent_out_of_reach", f"{by} is limited to some agents. Name the one that this webhook is for.")
    check_agent_names([webhook.agent])
    host = _mail_host(webhook.url) if webhook.kind == Webhook.Kind.EMAIL else _web_host(webhook.url)
    with governed(by, PERMISSION) as ledger:
        webhook.nonce, webhook.cursor, webhook.created_by = secrets.token_hex(), head().sequence, by
        webhook.save()
        ledger.record("webhook.added", webhook, host=host, events=webhook.events)
    return webhook


def _web_host(url: str) -> str:
    allowed_address(target := parse_url(url))
    return target.host


def _mail_host(address: str) -> str:
    try:
        validate_email(address)
    except ValidationError:
        raise Invalid("invalid_url", "Give an e-mail address, or the https:// URL of a Slack webhook.") from None
    if not settings.EMAIL_HOST:
        raise Invalid("no_mail_server", "No mail server is set. Name one in RESOLVEAI_SMTP_URL.")
    return address.rpartition("@")[2]


def remove_webhook(webhook: Webhook, *, by: User, reason: str = "") -> None:
    with governed(by, PERMISSION, lock=webhook) as ledger:
        _require_live(webhook)
        _remove(webhook, reason, ledger)


def unsubscribe(webhook: Webhook) -> None:
    """Remove a webhook whose receiver answered 410, as Standard Webhooks has it."""
    with automatic(lock=webhook) as ledger:
        if webhook.removed_at is None:
            _remove(webhook, "The receiver answered 410 Gone.", ledger)


def resend(delivery: Delivery, *, by: User) -> None:
    with governed(by, PERMISSION, lock=delivery) as ledger:
        _require_live(delivery.webhook)
        delivery.state, delivery.attempts, delivery.due_at = Delivery.State.PENDING, 0, timezone.now()
        delivery.save()
        ledger.record("webhook.resent", delivery.webhook, entry=delivery.entry_id)


def _remove(webhook: Webhook, reason: str, ledger: Ledger) -> None:
    webhook.removed_at = timezone.now()
    webhook.save(update_fields=["removed_at"])
    pending = webhook.deliveries.filter(state=Delivery.State.PENDING)
    pending.update(state=Delivery.State.FAILED, result="The webhook was removed.")
    ledger.record("webhook.removed", webhook, reason=reason)


def _require_live(webhook: Webhook) -> None:
    if webhook.removed_at:
        raise Refused("removed", f"{webhook} was removed.")
