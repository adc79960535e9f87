"""Users and their tokens."""

import getpass
import hashlib
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.contrib.auth.models import Group
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from kernel.errors import Invalid, Refused
from kernel.ledger import SYSTEM, Ledger, governed, take_turn
from kernel.models import Token, User
from kernel.names import check_agent_names
from kernel.roles import PEOPLE, Role

_OPERATOR = "operator:"
_LAST_USE_PRECISION = timedelta(minutes=1)


def local_operator() -> User:
    """Whoever runs a command on the data folder: named after their account, unable to sign in."""
    name = _OPERATOR + getpass.getuser()
    return User.objects.get_or_create(username=name, defaults={"is_superuser": True, "password": "!"})[0]


def add_user(
    name: str,
    roles: Sequence[Role],
    *,
    by: User,
    password: str | None = None,
    admin: bool = False,
    agents: Sequence[str] = (),
) -> User:
    """Add a user. An `admin` holds every permission, and alone manages users and tokens."""
    user = User(username=name, is_superuser=admin, is_staff=signs_in(roles, admin=admin), agents=list(agents))
    check_agent_names(agents)
    _set_password(user, password if user.is_staff else None)
    with governed(by, "kernel.add_user") as ledger:
        if name == SYSTEM or User.objects.filter(username__iexact=name).exists():
            raise Refused("user_exists", f"The name {name!r} is taken. Choose another.")
        try:
            user.full_clean()
        except ValidationError as error:
            raise Invalid("invalid_field", f"`name`: {' '.join(error.messages)}") from None
        user.save()
        user.groups.set(Group.objects.filter(name__in=roles))
        ledger.record("user.added", user, name=name, roles=sorted(roles), admin=admin, agents=list(agents))
    return user


def set_access(user: User, roles: Sequence[Role], *, by: User, admin: bool, agents: Sequence[str]) -> None:
    """Replace the user's roles and agents. It holds for their tokens at once."""
    if not (roles or admin):
        raise Invalid("no_role", "Give at least one role. To take all access away, deactivate the user.")
    check_agent_names(agents)
    with governed(by, "kernel.change_user", lock=user) as ledger:
        _require_no_operator(user)
        if agents or not admin:
            _require_another_admin(user)
        user.is_superuser, user.is_staff, user.agents = admin, signs_in(roles, admin=admin), list(agents)
        user.save(update_fields=["is_superuser", "is_staff", "agents"])
        user.groups.set(Group.objects.filter(name__in=roles))
        ledger.record("user.roles_changed", user, roles=sorted(roles), admin=admin, agents=list(agents))


def change_password(user: User, password: str, *, by: User) -> None:
    if not user.is_staff:
        raise Refused("no_sign_in", f"{user} does not sign in. Give it a token instead.")
    _set_password(user, password)
    with governed(by, "kernel.change_user") as ledger:
        user.save(update_fields=["password"])
        ledger.record("user.password_changed", user, name=user.username)


def change_own_password(user: User, old: str, new: str) -> None:
    """Change a user's password, for which knowing the old one is the permission."""
    if not user.check_password(old):
        raise Refused("wrong_password", "The old password is not right.")
    _set_password(user, new)
    with transaction.atomic():
        take_turn()
        user.save(update_fields=["password"])
        Ledger(user.username).record("user.password_changed", user, name=user.username)


def deactivate_user(user: User, *, by: User, reason: str = "") -> None:
    with governed(by, "kernel.change_user", lock=user) as ledger:
        _require_no_operator(user)
        _require_another_admin(user)
        user.is_active = False
        user.save(update_fields=["is_active"])
        ledger.record("user.deactivated", user, reason=reason, name=user.username)


def reactivate_user(user: User, *, by: User, reason: str = "") -> None:
    """Let a user back in. Their old tokens are revoked, since a leaked one may be why they were deactivated."""
    with governed(by, "kernel.change_user", lock=user) as ledger:
        if user.is_active:
            raise Refused("already_active", f"{user} is active.")
        user.is_active = True
        user.save(update_fields=["is_active"])
        revoked = user.tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
        ledger.record("user.reactivated", user, reason=reason, name=user.username, tokens_revoked=revoked)


def signs_in(roles: Sequence[Role], *, admin: bool = False) -> bool:
    return admin or any(role in PEOPLE for role in roles)


def create_token(user: User, *, by: User, agent: str = "", expires_at: datetime | None = None) -> str:
    """Make a token and return its secret, which cannot be shown again."""
    secret = f"rai_{secrets.token_urlsafe(32)}"
    check_agent_names([agent])
    with governed(by, "kernel.manage_token") as ledger:
        if not user.is_active:
            raise Refused("deactivated", f"{user} is deactivated, so no token of theirs would work. Reactivate them.")
        if expires_at and expires_at <= timezone.now():
            raise Invalid("invalid_field", "`expires_at` has passed. Choose a later time, or none.")
        if agent and user.agents and agent not in user.agents:
            reach = ", ".join(user.agents)
            raise Invalid("agent_out_of_reach", f"{user} may only access {reach}, so this token could reach nothing.")
        token = user.tokens.create(prefix=secret[:12], digest=_digest(secret), agent=agent, expires_at=expires_at)
        ledger.record("token.created", token, user=user.username)
    return secret


def revoke_token(token: Token, *, by: User, reason: str = "") -> None:
    with governed(by, "kernel.manage_token", lock=token) as ledger:
        if token.revoked_at:
            raise Refused("already_revoked", "This token is already revoked.")
        token.revoked_at = timezone.now()
        token.save(update_fields=["revoked_at"])
        ledger.record("token.revoked", token, reason=reason)


def authenticate(secret: str) -> User | None:
    """The active user behind a live token. In SQL, since the ORM takes longer to build a query than to run it."""
    now = timezone.now()
    token = next(iter(Token.objects.raw("SELECT * FROM kernel_token WHERE digest = %s", [_digest(secret)])), None)
    if token is None or token.revoked_at or (token.expires_at and token.expires_at <= now):
        return None
    (token.user,) = User.objects.raw("SELECT * FROM kernel_user WHERE id = %s", [token.user_id])
    if not token.user.is_active:
        return None
    if token.last_used_at is None or now - token.last_used_at > _LAST_USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    token.user.token = token
    return token.user


def _require_no_operator(user: User) -> None:
    if user.username.startswith(_OPERATOR):
        raise Refused("local_operator", f"Commands act as {user}, and none would work again. Revoke its tokens.")


def _require_another_admin(leaving: User) -> None:
    admins = User.objects.filter(is_superuser=True, is_staff=True, is_active=True)
    if [each for each in admins if not each.agents] == [leaving]:
        raise Refused("last_admin", f"{leaving} is the only admin of all agents. Make another first.")


def _set_password(user: User, password: str | None) -> None:
    if password is not None:
        try:
            validate_password(password, user)
        except ValidationError as error:
            raise Invalid("weak_password", " ".join(error.messages)) from None
    user.set_password(password)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
