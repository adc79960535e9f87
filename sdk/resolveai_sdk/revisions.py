"""Naming the revision that is running."""

import functools
import inspect
import os
import re

from resolveai_sdk.spans import Function

DIRTY = "+dirty"


def revision_of(function: Function) -> str | None:
    """`RESOLVEAI_REVISION`, or else the commit that the function's file is checked out from."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return os.environ.get("RESOLVEAI_REVISION") or (_commit(code.co_filename) if code else None)


@functools.cache
def _commit(file: str) -> str | None:
    import subprocess

    folder, name = os.path.split(os.path.realpath(file))

    def git(*arguments: str) -> bytes:
        command = ["git", "--no-optional-locks", "--literal-pathspecs", *arguments]
        return subprocess.check_output(
            command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=2
        )

    try:
        # An installed package may lie inside some other project's checkout.
        git("ls-files", "--error-unmatch", "--", name)
        status = git("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--untracked-files=no")
    except (OSError, subprocess.SubprocessError):
        return None
    commit = re.search(rb"^# branch\.oid (\w+)", status, re.MULTILINE)
    changed = re.search(rb"^[^#]", status.strip(), re.MULTILINE)
    return commit[1].decode() + (DIRTY if changed else "") if commit else None
