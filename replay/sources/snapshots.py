"""Copies of source, so that a revision still runs after its folder has been edited."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.conf import settings as django_settings
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Left, Right

from contracts.revision import RevisionSource
from kernel.errors import NotFound, Problem
from replay.config import AgentSettings, agent_settings
from replay.models import KeptFolder, SourceTree
from replay.sources.copies import restored, stored
from replay.sources.loader import load, originals
from replay.sources.trees import Tree, pack, unpack
from resolveai_sdk.revisions import DIRTY, STAMP_LENGTH, stamps
from runs.models import Agent, Revision, Run

_NEWEST = 50


def keep_tree(tree: Tree, settings: AgentSettings) -> None:
    if not SourceTree.objects.filter(pk=tree.digest).exists():
        SourceTree.objects.bulk_create([SourceTree(tree.digest, pack(stored(tree, settings)))], ignore_conflicts=True)


def kept_tree(digest: str) -> Tree | None:
    kept = SourceTree.objects.filter(pk=digest).first()
    return unpack(bytes(kept.archive)) if kept else None


def runnable_tree(settings: AgentSettings, source: RevisionSource) -> Tree:
    """The stored copy, with the data and secrets that it withholds."""
    if not (kept := kept_tree(source.tree or "")):
        raise NotFound("revision_not_runnable", "No copy of this revision's source is kept.")
    tree = restored(kept, settings, originals(settings, source))
    if source.commit and (lacking := sorted(set(tree.left_out).difference(kept.left_out))):
        advice = f"Fetch that commit into {settings.folder(source.ref)}, or list the file under `include`."
        raise NotFound("revision_not_runnable", f"{lacking[0]} of {source.commit[:12]} is not stored. {advice}")
    return tree


def kept_folder(agent: Agent, revision: str) -> Tree | None:
    """The source behind a name that the SDK gave to uncommitted code."""
    found = KeptFolder.objects.filter(agent=agent.name, stamp=_stamp_in(revision)).order_by("pk").first()
    return kept_tree(found.tree_id) if found and revision.endswith(DIRTY) else None


def copies_of_revision() -> QuerySet[KeptFolder]:
    """For a subquery of revisions: the copies under the stamp in the revision's name."""
    stamp = Left(Right(OuterRef("name"), STAMP_LENGTH + len(DIRTY)), STAMP_LENGTH)
    return KeptFolder.objects.filter(agent=OuterRef("agent__name"), stamp=stamp)


def unkept_revisions() -> QuerySet[Revision]:
    return Revision.objects.filter(name__endswith=DIRTY, fingerprint="").exclude(Exists(copies_of_revision()))


def keep_recorded_sources() -> None:
    """Copy each folder that resolveai.toml names, if it holds the uncommitted source of a recorded run."""
    wanted = list(unkept_revisions().order_by("-pk").values_list("agent__name", "name")[:_NEWEST])
    for agent in {agent for agent, _ in wanted}:
        with suppress(Problem):  # Whoever replays this agent is told what is wrong.
            settings = agent_settings(agent, django_settings.REPLAY_FILE)
            keep_folder(agent, settings, {_stamp_in(name) for owner, name in wanted if owner == agent})


def keep_folder(agent: str, settings: AgentSettings, wanted: Collection[str] | None = None) -> None:
    """Copy the source under the folder's stamp or, given `wanted`, under those of them that the folder bears out."""
    source, configured = settings.folder(), Path(settings.file).parent
    # The SDK's idea of the project is one of these. A stamp of any smaller folder would vouch for too little.
    for project in {source, configured if source.is_relative_to(configured) else source}:
        with suppress(OSError):  # A file went away while it was read.
            _keep(agent, settings, project, wanted)


def _keep(agent: str, settings: AgentSettings, project: Path, wanted: Collection[str] | None) -> None:
    found = stamps(project)
    files = list(found)
    for count, stamp in enumerate(found.values(), 1):
        if count == len(found) if wanted is None else stamp in wanted:
            tree = _as_it_ran(settings, set(files[:count]), set(files[count:]), _first_run_at(agent, stamp))
            if stamps(project) == found:  # Nobody saved an edit meanwhile.
                keep_tree(tree, settings)
                KeptFolder.objects.get_or_create(agent=agent, stamp=stamp, tree_id=tree.digest)


def _as_it_ran(settings: AgentSettings, stamped: set[Path], added_since: set[Path], ran_at: datetime | None) -> Tree:
    """A stamp covers no data or hidden file. One that changed after the run may hold the very edit under test."""

    def was_there(path: Path) -> bool:
        if path in added_since:
            return False
        return path in stamped or ran_at is None or path.stat().st_mtime <= ran_at.timestamp()

    source, tree = settings.folder(), load(settings).tree
    return tree._replace(files=[file for file in tree.files if was_there(source / file.name)])


def _first_run_at(agent: str, stamp: str) -> datetime | None:
    revisions = Revision.objects.filter(agent__name=agent, name__endswith=stamp + DIRTY)
    runs = Run.objects.filter(revision__in=list(revisions), origin=Run.Origin.RECORDED)
    return runs.order_by("pk").values_list("started_at", flat=True).first()


def _stamp_in(revision: str) -> str:
    return revision.removesuffix(DIRTY)[-STAMP_LENGTH:]
