"""A button with a form that calls a service. A refusal is shown above the form, which keeps what was typed."""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from django import forms
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from kernel.console.fields import AgentField, ReasonField
from kernel.console.home import agents_of
from kernel.console.panels import Panel, Row
from kernel.console.responses import list_url, page, url_of, user_of
from kernel.console.vocabulary import event_label, label_of
from kernel.errors import Problem, Refused
from kernel.ledger import take_turn, timeline
from kernel.models import LedgerEntry, User

M = TypeVar("M", bound=Model)
A = TypeVar("A", bound="type[Action[Any]]")

_FIELD = re.compile(r"`(\$?[\w.]*\.)?(?P<name>[a-z_]+)`")

Scope: TypeAlias = Literal["row", "selection", "list"]
Outcome: TypeAlias = Model | HttpResponse | forms.Form | str | None
"""What comes next: a row's page, a response, this form again, an address or, for None, the page of the button."""


class Action(forms.Form, Generic[M]):
    slug: ClassVar[str]
    label: ClassVar[StrOrPromise]
    permission: ClassVar[str]
    """Decides who sees the button. The service checks for itself."""
    done: ClassVar[StrOrPromise] = ""
    explanation: ClassVar[StrOrPromise] = ""
    scope: ClassVar[Scope] = "row"
    """What it acts on: one row, the ticked rows of a list (or one, from its page), or none."""
    states: ClassVar[Sequence[str]] = ()
    """The states in which the button is shown. None means all."""
    tone: ClassVar[Literal["", "primary", "danger", "minor"]] = ""
    has_button: ClassVar[bool] = True
    overwrites: ClassVar[bool] = False
    """The service would replace what someone else wrote, so nobody may act between our check and its work."""
    template: ClassVar[str] = "console/action.html"

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, request: HttpRequest, rows: Sequence[M] = (), *, bound: bool = False) -> None:
        data, files = (request.POST.copy(), request.FILES) if bound else (None, None)
        super().__init__(data, files, label_suffix="", auto_id=f"{self.slug}-%s")
        self.request, self.user, self.rows = request, user_of(request), rows
        self.refusal: Problem | None = None
        self.back = ""
        self.initial["seen"] = self.version()
        for field in self.fields.values():
            if isinstance(field, AgentField):
                field.offer(agents_of(self.user))
        self.prepare()

    @property
    def row(self) -> M:
        return self.rows[0]

    @classmethod
    def offered(cls, row: M) -> bool:
        """Whether it applies to the row as that is now."""
        return not cls.states or getattr(row, "state", None) in cls.states

    def prepare(self) -> None:
        """Set the choices and initial values that depend on the user or the row."""

    def panels(self) -> Iterable[Panel]:
        """What to read before acting."""
        return ()

    def perform(self) -> Outcome:
        raise NotImplementedError

    def subjects(self) -> Sequence[Model]:
        """The rows on which somebody else's action makes this form stale."""
        return self.rows

    def version(self) -> str:
        latest = self._latest_entry()
        return str(latest.sequence if latest else 0)

    def attempt(self) -> Outcome:
        """Perform the action or, if it is refused, keep the reason in `refusal`."""
        try:
            with transaction.atomic() if self.overwrites else nullcontext():
                if self.overwrites:
                    take_turn()
                self._require_fresh()
                return self.perform()
        except Problem as problem:
            problem.message = _FIELD.sub(self._label, problem.message)
            self.refusal = problem
            return None

    def choose_from(self, name: str, options: Any) -> None:
        """Give a field its rows, its pairs of value and label or, for free text, its suggestions."""
        field = self.fields[name]
        if isinstance(field, forms.ModelChoiceField):
            field.queryset = options
        elif isinstance(field, forms.ChoiceField):
            field.choices = options
        else:
            field.widget.choices = options

    def _label(self, named: re.Match[str]) -> str:
        """A service names a field as the API does, and the form has its own word for it."""
        name = named["name"]
        if field := self.fields.get(name) or self.fields.get(f"{name}s"):
            return f"“{field.label or label_of(name)}”"
        return f"“{label_of(name)}”" if named.start() == 0 and "_" in name else named[0]

    def _require_fresh(self) -> None:
        seen, now = self.cleaned_data["seen"], self.version()
        if seen and seen != now:
            self.data["seen"] = now  # type: ignore[index]  # our own copy: having been told, the user may send again
            message = _("This changed after you opened the form, so nothing was saved. What you typed is kept below.")
            if latest := self._latest_entry():
                last = _("Last change: %(event)s, by %(actor)s.")
                message = f"{message} {last % {'event': event_label(latest.event), 'actor': latest.actor}}"
            raise Refused("stale_form", message)

    def _latest_entry(self) -> LedgerEntry | None:
        return timeline(self.subjects()).last() if self.rows else None


