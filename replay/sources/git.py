"""A commit's files as a checkout would have them, with its submodules."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from kernel.errors import Invalid, NotFound


def git(folder: Path, *arguments: str, index: Path | None = None, input: bytes = b"") -> bytes | None:
    """A git command's output. None where there is no repository, or no such ref or folder in it."""
    if top_level(folder) is None:
        return None
    variables = os.environ | {"LC_ALL": "C"} | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], input=input, capture_output=True, env=variables)
    except ValueError:  # A ref with a NUL in it.
        return None
    except OSError as error:
        raise _unreadable(folder, f"git cannot be started ({error.strerror}). Install it.") from None
    if done.returncode and b"safe.directory" in done.stderr:
        raise _unreadable(folder, " ".join(os.fsdecode(done.stderr).split()))
    return None if done.returncode else done.stdout


def top_level(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def _unreadable(folder: Path, why: str) -> Invalid:
    """Read as a plain folder, a checkout would give up the files that it ignores, which are often secrets."""
    return Invalid("git_failed", f"{folder} is in a git checkout that cannot be read: {why}")


_SUBMODULE, _LINK = "160000", "120000"


def export(repository: Path, commit: str, parts: Iterable[str], target: Path) -> list[Path]:
    """`parts` are paths from the repository's top, and what they link to comes too.

    Returns the submodules that the repository has not checked out, which are left empty.
    """
    wanted, done, missing = set(parts), set[str](), []
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index")
        # Not `git archive`, which leaves out submodules and whatever is marked `export-ignore`.
        if git(repository, "read-tree", "--no-sparse-checkout", commit, index=index) is None:
            advice = "Fetch it, or for a submodule run `git submodule update --init --recursive` on that revision."
            raise NotFound("unknown_revision", f"{repository} does not have the commit {commit[:12]}. {advice}")
        entries = list(_entries(git(repository, "ls-files", "--stage", "-z", index=index) or b""))
        while new := [each for each in entries if each[2] not in done and _overlaps(each[2], wanted)]:
            done.update(name for _, _, name in new)
            names = b"\0".join(os.fsencode(name) for mode, _, name in new if mode != _SUBMODULE)
            command = ("checkout-index", "--force", "--stdin", "-z", f"--prefix={target}/")
            if git(repository, *command, index=index, input=names) is None:
                raise NotFound("unknown_revision", f"git cannot check out {commit[:12]} in {repository}. Fetch it.")
            for mode, inner, name in new:
                if mode == _LINK:
                    wanted.add(os.path.normpath(Path(name).parent / (target / name).readlink()))
                elif mode == _SUBMODULE and (repository / name / ".git").exists():
                    missing += export(repository / name, inner, ["."], target / name)
                elif mode == _SUBMODULE:
                    missing.append(target / name)
    return missing


def _entries(listing: bytes) -> Iterator[tuple[str, str, str]]:
    """Each one's mode, object and path."""
    for line in filter(None, os.fsdecode(listing).split("\0")):
        stage, _, name = line.partition("\t")
        mode, content, _ = stage.split()
        yield mode, content, name


def _overlaps(name: str, parts: Iterable[str]) -> bool:
    return any(part == "." or f"{name}/".startswith(f"{part}/") or part.startswith(f"{name}/") for part in parts)
