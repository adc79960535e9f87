"""Revisions that can be run: resolving a name, and noticing when it has moved."""

import shlex
from collections.abc import Mapping
from contextlib import suppress

from django.conf import settings as django_settings
from django.db.models import Exists, OuterRef
from msgspec.structs import replace

from contracts.revision import RevisionSource
from kernel.errors import NotFound, Problem
from kernel.ledger import Ledger, automatic, governed
from kernel.models import User
from replay.config import AgentSettings, agent_settings
from replay.models import KeptFolder, SourceTree, Trial
from replay.sources.loader import Loaded, fingerprint, installed, load
from replay.sources.snapshots import keep_folder, keep_tree, kept_folder
from resolveai_sdk.revisions import DIRTY
from runs.models import Agent, Revision

CURRENT = "current"
"""The name of a revision that was the source as it stood."""

_COPIES_NAMED = 3
_RECORDED_KEPT = 3


def settings_of(agent: Agent | str) -> AgentSettings:
    return agent_settings(str(agent), django_settings.REPLAY_FILE)


def resolve_revision(
    agent: Agent,
    *,
    by: User | None,
    name: str | None = None,
    config: Mapping[str, str] | None = None,
    recorded: bool = False,
    loaded: Loaded | None = None,
) -> Revision:
    """`name` is a revision in resolveai.toml, a git ref or a kept folder. None is the source as it stands.

    What was `recorded` under that name, like a kept folder, has the settings with which it was first loaded.
    `loaded` is what the caller has just read under that name.
    """
    if by:
        by.require("replay.run_batch", agent=agent.name)
    settings = settings_of(agent)
    name = None if name == CURRENT and name not in settings.revisions else name
    kept = kept_folder(agent, name) if name else None
    earlier = _sources_named(agent, name) if name and (kept or recorded) else ()
    if not loaded or loaded.source.ref != name or kept:
        loaded = load(settings, name, config, kept, earlier)
    source, tree, _ = loaded
    keep_tree(tree, settings)
    if name is None and not KeptFolder.objects.filter(agent=agent.name, tree=source.tree).exists():
        keep_folder(agent.name, settings)
    with governed(by, "replay.run_batch", agent=agent.name) if by else automatic() as ledger:
        return register_revision(agent, name or CURRENT, fingerprint(settings, source), source, ledger)


def register_revision(agent: Agent, name: str, fingerprint: str, source: RevisionSource, ledger: Ledger) -> Revision:
    """A branch may move to a commit with the same files. That is another revision, so that evidence names it."""
    origin = (source.commit or source.tree or "")[:12]
    for each in (name[:200], f"{name[:180]} at {origin}"):
        revision, created = agent.revisions.get_or_create(
            name=each, fingerprint=fingerprint, defaults={"source": source}
        )
        if (revision.source.commit, revision.source.tree) == (source.commit, source.tree):
            break
    if created:
        ledger.record("revision.registered", revision, content_hash=fingerprint, commit=source.commit)
    return revision


def has_moved(revision: Revision) -> bool:
    """Whether its name has come to mean other source or configuration.

    A machine that does not have the source goes by what has been registered since.
    """
    try:
        settings = settings_of(revision.agent)
        source = load(settings, revision.source.ref, revision.source.overrides).source
    except Problem:
        later = revision.agent.revisions.filter(name=revision.name, pk__gt=revision.pk)
        return any(each.source.tree and each.source.overrides == revision.source.overrides for each in later)
    if not (revision.source.entry and revision.source.packages):  # A CI job's packages are not this machine's.
        source = replace(source, packages=revision.source.packages)
    return fingerprint(settings, source) != revision.fingerprint


def as_installed(revision: Revision) -> Revision:
    """The same source and settings with today's packages, which are what its trials would run on."""
    with suppress(Problem):  # Whoever replays this agent is told what is wrong.
        settings = settings_of(revision.agent)
        source = replace(revision.source, packages=installed(settings, revision.source.ref).digest)
        if source.packages and source != revision.source:
            with automatic() as ledger:
                return register_revision(revision.agent, revision.name, fingerprint(settings, source), source, ledger)
    return revision


def runnable(revision: Revision, *, by: User | None = None) -> Revision | None:
    """The revision if its source is kept, else what its name resolves to here, else None."""
    if why_not_runnable(revision) is None:
        return as_installed(revision)
    name = revision.source.ref or revision.name
    try:
        return resolve_revision(revision.agent, by=by, name=name, recorded=True)
    except NotFound:
        return None


def keep_recorded_settings(agent: Agent) -> None:
    """Load the newest recorded revisions now, so that a later edit of resolveai.toml does not change them too."""
    loaded = {revision.name for revision in agent.revisions.exclude(fingerprint="") if revision.source.entry}
    for revision in agent.revisions.filter(fingerprint="").order_by("-pk")[:_RECORDED_KEPT]:
        if revision.name not in loaded:
            with suppress(Problem):  # Whoever replays this agent is told what is wrong.
                runnable(revision)


def _sources_named(agent: Agent, name: str) -> list[RevisionSource]:
    """Oldest first. One whose trials all ended in an error had settings that were not right yet."""
    trials = Trial.objects.filter(revision=OuterRef("pk"), state__in=[Trial.State.JUDGED, Trial.State.LOST])
    workable = ~Exists(trials) | Exists(trials.filter(error="", state=Trial.State.JUDGED))
    return [revision.source for revision in agent.revisions.filter(workable, name=name).order_by("pk")]


def why_not_runnable(revision: Revision) -> str | None:
    if SourceTree.objects.filter(pk=revision.source.tree).exists():
        return None
    return f"The source of the revision {revision.name!r} is not known here. {how_to_get_source(revision)}"


def how_to_get_source(revision: Revision) -> str:
    if not revision.name.endswith(DIRTY):
        section = f"[agents.{revision.agent}.revisions.{revision.name}]"
        return f"It is no git ref here. Fetch it, or give its `ref` or `source` under {section} in resolveai.toml."
    return (
        "Its runs name no commit, and no folder with just its files was seen here. If you edited them, put them back, "
        f"run `resolveai replay --agent {shlex.quote(revision.agent.name)} --last 1` there, and edit again. "
        "Where the agent is deployed without git, set RESOLVEAI_REVISION to its commit."
    )


def kept_folders(agent: Agent, besides: str | None = None) -> str:
    """A sentence that names the newest copies, of which a person may know that one is what ran. Empty if none."""
    newest = KeptFolder.objects.filter(agent=agent.name).exclude(tree=besides).order_by("-pk")[:_COPIES_NAMED]
    named = ", ".join(f"{copy} ({copy.seen_at:%Y-%m-%d %H:%M} UTC)" for copy in newest)
    return named and f"Copies of its folder can be pinned by these names: {named}."
