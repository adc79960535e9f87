"""Users whom the provider vouches for. Their roles follow its groups at every sign-in."""

import re
from collections.abc import Iterable, Mapping
from itertools import count

from django.conf import settings
from django.contrib.auth.models import Group
from django.utils.translation import gettext as _

from kernel.documents import Document, Json, loads, parse
from kernel.errors import Forbidden, Invalid, located
from kernel.ledger import SYSTEM, Ledger, automatic
from kernel.models import User
from kernel.roles import PEOPLE, Role
from resolveai.operations.models import ExternalIdentity


class GroupGrant(Document):
    roles: tuple[Role, ...] = ()
    agents: tuple[str, ...] = ()
    """Empty means all."""
    admin: bool = False


def read_grants(text: str) -> dict[str, GroupGrant]:
    with located("RESOLVEAI_OIDC_GROUPS"):
        grants = parse(loads(text), dict[str, GroupGrant])
        if any(role not in PEOPLE for grant in grants.values() for role in grant.roles):
            raise Invalid("invalid_field", f"A person's roles are {', '.join(PEOPLE)}.")
    return grants


def granted(groups: Iterable[str], grants: Mapping[str, GroupGrant]) -> GroupGrant:
    """Every role of these groups, on the agents for which all of those roles were granted.

    A user has one reach. Were it the union, a viewer of everything who owns QA for one agent would own it for all.
    """
    held = [grants[group] for group in groups if group in grants]
    roles = sorted({role for grant in held for role in grant.roles})
    admin = any(grant.admin for grant in held)
    reaches = [_reach([grant for grant in held if role in grant.roles]) for role in roles]
    if admin:
        reaches = [_reach([grant for grant in held if grant.admin])]
    limits = [reach for reach in reaches if reach is not None]
    agents = set.intersection(*limits) if limits else set()
    return GroupGrant() if limits and not agents else GroupGrant(tuple(roles), tuple(sorted(agents)), admin)


def _reach(grants: list[GroupGrant]) -> set[str] | None:
    return {agent for grant in grants for agent in grant.agents} if all(grant.agents for grant in grants) else None


_NOTHING = GroupGrant()


def admit(claims: Mapping[str, Json]) -> User:
    """The user behind verified claims. A local user of the same name or email address is someone else."""
    groups = claims.get(settings.OIDC_GROUPS_CLAIM) or []
    grant = granted([groups] if isinstance(groups, str) else map(str, groups), read_grants(settings.OIDC_GROUPS))
    key = {"issuer": settings.OIDC_ISSUER, "subject": str(claims["sub"])}
    with automatic() as ledger:
        identity = ExternalIdentity.objects.filter(**key).first()
        if identity is None and grant != _NOTHING:
            identity = ExternalIdentity.objects.create(**key, user=_add_user(claims, ledger))
        if identity is not None:
            _follow(identity.user, grant, ledger)
    if identity is None or grant == _NOTHING:
        raise Forbidden("no_role", _("Your groups give you no role here, or roles with no agent in common."))
    if not identity.user.is_active:
        raise Forbidden("user_deactivated", _("Your user has been deactivated."))
    return identity.user


def _add_user(claims: Mapping[str, Json], ledger: Ledger) -> User:
    wanted = re.sub(r"[^\w.@+-]", "_", str(claims.get("preferred_username") or claims.get("email") or claims["sub"]))
    names = (wanted[:140] + (f"-{number}" if number > 1 else "") for number in count(1))
    name = next(each for each in names if each != SYSTEM and not User.objects.filter(username__iexact=each).exists())
    user = User.objects.create_user(name)
    ledger.record("user.added", user, name=name, issuer=settings.OIDC_ISSUER)
    return user


def _follow(user: User, grant: GroupGrant, ledger: Ledger) -> None:
    roles = sorted(user.groups.values_list("name", flat=True))
    if (roles, user.agents, user.is_superuser) != (list(grant.roles), list(grant.agents), grant.admin):
        user.agents, user.is_superuser, user.is_staff = list(grant.agents), grant.admin, grant != _NOTHING
        user.save()
        user.groups.set(Group.objects.filter(name__in=grant.roles))
        ledger.record("user.roles_changed", user, roles=grant.roles, admin=grant.admin, agents=grant.agents)
