"""Reading webhooks and their delivery log."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from kernel.models import User
from releases.webhooks.models import Delivery, Webhook


def visible_webhooks(user: User) -> QuerySet[Webhook]:
    user.require("webhooks.view_webhook")
    return Webhook.objects.all() if user.reach is None else Webhook.objects.filter(agent__in=user.reach)


def visible_deliveries(user: User) -> QuerySet[Delivery]:
    return Delivery.objects.filter(webhook__in=visible_webhooks(user)).select_related("entry", "webhook")


def paused_until(webhook: Webhook) -> datetime | None:
    """The end of a pause for a receiver that asked for one, or was slow. A shorter wait is just a worker's turn."""
    return webhook.claimed_until if webhook.claimed_until > timezone.now() + timedelta(minutes=2) else None


def state_of(webhook: Webhook) -> str:
    """Retired, paused, active or, while its newest attempt failed, failing."""
    if webhook.removed_at:
        return "retired"
    if paused_until(webhook):
        return "paused"
    last = webhook.deliveries.exclude(attempted_at=None).order_by("attempted_at").values_list("state", flat=True).last()
    return "active" if last in (None, Delivery.State.DELIVERED) else "failing"
