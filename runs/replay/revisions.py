"""Revisions that can be run: resolving a name, keeping its source, and noticing when it has moved."""

from collections.abc import Mapping

from django.conf import settings as django_settings

from resolveai.kernel.errors import NotFound, Problem
from resolveai.kernel.governance import automatic, governed
from resolveai.kernel.models import User
from runs.models import Agent, Revision
from runs.replay.config import AgentSettings, agent_settings
from runs.replay.loading import fingerprint, load
from runs.replay.models import SourceTree
from runs.replay.trees import Tree, pack, unpack

CURRENT = "current"
"""The name of a revision that was the source as it stood."""


def settings_of(agent: Agent | str) -> AgentSettings:
    return agent_settings(str(agent), django_settings.REPLAY_FILE)


def resolve_revision(
    agent: Agent, *, by: User | None, name: str | None = None, config: Mapping[str, str] | None = None
) -> Revision:
    """`name` is a revision in resolveai.toml or a git ref. None is the source as it stands."""
    if by:
        by.require("replay.run_batch", agent=agent.name)
    settings = settings_of(agent)
    source, tree = load(settings, None if name == CURRENT and name not in settings.revisions else name, config)
    identity = {"agent": agent, "name": (name or CURRENT)[:200], "fingerprint": fingerprint(settings, source)}
    if not SourceTree.objects.filter(pk=source.tree).exists():
        SourceTree.objects.bulk_create([SourceTree(tree.digest, pack(tree))], ignore_conflicts=True)
    with governed(by, "replay.run_batch", agent=agent.name) if by else automatic() as ledger:
        revision, created = Revision.objects.get_or_create(**identity, defaults={"source": source})
        if created:
            ledger.record("revision.registered", revision, content_hash=revision.fingerprint, commit=source.commit)
    return revision


def has_moved(revision: Revision) -> bool:
    """Whether its name has come to mean other source or configuration.

    A machine that does not have the source goes by what has been registered since.
    """
    try:
        settings = settings_of(revision.agent)
        source, _ = load(settings, revision.source.ref, revision.source.overrides)
    except Problem:
        later = revision.agent.revisions.filter(name=revision.name, pk__gt=revision.pk)
        return any(each.source.tree and each.source.overrides == revision.source.overrides for each in later)
    return fingerprint(settings, source) != revision.fingerprint


def runnable(revision: Revision, *, by: User | None = None) -> Revision | None:
    """The revision if its source is kept, else what its name resolves to here, else None."""
    if why_not_runnable(revision) is None:
        return revision
    try:
        return resolve_revision(revision.agent, by=by, name=revision.source.ref or revision.name)
    except NotFound:
        return None


def why_not_runnable(revision: Revision) -> str | None:
    if SourceTree.objects.filter(pk=revision.source.tree).exists():
        return None
    return (
        f"The source of the revision {revision.name!r} is not known here. Record runs under a git commit, "
        f"or add [agents.{revision.agent}.revisions.{revision.name}] to resolveai.toml."
    )


def kept_tree(digest: str) -> Tree | None:
    kept = SourceTree.objects.filter(pk=digest).first()
    return unpack(bytes(kept.archive)) if kept else None
