"""Naming the revision that is running."""

import functools
import inspect
import os
import re
from contextlib import suppress
from pathlib import Path

from resolveai_sdk.spans import Function

DIRTY = "+dirty"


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
    from resolveai_sdk.stamps import project_of, stamps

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
