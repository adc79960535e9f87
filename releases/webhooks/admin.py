"""Webhooks and their delivery log."""

from collections.abc import Iterable

from django import forms
from django.contrib import admin, messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contracts.prices import dollars
from kernel.console.actions import Action, Once, WithReason, button_on
from kernel.console.cells import Badge, Code, Link, Noted, percent
from kernel.console.fields import AgentField, LinesField
from kernel.console.lists import Filter, one_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Panel, Row, Table
from kernel.console.responses import list_url, url_of
from kernel.models import User
from releases.webhooks.deliveries import secret_of
from releases.webhooks.models import Delivery, Webhook
from releases.webhooks.selectors import paused_until, state_of, visible_deliveries, visible_webhooks
from releases.webhooks.services import AREAS, PERMISSION, add_alert, add_webhook, remove_webhook, resend

_SHOWN = 50


@admin.register(Webhook)
class WebhookPages(Pages[Webhook]):
    title = gettext_lazy("Webhooks")
    empty = gettext_lazy(
        "A webhook tells another system of ledger entries, such as a release that is ready for approval."
    )
    menu = Menu(Section.GOVERN, 10, tab=1)
    agent_lookup = None
    visible = staticmethod(visible_webhooks)

    def cells(self, row: Webhook) -> Row:
        return {
            _("Webhook"): Noted(row, row.address),
            _("State"): Noted(Badge(state_of(row)), paused_until(row)),
            _("Events"): [Code(event) for event in row.events] or _("All"),
            _("Agent"): row.agent or _("All"),
            _("Failure rate limit"): percent(row.failure_rate),
            _("Daily cost limit"): None if row.daily_cost is None else dollars(row.daily_cost),
        }

    def panels(self, request: HttpRequest, row: Webhook) -> Iterable[Panel]:
        log = [_delivery_cells(each) for each in row.deliveries.select_related("entry").order_by("-entry")[:_SHOWN]]
        yield Table(_("Deliveries"), log, empty=_("None yet."), more=list_url(Delivery, webhook=str(row.pk)))
        yield Facts(_("Webhook"), self.cells(row))


@admin.register(Delivery)
class DeliveryPages(Pages[Delivery]):
    title = gettext_lazy("Deliveries")
    empty = gettext_lazy("Nothing has been sent yet.")
    agent_lookup = None
    related = ["entry", "webhook"]
    visible = staticmethod(visible_deliveries)

    def filters(self, user: User) -> Iterable[Filter]:
        yield one_of("state", _("State"), Delivery.State.values)
        webhooks = {str(each.pk): (str(each), Q(webhook=each)) for each in visible_webhooks(user).order_by("pk")}
        yield Filter("webhook", _("Webhook"), webhooks)

    def cells(self, row: Delivery) -> Row:
        return {**_delivery_cells(row), _("Webhook"): row.webhook}

    def panels(self, request: HttpRequest, row: Delivery) -> Iterable[Panel]:
        yield Facts(_("Delivery"), {**self.cells(row), _("Entry"): row.entry}, aside=False)


def _delivery_cells(delivery: Delivery) -> Row:
    return {
        _("Event"): Link(delivery.entry.event, url_of(delivery)),
        _("State"): Badge(delivery.state),
        _("Attempts"): delivery.attempts,
        _("Result"): delivery.result,
        _("When"): delivery.attempted_at,
    }


@button_on(Webhook)
class Add(Once[Webhook]):
    slug = "add"
    label = gettext_lazy("Add a webhook")
    permission = PERMISSION
    scope = "list"
    tone = "primary"

    url = forms.CharField(label=gettext_lazy("Address"), max_length=2000)
    areas = forms.MultipleChoiceField(
        label=gettext_lazy("Events"),
        help_text=gettext_lazy("With none here or below, it gets all."),
        choices=[(f"{area}.*", f"{area}.*") for area in AREAS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    events = LinesField(label=gettext_lazy("Single events"), help_text=gettext_lazy("Such as release.blocked."))
    agent = AgentField(required=False)

    def perform(self) -> HttpResponse:
        given = self.cleaned_data
        webhook = add_webhook(
            given["url"], by=self.user, events=[*given["areas"], *given["events"]], agent=given["agent"]
        )
        return self.reveal(_("Signing secret"), secret_of(webhook), {_("Address"): webhook.url})


@button_on(Webhook)
class AddAlert(Action[Webhook]):
    slug = "alert"
    label = gettext_lazy("Add an alert")
    explanation = gettext_lazy(
        "Tells of new kinds of failure, those that came back, verdicts and passed limits. It quotes no customer."
    )
    done = gettext_lazy("The alert was added.")
    permission = PERMISSION
    scope = "list"

    to = forms.CharField(label=gettext_lazy("Slack webhook or e-mail address"), max_length=2000)
    agent = AgentField(required=False)
    failure_rate = forms.FloatField(
        label=gettext_lazy("Failure rate limit"), help_text=gettext_lazy("From 0 to 1."), required=False
    )
    daily_cost = forms.FloatField(
        label=gettext_lazy("Daily cost limit"), help_text=gettext_lazy("In US dollars."), required=False
    )

    def perform(self) -> Webhook:
        given = {name: self.cleaned_data[name] for name in ("to", "agent", "failure_rate", "daily_cost")}
        return add_alert(by=self.user, **given)


@button_on(Webhook)
class Remove(WithReason[Webhook]):
    slug = "remove"
    label = gettext_lazy("Remove")
    done = gettext_lazy("The webhook was removed.")
    permission = PERMISSION
    tone = "danger"
    service = remove_webhook

    @classmethod
    def offered(cls, row: Webhook) -> bool:
        return row.removed_at is None


@button_on(Delivery)
class Resend(Action[Delivery]):
    slug = "resend"
    label = gettext_lazy("Send again")
    permission = PERMISSION
    scope = "selection"

    def perform(self) -> None:
        for delivery in self.rows:
            resend(delivery, by=self.user)
        if pauses := [until for delivery in self.rows if (until := paused_until(delivery.webhook))]:
            waiting = _("The receiver asked for a pause, so it will be sent again after %s.")
            messages.warning(self.request, waiting % f"{timezone.localtime(max(pauses)):%Y-%m-%d %H:%M %Z}")
        else:
            messages.success(self.request, _("It will be sent again shortly."))
