"""Users and their tokens."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from kernel import accounts
from kernel.console.actions import Action, Once, WithReason, button_on
from kernel.console.cells import Badge
from kernel.console.fields import AgentField, LinesField, MomentField
from kernel.console.home import agents_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Panel, Row, Table
from kernel.console.vocabulary import label_of
from kernel.models import Token, User
from kernel.roles import Role


@admin.register(User)
class UserPages(Pages[User]):
    title = gettext_lazy("Users")
    empty = gettext_lazy("Add the people, agents and integrations that use ResolveAI.")
    menu = Menu(Section.GOVERN, 30, "group")
    search_hint = gettext_lazy("Name")
    agent_lookup = None

    def matching(self, text: str) -> Q:
        return Q(username__icontains=text)

    def for_list(self, rows: QuerySet[User]) -> QuerySet[User]:
        return rows.prefetch_related("groups")

    def cells(self, row: User) -> Row:
        return {
            _("Name"): row,
            _("Roles"): [Badge(role) for role in _roles(row)],
            _("Agents they may access"): row.agents or _("All"),
            _("State"): Badge("active" if row.is_active else "deactivated"),
            _("Last sign-in"): row.last_login,
        }

    def panels(self, request: HttpRequest, row: User) -> Iterable[Panel]:
        yield Facts(_("Account"), self.cells(row))
        yield Table(_("Tokens"), [_token_cells(token) for token in row.tokens.order_by("-pk")], empty=_("None yet."))


@admin.register(Token)
class TokenPages(Pages[Token]):
    title = gettext_lazy("Tokens")
    empty = gettext_lazy("An agent needs a token to send its runs. Add a user with the role Agent, then create one.")
    menu = Menu(Section.GOVERN, 30, tab=1)
    agent_lookup = None
    related = ["user"]

    def cells(self, row: Token) -> Row:
        return _token_cells(row)

    def panels(self, request: HttpRequest, row: Token) -> Iterable[Panel]:
        yield Facts(_("Token"), self.cells(row), aside=False)


def _roles(user: User) -> list[str]:
    return [*(["admin"] if user.is_superuser else []), *(group.name for group in user.groups.all())]


def _token_cells(token: Token) -> Row:
    return {
        _("Token"): token,
        _("User"): token.user,
        _("State"): Badge(token.state),
        _("Agent"): token.agent or _("All"),
        _("Expires"): token.expires_at,
        _("Last used"): token.last_used_at,
    }


class Access(Action[User]):
    roles = forms.MultipleChoiceField(
        label=gettext_lazy("Roles"),
        choices=lambda: [(role, label_of(role)) for role in ("admin", *Role)],
        widget=forms.CheckboxSelectMultiple,
    )
    known_agents = forms.MultipleChoiceField(
        label=gettext_lazy("Agents they may access"),
        help_text=gettext_lazy("With none here or below, they may access all."),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    agents = LinesField(label=gettext_lazy("Agents with no run yet"), help_text=gettext_lazy("One per line."))

    def prepare(self) -> None:
        self.choose_from("known_agents", [(name, name) for name in agents_of(self.user)])

    def access(self) -> dict[str, Any]:
        given = self.cleaned_data
        roles = [Role(role) for role in given["roles"] if role != "admin"]
        agents = list(dict.fromkeys((*given["known_agents"], *given["agents"])))
        return {"roles": roles, "admin": "admin" in given["roles"], "agents": agents}


@button_on(User)
class AddUser(Access):
    slug = "add"
    label = gettext_lazy("Add a user")
    done = gettext_lazy("The user was added.")
    permission = "kernel.add_user"
    scope = "list"
    tone = "primary"
    field_order = ["name", "roles", "password"]

    name = forms.CharField(label=gettext_lazy("Name"), max_length=150)
    password = forms.CharField(
        label=gettext_lazy("Password"),
        help_text=gettext_lazy("For people only. An agent or an integration holds a token instead."),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def perform(self) -> User:
        given = self.cleaned_data
        return accounts.add_user(given["name"], by=self.user, password=given["password"] or None, **self.access())


@button_on(User)
class ChangeAccess(Access):
    slug = "access"
    label = gettext_lazy("Change roles and agents")
    explanation = gettext_lazy("With single sign-on, the provider's groups set them again at the next sign-in.")
    done = gettext_lazy("The roles and agents were saved.")
    permission = "kernel.change_user"
    overwrites = True

    def prepare(self) -> None:
        super().prepare()
        known, own = agents_of(self.user), self.row.agents
        waiting = "\n".join(name for name in own if name not in known)
        self.initial.update(roles=_roles(self.row), known_agents=own, agents=waiting)

    def perform(self) -> str | None:
        accounts.set_access(self.row, by=self.user, **self.access())
        return reverse("admin:index") if self.row == self.user else None  # They may have given up this page.


@button_on(User)
class SetPassword(Action[User]):
    slug = "password"
    label = gettext_lazy("Change password")
    done = gettext_lazy("The password was changed.")
    permission = "kernel.change_user"

    password = forms.CharField(
        label=gettext_lazy("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    @classmethod
    def offered(cls, row: User) -> bool:
        return row.is_active and row.is_staff

    def perform(self) -> None:
        accounts.change_password(self.row, self.cleaned_data["password"], by=self.user)


@button_on(User)
class Deactivate(WithReason[User]):
    slug = "deactivate"
    label = gettext_lazy("Deactivate")
    explanation = gettext_lazy("Their sign-in and tokens stop working. What they did stays on record.")
    done = gettext_lazy("The user was deactivated.")
    permission = "kernel.change_user"
    tone = "danger"
    service = accounts.deactivate_user

    @classmethod
    def offered(cls, row: User) -> bool:
        return row.is_active


@button_on(User)
class Reactivate(WithReason[User]):
    slug = "reactivate"
    label = gettext_lazy("Reactivate")
    explanation = gettext_lazy("They can sign in again. Their old tokens are revoked.")
    done = gettext_lazy("The user was reactivated.")
    permission = "kernel.change_user"
    service = accounts.reactivate_user

    @classmethod
    def offered(cls, row: User) -> bool:
        return not row.is_active


@button_on(Token)
class CreateToken(Once[Token]):
    slug = "create"
    label = gettext_lazy("Create a token")
    permission = "kernel.manage_token"
    scope = "list"
    tone = "primary"

    holder = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"), label=gettext_lazy("User")
    )
    agent = AgentField(required=False)
    expires_at = MomentField(label=gettext_lazy("Expires"), required=False)

    def perform(self) -> HttpResponse:
        given = self.cleaned_data
        secret = accounts.create_token(
            given["holder"], by=self.user, agent=given["agent"], expires_at=given["expires_at"]
        )
        facts = {
            _("User"): str(given["holder"]),
            _("Agent"): given["agent"] or _("All"),
            _("Expires"): given["expires_at"],
        }
        return self.reveal(_("New token"), secret, facts)


@button_on(Token)
class RevokeToken(WithReason[Token]):
    slug = "revoke"
    label = gettext_lazy("Revoke")
    done = gettext_lazy("The token was revoked.")
    permission = "kernel.manage_token"
    tone = "danger"
    service = accounts.revoke_token

    @classmethod
    def offered(cls, row: Token) -> bool:
        return row.revoked_at is None
