"""Standard Webhooks and alerts, with the ledger as the outbox."""

import hmac
import time
from base64 import b64encode
from collections.abc import Sequence
from datetime import timedelta
from fnmatch import fnmatchcase
from random import uniform

import httpx
from django.db import transaction
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from standardwebhooks import Webhook as Signer

from kernel.documents import dumps, printable
from kernel.errors import Invalid
from kernel.home import secret
from kernel.models import LedgerEntry
from releases.webhooks import alerts
from releases.webhooks.addresses import allowed_address, parse_url
from releases.webhooks.models import Delivery, Webhook
from releases.webhooks.services import unsubscribe

RETRY_AFTER = [timedelta(seconds=seconds) for seconds in (5, 300, 1800, 7200, 18000, 36000, 50400, 72000, 86400)]

_TIMEOUT = 15
_TURN = timedelta(seconds=2)
"""After this long, a receiver's further deliveries wait for the next turn."""
_CLAIM = timedelta(minutes=2)
_ENTRIES_AT_ONCE = 5000


def secret_of(webhook: Webhook) -> str:
    """A webhook's signing secret. It comes from a key in the data folder, so the database alone cannot forge."""
    return "whsec_" + b64encode(hmac.digest(secret("webhooks").encode(), webhook.nonce.encode(), "sha256")).decode()


def serve(webhook: Webhook) -> None:
    """Queue new entries and send what is due. The first failure ends the turn: the receiver is probably down."""
    started, row = timezone.now(), Webhook.objects.filter(pk=webhook.pk, removed_at=None)
    if not row.filter(claimed_until__lte=started).update(claimed_until=started + _CLAIM):
        return
    asked_wait = timedelta()
    try:
        webhook.refresh_from_db()
        _queue(webhook)
        with httpx.Client(timeout=_TIMEOUT, trust_env=False) as client:
            for message in _due(webhook):
                asked_wait = _attempt(webhook, message, client)
                if message[0].state != Delivery.State.DELIVERED or timezone.now() - started > _TURN:
                    break
    finally:
        # A slow receiver rests, so that it cannot keep a worker from the gates.
        overrun = max(timezone.now() - started - _TURN, timedelta())
        row.update(claimed_until=timezone.now() + max(4 * overrun, asked_wait))


def _queue(webhook: Webhook) -> None:
    new = list(LedgerEntry.objects.filter(sequence__gt=webhook.cursor).order_by("sequence")[:_ENTRIES_AT_ONCE])
    if not new:
        return
    events = (webhook.events or ["*"]) if webhook.kind == Webhook.Kind.STANDARD else alerts.EVENTS
    wanted = [
        entry
        for entry in new
        if webhook.agent in ("", entry.agent) and any(fnmatchcase(entry.event, each) for each in events)
    ]
    wait = timedelta()
    if webhook.kind != Webhook.Kind.STANDARD:
        wanted, wait = alerts.newsworthy(webhook, wanted), alerts.GATHERED_FOR
    with transaction.atomic():
        deliveries = (Delivery(webhook=webhook, entry=entry, due_at=entry.at + wait) for entry in wanted)
        Delivery.objects.bulk_create(deliveries, ignore_conflicts=True)
        Webhook.objects.filter(pk=webhook.pk).update(cursor=new[-1].sequence)


def _due(webhook: Webhook) -> list[list[Delivery]]:
    """The deliveries of each message. Once any alert is due, all that wait go with it."""
    pending = webhook.deliveries.filter(state=Delivery.State.PENDING).select_related("entry").order_by("entry")
    due = pending.filter(due_at__lte=timezone.now())
    if webhook.kind == Webhook.Kind.STANDARD:
        return [[each] for each in due[:_ENTRIES_AT_ONCE]]
    return [list(pending[:_ENTRIES_AT_ONCE])] if due.exists() else []


def _attempt(webhook: Webhook, message: Sequence[Delivery], client: httpx.Client) -> timedelta:
    """Return how long the receiver asks to be left alone."""
    entries, status, asked_wait = [each.entry for each in message], 0, timedelta()
    try:
        if webhook.kind == Webhook.Kind.EMAIL:
            alerts.email_message(webhook, entries).send()
            delivered, result = True, "Sent"
        else:
            response = _post(webhook, entries, client)
            status, asked_wait = response.status_code, _retry_after(response)
            delivered, result = response.is_success, f"HTTP {status}"
    except (httpx.HTTPError, OSError, Invalid) as error:
        delivered, result = False, f"{type(error).__name__}: {error}"
    now, spread = timezone.now(), uniform(1, 1.1)
    for delivery in message:
        delivery.attempted_at, delivery.result = now, printable(result)[:300]
        if delivered:
            delivery.state = Delivery.State.DELIVERED
        elif delivery.attempts < len(RETRY_AFTER):
            delivery.due_at = now + RETRY_AFTER[delivery.attempts] * spread
        else:
            delivery.state = Delivery.State.FAILED
        delivery.attempts += 1
    Delivery.objects.bulk_update(message, ["attempted_at", "result", "state", "due_at", "attempts"], batch_size=200)
    if status == httpx.codes.GONE:
        unsubscribe(webhook)
    return asked_wait


def _retry_after(response: httpx.Response) -> timedelta:
    """The header holds seconds or a date. A day at most, so that a slip cannot silence a webhook for good."""
    asked, now = response.headers.get("retry-after", "") if response.is_error else "", time.time()
    seconds = float(asked) if asked.isdecimal() else (parse_http_date_safe(asked) or now) - now
    return timedelta(seconds=min(seconds, RETRY_AFTER[-1].total_seconds()))


def _post(webhook: Webhook, entries: Sequence[LedgerEntry], client: httpx.Client) -> httpx.Response:
    """Follows no redirect, and reads no body."""
    url, is_slack = parse_url(webhook.url), webhook.kind == Webhook.Kind.SLACK
    body, headers = (dumps(alerts.slack_message(entries)), {}) if is_slack else _signed(webhook, entries[0])
    headers |= {"host": url.netloc.decode(), "content-type": "application/json"}
    pinned, name = url.copy_with(host=allowed_address(url)), {"sni_hostname": url.raw_host.decode()}
    with client.stream("POST", pinned, content=body, headers=headers, extensions=name) as response:
        return response


def _signed(webhook: Webhook, entry: LedgerEntry) -> tuple[str, dict[str, str]]:
    now, message_id = timezone.now(), f"msg_{entry.hash[:32]}"
    names = ("sequence", "actor", "agent", "subject", "content_hash", "details", "hash")
    body = dumps({"type": entry.event, "timestamp": entry.at, "data": {name: getattr(entry, name) for name in names}})
    return body, {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(secret_of(webhook)).sign(message_id, now, body),
    }
