"""The ledger."""

from collections.abc import Iterable

from django.apps import apps
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from kernel.console.actions import Action, button_on
from kernel.console.cells import Code, Hash, Link
from kernel.console.history import as_yaml
from kernel.console.lists import as_number
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Panel, Row, Text
from kernel.console.responses import row_url, url_of
from kernel.console.vocabulary import event_label
from kernel.ledger import verify
from kernel.models import LedgerEntry, User


@admin.register(LedgerEntry)
class LedgerPages(Pages[LedgerEntry]):
    title = gettext_lazy("Ledger")
    empty = gettext_lazy("Every review, publication and release will be recorded here.")
    menu = Menu(Section.GOVERN, 10, "history_edu")
    search_hint = gettext_lazy("Words of a line")
    agent_lookup = None

    def visible(self, user: User) -> QuerySet[LedgerEntry]:
        entries = super().visible(user)
        return entries if user.reach is None else entries.filter(agent__in=user.reach)

    def matching(self, text: str) -> Q:
        events = {
            event: f"{event} {event_label(event)}".casefold()
            for event in LedgerEntry.objects.values_list("event", flat=True).distinct()
        }

        def shows(word: str) -> Q:
            named = [event for event, words in events.items() if word.casefold() in words]
            subject = Q(subject=word) if ":" in word else Q(subject__icontains=word)
            who = Q(actor__icontains=word) | Q(agent__icontains=word)
            return Q(event__in=named) | subject | who | Q(sequence=as_number(word) or 0)

        return Q(*map(shows, text.split()[:10]))

    def cells(self, row: LedgerEntry) -> Row:
        return {
            _("Entry"): Link(row.sequence, url_of(row)),
            _("When"): row.at,
            _("Who"): row.actor,
            _("What"): event_label(row.event),
            _("Event"): Code(row.event),
            _("Subject"): row.subject,
            _("Agent"): row.agent,
        }

    def panels(self, request: HttpRequest, row: LedgerEntry) -> Iterable[Panel]:
        yield Facts(_("Entry"), {**self.cells(row), **_subject(request, row)}, aside=False)
        if row.details:
            yield Text(_("Details"), as_yaml(row.details))
        hashes = {_("Content"): row.content_hash, _("This entry"): row.hash, _("Previous entry"): row.previous_hash}
        yield Facts(_("Hashes"), {name: Hash(digest) for name, digest in hashes.items()})


@button_on(LedgerEntry)
class Verify(Action[LedgerEntry]):
    slug = "verify"
    label = gettext_lazy("Verify the ledger")
    explanation = gettext_lazy("Recomputes every hash, and names the first entry that was changed or removed.")
    done = gettext_lazy("The ledger is intact.")
    permission = "kernel.view_ledgerentry"
    scope = "list"

    def perform(self) -> None:
        verify()


def _subject(request: HttpRequest, entry: LedgerEntry) -> Row:
    """A reason may describe its subject, so it is shown only to those who may open that."""
    label, _colon, number = entry.subject.partition(":")
    model = apps.get_model(label)
    if not admin.site.is_registered(model):
        # A label, say, has no page of its own, and is as private as its run.
        row = model._default_manager.filter(pk=number).first()
        if not (run := getattr(row, "run", None)):
            return {_("Reason"): entry.reason}
        model, number = type(run), run.pk
    pages = admin.site.get_model_admin(model)
    if pages.has_view_permission(request) and pages.get_queryset(request).filter(pk=number).exists():
        return {_("Subject"): Link(entry.subject, row_url(model, number)), _("Reason"): entry.reason}
    return {}
