"""What an agent can import besides its source: installed Python and Node.js packages, and libraries beside it."""

import base64
import functools
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import resolveai_sdk
from kernel import APPS_FOLDER
from kernel.hashes import digest
from replay.config import AgentSettings
from replay.runner.environment import variables
from replay.sources.git import top_level
from replay.sources.trees import is_environment

_ASK = "import sys; print(sys.version_info[:2], sys.base_prefix, *sys.path[1:], sep='\\0', end='')"
_EDITABLE_MAPPING = re.compile(r"^MAPPING\b.*", re.MULTILINE)
_INSTALLERS_OWN = re.compile(r"\.\./|[^/]*\.(dist-info/|pth,)|__editable__|.*\.pyc,")
"""Lines of a RECORD that differ between two installations of one package."""
_OURS = {APPS_FOLDER.resolve(), Path(resolveai_sdk.__file__).resolve().parents[1]}

_NODE_MODULES = "node_modules"


class Library(NamedTuple):
    """Code of the same project that lies outside `source`, and so is copied with it."""

    path: Path
    imported_from: Path


class _Distribution(NamedTuple):
    version: str
    digest: str
    names: set[str]
    """What it has at the top of its folder."""


class Packages(NamedTuple):
    digest: str | None
    """None if this machine does not have the interpreter."""
    libraries: tuple[Library, ...] = ()
    node: tuple[tuple[Path, Path], ...] = ()
    """Each Node.js package's place, and where it really is."""
    workspaces: tuple[Path, ...] = ()
    """Those of them that are the project's own code."""
    versions: Mapping[str, str] = {}
    """Of each Python distribution, by the names that it is imported as."""
    elsewhere: tuple[Path, ...] = ()
    """Python code that is imported in place from outside the project, such as an editable install."""


def packages_of(settings: AgentSettings, source: Path, config: Mapping[str, str]) -> Packages:
    project = top_level(source) or source.parent
    is_python = settings.entry or settings.interpreter()
    python = _python_packages(settings, source, project, config) if is_python else Packages(digest(None))
    if not (node := _node_packages(source, project)):
        return python
    own = {real for real in node.values() if _is_library(real, project)}
    others = _node_digest({entry: real for entry, real in node.items() if real not in own})
    return Packages(
        digest([python.digest, others]),
        python.libraries,
        tuple(sorted(node.items())),
        tuple(sorted(own)),
        python.versions,
        python.elsewhere,
    )


def _python_packages(settings: AgentSettings, source: Path, project: Path, config: Mapping[str, str]) -> Packages:
    command = [settings.interpreter() or sys.executable, "-E", "-c", _ASK]
    try:
        version, base, *path = os.fsdecode(subprocess.check_output(command, cwd="/", timeout=60)).split("\0")
    except (OSError, ValueError, subprocess.SubprocessError):
        return Packages(None)
    added = variables(settings.env, (), config).get("PYTHONPATH", "").split(os.pathsep)
    folders = [each for entry in (*path, *filter(None, added)) if (each := (source / entry).resolve()).is_dir()]
    sites = [each for each in folders if each.name.endswith("-packages")]
    plain = [each for each in folders if each not in sites and not each.is_relative_to(Path(base).resolve() / "lib")]
    found = {*(Library(each, each) for each in plain), *(each for site in sites for each in _editable(site))}
    outside = {each for each in found if each.imported_from not in _OURS and not each.path.is_relative_to(source)}
    libraries = {each for each in outside if each.path.is_relative_to(project)}
    distributions = [_distribution(each) for site in sites for each in sorted(site.glob("*.dist-info/RECORD"))]
    theirs = [each for each in distributions if not each.version.startswith("resolveai")]
    listed = {name for each in distributions for name in each.names}
    installed = [each.digest for each in theirs]
    installed += [
        *(part for site in sites for part in _unlisted(site, listed)),
        *(_code(each.path) for each in outside - libraries),
    ]
    modules = ((name.partition(".")[0], each.version) for each in theirs for name in each.names)
    versions = {name: version for name, version in modules if name.isidentifier()}
    elsewhere = tuple(sorted(each.path for each in outside - libraries))
    return Packages(
        digest([version, sorted(installed)]), tuple(sorted(libraries)), versions=versions, elsewhere=elsewhere
    )