class WithReason(Action[M]):
    """All that it does is to call `service(row, by=user, reason=reason)`, with all the rows of a selection."""

    service: ClassVar[Callable[..., object]]

    reason = ReasonField(required=False)

    def perform(self) -> None:
        subject = self.rows if self.scope == "selection" else self.row
        type(self).service(subject, by=self.user, reason=self.cleaned_data["reason"])


class Once(Action[M]):
    """It answers with a secret, which a reload would ask for again."""

    nonce = forms.CharField(widget=forms.HiddenInput, required=False, initial=secrets.token_hex)

    def attempt(self) -> Outcome:
        nonce, used = self.cleaned_data["nonce"], self.request.session.get("used_nonces", [])
        if nonce and nonce in used:
            self.data["nonce"] = secrets.token_hex()  # type: ignore[index]  # our own copy
            message = _("This form was sent already, and its secret is not shown twice. Send it again to make another.")
            self.refusal = Refused("already_sent", message)
            return None
        outcome = super().attempt()
        if not self.refusal:
            self.request.session["used_nonces"] = [*used[-20:], nonce]
        return outcome

    def reveal(self, title: str, secret: str, facts: Row) -> HttpResponse:
        """The secret is in this one response, and in no session or message store."""
        return page(self.request, "console/secret.html", title, secret=secret, facts=facts, back=self.back)


class Button(NamedTuple):
    label: StrOrPromise
    url: str
    tone: str
    dialog: bool = True


Links: TypeAlias = Callable[[Any, User], Iterable[Button]]

ACTIONS: dict[type[Model], dict[str, type[Action[Any]]]] = defaultdict(dict)
_LINKS: dict[type[Model], list[Links]] = defaultdict(list)


def button_on(model: type[Model]) -> Callable[[A], A]:
    """Put an action on a model's pages. A later app may add to an earlier one's."""

    def register(action: A) -> A:
        ACTIONS[model][action.slug] = action
        return action

    return register


def links_on(model: type[Model]) -> Callable[[Links], Links]:
    """Give a row's page buttons that lead elsewhere: to another page, or to another row's action."""

    def register(links: Links) -> Links:
        _LINKS[model].append(links)
        return links

    return register


def row_buttons(row: Model, user: User) -> list[Button]:
    actions = [*_allowed(type(row), user, "row"), *_allowed(type(row), user, "selection")]
    own = [_button(action, url_of(row, action.slug)) for action in actions if action.has_button and action.offered(row)]
    return [*(button for links in _LINKS[type(row)] for button in links(row, user)), *own]


def list_buttons(model: type[Model], user: User, scope: Scope) -> list[Button]:
    return [_button(action, f"{list_url(model)}do/{action.slug}/") for action in _allowed(model, user, scope)]


def toolbar(buttons: Sequence[Button]) -> dict[str, list[Button]]:
    """For `console/buttons.html`: the primary button last, and the minor ones in a menu."""
    shown = sorted((each for each in buttons if each.tone != "minor"), key=lambda each: each.tone == "primary")
    return {"buttons": shown, "minor": [each for each in buttons if each.tone == "minor"]}


def _allowed(model: type[Model], user: User, scope: Scope) -> list[type[Action[Any]]]:
    return [each for each in ACTIONS[model].values() if each.scope == scope and user.has_perm(each.permission)]


def _button(action: type[Action[Any]], url: str) -> Button:
    return Button(action.label, url, action.tone, dialog=action.template == Action.template)
