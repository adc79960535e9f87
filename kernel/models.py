"""Who acts, with which credential, and the ledger of what they did."""

from typing import Any

from django.contrib.auth.models import AbstractUser, Group
from django.db import connection, models
from django.utils import timezone
from django.utils.functional import cached_property

from kernel.documents import Json
from kernel.errors import Forbidden
from kernel.fields import DocumentField
from kernel.immutability import Immutable

_OVER_ACCOUNTS = {f"kernel.{name}" for name in ("add_user", "change_user", "view_user", "manage_token", "view_token")}
"""Whoever is limited to some agents has none of these, or could make an account with no limit."""

_PERMISSIONS_OF_ROLES = """
SELECT kind.app_label, permission.codename
FROM kernel_user_groups membership
JOIN auth_group_permissions granted ON granted.group_id = membership.group_id
JOIN auth_permission permission ON permission.id = granted.permission_id
JOIN django_content_type kind ON kind.id = permission.content_type_id
WHERE membership.user_id = %s
"""


class User(AbstractUser):
    """A person, an agent, an integration or a local operator. Deactivated, never deleted."""

    agents = models.JSONField(default=list, blank=True, help_text="Agents within reach. Empty means all.")

    token: "Token | None" = None
    """The token that this request came with."""

    @property
    def reach(self) -> frozenset[str] | None:
        """The names of the agents that this user may see and act on; None for all."""
        own = frozenset(self.agents) or None
        if self.token is None or not self.token.agent:
            return own
        return frozenset({self.token.agent}) & (own or {self.token.agent})

    def has_perm(self, perm: str, obj: object = None) -> bool:
        """Permissions come from roles alone. Every request asks, so this is one query where Django's is two."""
        if perm in _OVER_ACCOUNTS and self.reach is not None:
            return False
        return self.is_active and (self.is_superuser or perm in self._permissions)

    @cached_property
    def _permissions(self) -> set[str]:
        with connection.cursor() as cursor:
            cursor.execute(_PERMISSIONS_OF_ROLES, [self.pk])
            return {f"{label}.{codename}" for label, codename in cursor.fetchall()}

    def require(self, permission: str, *, agent: str | None = None) -> None:
        if not self.has_perm(permission):
            label, _, codename = permission.partition(".")
            holders = Group.objects.filter(permissions__content_type__app_label=label, permissions__codename=codename)
            roles = " or ".join(holders.order_by("name").values_list("name", flat=True))
            needed = f"the role {roles}" if roles else "an admin of all agents"
            raise Forbidden("permission_denied", f"{self} lacks {permission}. This needs {needed}.")
        if agent is not None and self.reach is not None and agent not in self.reach:
            raise Forbidden("agent_out_of_reach", f"{self} may not act on the agent {agent!r}.")

    def within_reach(self, rows: "models.QuerySet[Any]", agent: str = "agent") -> "models.QuerySet[Any]":
        """Narrow rows to this user's agents. `agent` is the lookup from a row to its agent."""
        if self.reach is None:
            return rows
        return rows.filter(**{f"{agent}__name__in" if agent else "name__in": self.reach})


class Token(models.Model):
    """An API credential. Only its hash is kept."""

    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    prefix = models.CharField(max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    agent = models.CharField(max_length=200, blank=True, help_text="The one agent that it is limited to.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        permissions = [("manage_token", "Can create and revoke tokens")]

    def __str__(self) -> str:
        return f"{self.prefix}…"

    @property
    def state(self) -> str:
        """`active` only if a request with it could do anything."""
        if self.revoked_at:
            return "revoked"
        if self.expires_at and self.expires_at <= timezone.now():
            return "expired"
        if not self.user.is_active:
            return "deactivated"
        return "out_of_reach" if self.agent and self.user.agents and self.agent not in self.user.agents else "active"


class LedgerEntry(Immutable):
    """One governance action, chained to the one before. Its hash covers the reason's, so the reason can be erased."""

    erasable_fields = ("reason", "reason_salt")

    sequence = models.PositiveBigIntegerField(primary_key=True)
    at = models.DateTimeField()
    actor = models.CharField(max_length=150)
    event = models.CharField(max_length=100, db_index=True)
    agent = models.CharField(max_length=200, blank=True, db_index=True)
    subject = models.CharField(max_length=150, db_index=True)
    reason = models.TextField(blank=True)
    reason_salt = models.CharField(max_length=32, null=True, editable=False)  # noqa: DJ001
    reason_hash = models.CharField(max_length=64, blank=True, editable=False)
    content_hash = models.CharField(max_length=64, blank=True)
    details = DocumentField[dict[str, Json]](dict[str, Json], default=dict)
    previous_hash = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        verbose_name_plural = "ledger"

    def __str__(self) -> str:
        return f"{self.sequence} {self.event}"


class QueuedEntry(models.Model):
    """An event that found the ledger busy. It commits with what it tells of, and the next writer chains it."""

    at = models.DateTimeField()
    event = models.CharField(max_length=100)
    agent = models.CharField(max_length=200, blank=True)
    subject = models.CharField(max_length=150)
    content_hash = models.CharField(max_length=64, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.event} of {self.subject}"

    def entry(self, actor: str) -> LedgerEntry:
        names = ("at", "event", "agent", "subject", "content_hash")
        return LedgerEntry(actor=actor, **{name: getattr(self, name) for name in names})


class Schedule(models.Model):
    """When a periodic task is next due. Whichever process moves the time on sends the task."""

    task = models.CharField(max_length=200, primary_key=True)
    due_at = models.DateTimeField()