def _editable(site: Path) -> Iterator[Library]:
    """setuptools lists some editable packages in a module, and not on the path."""
    for finder in site.glob("__editable___*_finder.py"):
        for name in re.findall(r": '(/[^']+)'", "".join(_EDITABLE_MAPPING.findall(finder.read_text("utf-8")))):
            path = Path(name if Path(name).is_dir() else f"{name}.py").resolve()
            yield Library(path, path.parent)


def _unlisted(site: Path, listed: set[str]) -> Iterator[str]:
    """A digest for each module that no distribution lists."""
    for path in site.iterdir():
        if (
            path.name not in listed
            and path.name != "__pycache__"
            and path.suffix != ".pth"
            and not (path / "RECORD").exists()
        ):
            yield _code(path)


def _distribution(record: Path) -> _Distribution:
    """A module that was edited since it was installed makes it another version."""
    installed_at, site = record.stat().st_mtime_ns, str(record.parents[1])
    listed, modules = _record(record, installed_at)
    patches = []
    for name, recorded in modules.items():
        with suppress(OSError):
            if os.stat(f"{site}/{name}").st_mtime_ns > installed_at:  # noqa: PTH116 (there are thousands)
                found = base64.urlsafe_b64encode(hashlib.sha256(Path(site, name).read_bytes()).digest())
                patches += [] if f"sha256={found.decode().rstrip('=')}" == recorded else [(name, found.decode())]
    if not patches:
        return listed
    return _Distribution(f"{listed.version}+{digest(patches)[:8]}", digest([listed.digest, patches]), listed.names)


@functools.lru_cache(4096)
def _record(record: Path, _modified: int) -> tuple[_Distribution, dict[str, str]]:
    """With the hash that it gives for each module."""
    lines = record.read_text("utf-8", "replace").splitlines()
    files = sorted(line for line in lines if not _INSTALLERS_OWN.match(line))
    content = hashlib.sha256("\n".join((record.parent.name, *files)).encode()).hexdigest()
    names = {line.partition(",")[0].partition("/")[0] for line in lines}
    modules = {line.partition(",")[0]: line.split(",")[1] for line in files if ".py," in line}
    return _Distribution(record.parent.stem, content, names), modules


def _code(path: Path) -> str:
    total = hashlib.sha256(os.fsencode(path.name))
    for file in sorted(_modules(path)) if path.is_dir() else [path]:
        with suppress(OSError):
            total.update(os.fsencode(file.relative_to(path)) + file.read_bytes())
    return total.hexdigest()


def _modules(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name.isidentifier() and not is_environment(Path(parent, name))]
        yield from (Path(parent, name) for name in files if name.endswith(".py"))


def _node_packages(source: Path, project: Path) -> dict[Path, Path]:
    """Each one's place in a `node_modules`, and where it really is. A workspace's library is outside them all."""
    above = [folder for folder in (source, *source.parents) if folder.is_relative_to(project)]
    found = {
        entry: entry.resolve()
        for folder in (*above, *_subfolders(source, 3))
        for entry in _node_entries(folder / _NODE_MODULES)
    }
    for library in [real for real in found.values() if _is_library(real, project)]:
        found |= {entry: entry.resolve() for entry in _node_entries(library / _NODE_MODULES)}
    return found


def _is_library(real: Path, project: Path) -> bool:
    return real.is_relative_to(project) and _NODE_MODULES not in real.parts


def _node_digest(packages: dict[Path, Path]) -> str:
    """Each package's manifest, and the package manager's list, which also has those that are nested."""
    total = hashlib.sha256()
    for entry, real in sorted(packages.items()):
        with suppress(OSError):
            listing = repr(sorted(each.name for each in real.iterdir())).encode() if entry.name == ".pnpm" else None
            total.update(
                listing or (real if entry.name == ".package-lock.json" else real / "package.json").read_bytes()
            )
    return total.hexdigest()


def _subfolders(folder: Path, depth: int) -> Iterator[Path]:
    with suppress(OSError):
        for each in folder.iterdir() if depth else ():
            if each.name != _NODE_MODULES and not each.name.startswith(".") and each.is_dir() and not each.is_symlink():
                yield each
                yield from () if is_environment(each) else _subfolders(each, depth - 1)


def _node_entries(folder: Path) -> Iterator[Path]:
    with suppress(OSError):
        for entry in folder.iterdir():
            if entry.name.startswith("@"):
                yield from _node_entries(entry)
            elif entry.name != ".cache":
                yield entry
