"""The name of the revision that is running: its commit or, for uncommitted code, a stamp.

A stamp is a digest of a project folder. By it, a server tells whether a folder holds the source that a run had.
"""

import functools
import hashlib
import inspect
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from resolveai_sdk.spans import Function

DIRTY = "+dirty"
STAMP_LENGTH = 16

_PROJECT_FILES = ("resolveai.toml", "pyproject.toml", "requirements.txt")
_MAX_FILES = 2000
_MAX_READ_BYTES = 256 * 1024

NEVER_SOURCE = ("__pycache__", "resolveai.toml", "resolveai-out")
BY_PRODUCTS = ("node_modules", ".egg-info", ".log")
"""Endings of what installing or running leaves in a project. The server takes them for source only if committed."""
ENVIRONMENT_FILES = ("pyvenv.cfg", "conda-meta")
"""A folder that has one of these is a Python environment."""
_UNSTAMPED = (
    *(*NEVER_SOURCE, *BY_PRODUCTS, "~", ".env"),
    # Data is part of a revision's copy, but an agent that writes it as it runs must not change its own stamp.
    *(".out", ".jsonl", ".db", ".sqlite", ".sqlite3", "-wal", "-shm", "-journal", ".pkl", ".pid"),
)


def revision_of(function: Function) -> str | None:
    """`RESOLVEAI_REVISION`, or the commit of the function's file. Off a commit, `[COMMIT.]STAMP+dirty`."""
    if named := os.environ.get("RESOLVEAI_REVISION"):
        return named
    with suppress(AttributeError, OSError):  # Not every callable has code, nor all code a file.
        file = Path(inspect.unwrap(function).__code__.co_filename).resolve()
        return _name(file, file.stat().st_mtime)
    return None


@functools.cache
def _name(file: Path, _modified: float) -> str | None:
    """The time is in the cache's key, since a module may be edited and loaded again."""
    commit, clean = _commit(file)
    if clean:
        return commit
    name = ".".join(filter(None, (commit[:12], _stamp(file))))
    return name + DIRTY if name else None


def _stamp(file: Path) -> str | None:
    with suppress(OSError):
        found = stamps(project_of(file))
        if file in found:
            return found.popitem()[1]
    return None


def _commit(file: Path) -> tuple[str, bool]:
    """The commit, if any, and whether the tracked files are as it has them."""
    import subprocess

    def git(*arguments: str) -> bytes:
        command = ["git", "--no-optional-locks", "--literal-pathspecs", *arguments]
        return subprocess.check_output(
            command, cwd=file.parent, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=2
        )

    try:
        # An installed package may lie inside some other project's checkout.
        git("ls-files", "--error-unmatch", "--", file.name)
        status = git("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--untracked-files=no")
    except (OSError, subprocess.SubprocessError):
        return "", False
    commit = re.search(rb"^# branch\.oid (\w+)", status, re.MULTILINE)
    changed = re.search(rb"^[^#]", status.strip(), re.MULTILINE)
    return (commit[1].decode(), not changed) if commit else ("", False)


def project_of(file: Path) -> Path:
    """The nearest folder with a project file, or else the one that `file` is imported from."""
    marked = (folder for folder in file.parents if any((folder / name).exists() for name in _PROJECT_FILES))
    unpackaged = (folder for folder in file.parents if not (folder / "__init__.py").exists())
    return next(marked, None) or next(unpackaged, file.parent)


def stamps(project: Path) -> dict[Path, str]:
    """Each file, oldest first, with the stamp of the files up to it. Empty if there are too many.

    The last is the folder's own. The others let a stamp be recognised after more files were added.
    """
    files = list(islice(_files(project), _MAX_FILES + 1))
    found, total = {}, 0
    for file in sorted(files, key=os.path.getmtime) if len(files) <= _MAX_FILES else ():
        size = file.stat().st_size
        content = file.read_bytes() if size <= _MAX_READ_BYTES else b"%d %d" % (size, file.stat().st_mtime)
        digest = hashlib.sha256(os.fsencode(file.relative_to(project)) + b"\0" + content).hexdigest()
        total ^= int(digest[:STAMP_LENGTH], 16)
        found[file] = f"{total:0{STAMP_LENGTH}x}"
    return found


def _files(project: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(project):
        if parent != str(project) and {*ENVIRONMENT_FILES, "resolveai.sqlite3"}.intersection([*folders, *files]):
            folders.clear()
            continue
        folders[:] = filter(_is_stamped, folders)
        yield from filter(Path.is_file, (Path(parent, name) for name in files if _is_stamped(name)))


def _is_stamped(name: str) -> bool:
    return not name.startswith(".") and not name.endswith(_UNSTAMPED)
