"""An agent's source files: read from a folder or a git ref, hashed, packed and unpacked."""

import fnmatch
import functools
import hashlib
import io
import json
import os
import re
import tarfile
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import zstandard

from kernel.errors import Invalid, NotFound, TooLarge
from kernel.hashes import digest
from replay.sources.git import export, git, top_level
from resolveai_sdk.revisions import BY_PRODUCTS, ENVIRONMENT_FILES, NEVER_SOURCE

MAX_BYTES = 256 * 2**20
MAX_FILES = 50_000

CREDENTIALS = (
    *(".env", ".env.*", ".envrc", ".netrc", ".ssh", ".aws", "id_rsa*", "id_ed25519*", "*.key", "*.pem"),
    *("*.p12", "*.pfx", ".npmrc", ".pypirc", ".git-credentials", ".pgpass", ".kube", ".docker", ".dev.vars"),
    *("secrets.toml", "secrets.json", "secrets.y*ml", "credentials*.json", "*service?account*.json", "token.json"),
)
_NEVER_SOURCE = (*NEVER_SOURCE, ".git", ".DS_Store")
_NOT_UNLESS_COMMITTED = (
    *(f"*{each}" if each.startswith(".") else each for each in BY_PRODUCTS),
    *(".hg", "*.pyc", ".*_cache", ".hypothesis", ".tox", ".coverage", "nohup.out", *CREDENTIALS),
    # What an earlier revision decided must not answer for this one.
    *(".cache", ".langchain.db", "*cache*.json", "*cache*.jsonl", "*cache*.db", "*cache*.sqlite*", "*cache*.pkl"),
)
_WITHHELD, _LEFT_OUT = "RESOLVEAI.withheld", "RESOLVEAI.left_out"


class File(NamedTuple):
    name: str
    """From the source folder, so that of a library beside it starts with `../`."""
    content: bytes
    executable: bool = False
    withheld: str = ""
    """The digest of the real content, if a stored copy has only a part of it or none."""

    @property
    def sha256(self) -> str:
        return self.withheld or hashlib.sha256(self.content).hexdigest()


class Tree(NamedTuple):
    files: Sequence[File]
    commit: str | None = None
    left_out: Sequence[str] = ()
    """Files and folders of the revision that are not to be had. A trial that opens one is not judged."""

    @property
    def digest(self) -> str:
        return digest(sorted((file.name, file.sha256) for file in self.files))


class Selection(NamedTuple):
    """Which files count as source. Patterns match a path or any part of it."""

    exclude: Sequence[str] = ()
    include: Sequence[str] = ()
    """Taken even if they are excluded or git ignores them."""
    private: Path | None = None
    """The server's data folder."""
    libraries: Sequence[Path] = ()

    def takes(self, name: str, *, committed: bool = False) -> bool:
        unwanted = (*_NEVER_SOURCE, *self.exclude, *(() if committed else _NOT_UNLESS_COMMITTED))
        forced = [pattern for pattern in self.include if not pattern.startswith("../")]
        return fits(name, forced) or not fits(name, unwanted)

    def roots(self, folder: Path) -> list[Path]:
        beside = (Path(os.path.normpath(folder / each)) for each in self.include if each.startswith("../"))
        return [folder, *self.libraries, *beside]


def read_folder(folder: Path, selection: Selection) -> Tree:
    """The folder's source as it stands: all that git tracks, and what else git does not ignore."""
    if not folder.is_dir():
        raise NotFound("no_source", f"The source folder {folder} does not exist. Correct `source` in resolveai.toml.")
    roots, top = selection.roots(folder), top_level(folder) or folder
    tracked = {path for root in roots for path in _listed(root, "--recurse-submodules")}
    ignored: set[Path] = set()

    def takes(path: Path) -> bool:
        if path in roots or os.path.lexists(path / ".git"):
            ignored.update(_listed(path, "--others", "--ignored", "--exclude-standard", "--directory") - {path})
        return path not in ignored and selection.takes(_name(path, folder)) and not _private(path, selection)

    paths = {path for root in roots for path in _walk(root, top, takes)}
    return _tree(folder, selection, tracked, {*paths, *_included(folder, selection)})


def read_commit(folder: Path, ref: str, selection: Selection) -> Tree | None:
    """The part of a commit that lies under `folder` or in a library. None if git knows no such ref."""
    found = git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not found or not (top := top_level(folder)):
        return None
    commit = found.decode().strip()
    parts = [root.relative_to(top) for root in selection.roots(folder) if root.is_relative_to(top)]
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name).resolve()
        missing = export(top, commit, map(str, parts), copy)
        if not (source := copy / parts[0]).is_dir():
            return None
        paths = {path for part in parts for path in _walk(copy / part, copy, lambda _: True)}
        tree = _tree(source, selection, {*paths, *missing}, set())
    # What git does not track, such as an index that `include` names, comes from the folder.
    tracked = {path for root in selection.roots(folder) for path in _listed(root, "--recurse-submodules")}
    untracked = _tree(folder, selection, set(), set(_included(folder, selection)) - tracked)
    files = {file.name: file for file in (*untracked.files, *tree.files)}
    return Tree(sorted(files.values()), commit, tree.left_out)


