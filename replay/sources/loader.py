"""From a revision's name to its source and configuration, on this machine."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from contracts.revision import MODEL_SWAP, RevisionSource
from kernel.documents import parse
from kernel.errors import Invalid, NotFound
from kernel.hashes import digest
from kernel.home import home
from replay.config import AgentSettings, Launcher, Value
from replay.sources.git import git
from replay.sources.packages import Packages, packages_of
from replay.sources.trees import Selection, Tree, read_commit, read_folder

_IMPORT = re.compile(rb"(?:\bimport |\bfrom |, )(\w+)")
"""It finds too much, which does no harm."""


class RevisionSettings(Launcher, forbid_unknown_fields=False):
    """What of resolveai.toml belongs to a revision. The rest says what this machine allows, and holds for all."""

    config: dict[str, Value] = {}


class Loaded(NamedTuple):
    source: RevisionSource
    tree: Tree
    packages: Packages | None = None


def load(
    settings: AgentSettings,
    name: str | None = None,
    overrides: Mapping[str, str] | None = None,
    kept: Tree | None = None,
    earlier: Iterable[RevisionSource] = (),
) -> Loaded:
    """`name` is one of the file's revisions, a git ref, or the name of `kept`. None is the source as it stands.

    If these very files are among the `earlier` sources, they keep the settings that they had then.
    """
    overrides, named = dict(overrides or {}), settings.named(name)
    packages = installed(settings, name)
    tree = kept or _read(settings, name, _ref(settings, name), packages)
    own = _settings_then(tree, earlier) or _settings_at(settings, tree.commit)
    _check_declared(settings, own, overrides)
    config = {key: _text(value) for key, value in (own.config | named.config).items()} | overrides
    entry = named.entry or own.entry
    imported = {
        name.decode() for file in tree.files if file.name.endswith(".py") for name in _IMPORT.findall(file.content)
    }
    versions = {name: packages.versions[name] for name in sorted(imported & packages.versions.keys())}
    source = RevisionSource(name, tree.commit, tree.digest, config, overrides, entry, packages.digest, versions)
    return Loaded(source, tree, packages)


def installed(settings: AgentSettings, name: str | None) -> Packages:
    return packages_of(settings, settings.folder(name), {key: _text(value) for key, value in settings.config.items()})


def originals(settings: AgentSettings, source: RevisionSource) -> Iterator[Tree]:
    """Where this machine may have the files that a stored copy withholds, the likeliest first."""
    packages = installed(settings, source.ref)
    for ref in (source.commit,) if source.commit else (None, "HEAD"):
        with suppress(NotFound):
            yield _read(settings, source.ref, ref, packages)


def entry_of(settings: AgentSettings, source: RevisionSource) -> str:
    """Its entry point. A source from elsewhere gets that of the files here, which must declare its configuration."""
    if source.entry:
        return source.entry
    own = _settings_at(settings, source.commit)
    _check_declared(settings, own, source.config)
    return settings.named(source.ref).entry or own.entry


def fingerprint(settings: AgentSettings, source: RevisionSource) -> str:
    parts = {"tree": source.tree, "config": source.config, "entry": entry_of(settings, source)}
    return digest(parts | ({"packages": source.packages} if source.packages else {}))


def _settings_then(tree: Tree, earlier: Iterable[RevisionSource]) -> RevisionSettings | None:
    for source in earlier:
        if source.entry and not source.overrides and (source.commit, source.tree) == (tree.commit, tree.digest):
            return RevisionSettings(source.entry, config=dict(source.config))
    return None


def _check_declared(settings: AgentSettings, own: RevisionSettings, config: Mapping[str, str]) -> None:
    """Configuration becomes environment variables, and some of those amount to a command."""
    declared = set(settings.config).union(own.config, *(named.config for named in settings.revisions.values()))
    for key, value in config.items():
        if key not in declared and key != MODEL_SWAP:
            known = ", ".join(sorted(declared)) or "nothing"
            message = f"{key} is not a setting of this agent. Add it to `config` in resolveai.toml, which has {known}."
            raise Invalid("undeclared_config", message)
        if "\0" in value:
            raise Invalid("invalid_field", f"The value of {key} holds a NUL, which no environment variable can.")


def _ref(settings: AgentSettings, name: str | None) -> str | None:
    return settings.named(name).ref if name in settings.revisions else name


def _read(settings: AgentSettings, name: str | None, ref: str | None, packages: Packages) -> Tree:
    folder = settings.folder(name)
    libraries = [*(library.path for library in packages.libraries), *packages.workspaces]
    beside = [path for path in libraries if not path.is_relative_to(folder)]
    selection = Selection(settings.exclude, settings.include, home(), beside)
    tree = read_folder(folder, selection) if ref is None else read_commit(folder, ref, selection)
    if tree is None:
        known = ", ".join(settings.revisions) or "none"
        raise NotFound("unknown_revision", f"{ref!r} is not a git ref in {folder}. resolveai.toml names: {known}.")
    return tree


def _text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _settings_at(settings: AgentSettings, commit: str | None) -> RevisionSettings:
    """The settings of the commit or, if it is older than the file, the first that were committed. Else today's."""
    committed = commit and (_committed(settings, commit) or _first_after(settings, commit))
    return committed or RevisionSettings(settings.entry_point, config=settings.config)


def _first_after(settings: AgentSettings, commit: str) -> RevisionSettings | None:
    file = Path(settings.file)
    edits = git(file.parent, "rev-list", "--reverse", "--end-of-options", f"{commit}..HEAD", "--", file.name) or b""
    return next(filter(None, (_committed(settings, edit) for edit in edits.decode().split())), None)


def _committed(settings: AgentSettings, commit: str) -> RevisionSettings | None:
    file = Path(settings.file)
    content = git(file.parent, "show", "--end-of-options", f"{commit}:./{file.name}") or b""
    with suppress(KeyError, TypeError, ValueError, Invalid):  # Nothing ran under a file that cannot be read.
        own = parse(tomllib.loads(content.decode("utf-8-sig"))["agents"][settings.name], RevisionSettings)
        return RevisionSettings(own.entry_point, config=own.config) if own.entry_point else None
    return None