def pack(tree: Tree) -> bytes:
    headers = {_LEFT_OUT: json.dumps(tree.left_out)} if tree.files else {}  # Headers alone are no archive.
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", pax_headers=headers) as tar:
        for file in tree.files:
            member = tarfile.TarInfo(file.name)
            member.size, member.mode = len(file.content), 0o755 if file.executable else 0o644
            member.pax_headers = {_WITHHELD: file.withheld} if file.withheld else {}
            tar.addfile(member, io.BytesIO(file.content))
    return zstandard.compress(buffer.getvalue())


def unpack(archive: bytes) -> Tree:
    with tarfile.open(fileobj=io.BytesIO(zstandard.decompress(archive))) as tar:
        files = [
            File(member.name, content.read(), bool(member.mode & 0o100), member.pax_headers.get(_WITHHELD, ""))
            for member in tar
            if (content := tar.extractfile(member))
        ]
        return Tree(files, left_out=tuple(json.loads(tar.pax_headers.get(_LEFT_OUT, "[]"))))


def write(tree: Tree, folder: Path, within: Path) -> None:
    left_out = set(tree.left_out)
    for file in (file for file in tree.files if file.name not in left_out):
        path = (folder / file.name).resolve()
        if not path.is_relative_to(within):
            raise Invalid("invalid_source", f"The source file {file.name!r} lies outside its folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.content)
        path.chmod(0o755 if file.executable else 0o644)


def _tree(folder: Path, selection: Selection, committed: set[Path], others: set[Path]) -> Tree:
    taken = {path for path in committed if selection.takes(_name(path, folder), committed=True)} | others
    names = {_name(path, folder): path for path in taken if path.is_file() and not _private(path, selection)}
    _check_size(path.stat().st_size for path in names.values())
    files = [File(name, path.read_bytes(), bool(path.stat().st_mode & 0o100)) for name, path in sorted(names.items())]
    accounted_for = {*names, *(str(each) for name in names for each in PurePosixPath(name).parents)}
    left_out = {_name(path, folder) for path in committed} - accounted_for
    return Tree(files, left_out=tuple(sorted(name for name in left_out if not fits(name, _NEVER_SOURCE))))


def _walk(path: Path, top: Path, takes: Callable[[Path], bool], above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """A link to a folder is followed if it stays under `top` and leads in no circle."""
    if not os.path.lexists(path) or not (takes(path) or not above):
        return
    if not path.is_dir():
        yield path
        return
    real = path.resolve()
    if path.is_symlink() and (not real.is_relative_to(top) or any(each.is_relative_to(real) for each in above)):
        yield path
    elif not above or not is_environment(path):
        for inner in path.iterdir() if os.access(path, os.R_OK | os.X_OK) else ():
            yield from _walk(inner, top, takes, (*above, real))


def _listed(folder: Path, *options: str) -> set[Path]:
    names = git(folder, "ls-files", "-z", *options) or b""
    return {folder / os.fsdecode(name) for name in names.split(b"\0") if name}


def _name(path: Path, folder: Path) -> str:
    return os.path.relpath(path, folder)


def _included(folder: Path, selection: Selection) -> Iterator[Path]:
    patterns = (pattern for pattern in selection.include if not pattern.startswith("../"))
    for found in (path for pattern in patterns for path in folder.glob(pattern)):
        yield from (path for path in (found, *found.rglob("*")) if path.is_file())


def _private(path: Path, selection: Selection) -> bool:
    return selection.private is not None and path.resolve().is_relative_to(selection.private)


def is_environment(folder: Path) -> bool:
    return any((folder / name).exists() for name in ENVIRONMENT_FILES)


def fits(name: str, patterns: Sequence[str]) -> bool:
    path = PurePosixPath(name)
    parts = (*path.parts, name, *map(str, path.parents[:-1]))
    return bool(patterns) and any(map(_pattern(tuple(patterns)).match, parts))


@functools.cache
def _pattern(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(pattern.rstrip("/")) for pattern in patterns))


def _check_size(sizes: Iterable[int]) -> None:
    total = 0
    for count, size in enumerate(sizes, 1):
        total += size
        if total > MAX_BYTES or count > MAX_FILES:
            limit = f"{MAX_BYTES >> 20} MiB or {MAX_FILES:,} files"
            raise TooLarge("source_too_large", f"The source is over {limit}. Narrow `source`, or add to `exclude`.")
