"""A sandbox's folders: a copy of the source, a home and temporary folders. It tells what a trial wrote."""

import hashlib
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from kernel.documents import Json, printable
from replay.config import AgentSettings
from replay.runner.environment import asset_folders
from replay.sources import trees
from replay.sources.packages import Packages
from resolveai_sdk.replay.files import is_log
from resolveai_sdk.replay.notes import Notes

_SYSTEMS_OWN = {"/tmp": "tmp", "/var/tmp": "tmp", "/dev/shm": "shm"}
_MAX_NAMES = 200
_SQLITE_HEADER = b"SQLite format 3\0"
_COMPANION = re.compile(r"-(journal|wal|shm)$")
_VARYING = re.compile(r"[^\s/]+@[\w-]+(\.[a-z]+(?=\.))*|(?<=tmp\.)\w{10}|(?!sqlite3\b)\b[\w-]*\d[\w-]*")
"""Ids, dates, addresses and random names: they differ from trial to trial, and may be a customer's."""

_State = dict[Path, tuple[int, int] | None]
"""Each file's size and time of change. None for a folder."""


class NotShareable(Exception):
    """A trial was denied a write because others share its sandbox. It needs playing again, in one of its own."""

    def __init__(self, writes: list[str]) -> None:
        self.writes = writes


class Folders:
    def __init__(
        self,
        settings: AgentSettings,
        tree: trees.Tree | None,
        original: Path,
        packages: Packages | None,
        *,
        alone: bool,
    ) -> None:
        self._packages, self._alone = packages or Packages(None), alone or not tree
        self.shareable = False
        self.written_to = False
        """Whether any trial wrote here, even if nothing is left of that."""
        # With a digit, the name is masked where a program names a file after its working folder.
        self.root = Path(tempfile.mkdtemp(prefix="resolveai-replay-0")).resolve()
        self._copy, self.home, self.temporary = self.root / "source", self.root / "home", self.root / "tmp"
        # Libraries beside the source keep their place, so the copy starts as far above it as they lie.
        depth = max((file.name.count("../") for file in tree.files), default=0) if tree else 0
        self.source = self._copy.joinpath(*(("_",) * depth + original.parts[1:])[len(original.parts) - 1 :])
        self._tree, self._original, self._ignored = tree, original, settings.ignore_writes
        self._writable = [settings.path(each) for each in settings.writable]
        self._readable = [settings.path(each) for each in settings.readable]
        self._linked: set[Path] = set()
        self._made: _State = {}
        self._imported: _State = {}
        self._import_writes: list[str] = []

    def make(self) -> None:
        self.remove()
        self.root.mkdir(mode=0o700)
        for name in (self.source, "home/.cache", "tmp", "shm", "trials"):
            (self.root / name).mkdir(parents=True)
        if self._tree:
            trees.write(self._tree, self.source, self._copy)
        for path in sorted({*asset_folders(), *self._readable, *self._writable}):
            if Path.home() in path.parents and path.exists():
                self._link(self.home / path.relative_to(Path.home()), path)
        self._link_node_packages(self._packages)
        self._made, self._notes = self._state(), Notes(str(self.root))

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def variables(self) -> dict[str, str]:
        homes = {"HOME": str(self.home), "XDG_CACHE_HOME": str(self.home / ".cache")}
        return dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.temporary)) | homes

    def setup(self) -> dict[str, Json]:
        """Their fields of the `Setup`."""
        listed = [path.resolve() for path in self._writable]
        areas = {str(path.resolve()): "asset" for path in asset_folders()} | dict.fromkeys(map(str, listed), "listed")
        areas |= {str(self.root): "sandbox", "/dev": "free", "/proc": "free"}
        areas |= {str(self.root / name): "free" for name in ("trials", "shm", ".resolveai")}
        replaced = {
            folder: str(self.root / name)
            for folder, name in _SYSTEMS_OWN.items()
            if os.path.realpath(folder) == folder and Path(folder).is_dir() and Path(folder) not in listed
        }
        left_out = self._tree.left_out if self._tree else ()
        return {
            "left_out": {os.path.normpath(self.source / name): name for name in left_out},
            "libraries": self.libraries(),
            "scratch": str(self.root),
            "areas": areas,
            "replaced": replaced,
            "needed": [*map(str, (*self._readable, *self._linked, *self._packages.elsewhere))],
            "hidden": self._hidden(),
        }

    def libraries(self) -> dict[str, str]:
        """Each folder outside the source that the agent imports from, and its place in the copy."""
        copied = (each.imported_from for each in self._packages.libraries if self.twin(each.path).exists())
        return {str(folder): str(self.twin(folder)) for folder in copied}

    def note_import(self, *, built: bool, shareable: bool) -> None:
        """The agent is loaded. What a build wrote is part of the revision, and no trial's doing."""
        self._imported = self._state()
        if built:
            self._made = self._imported
        self._import_writes = [*_lasting(self._notes.take_writes()), *(() if self._alone else self._written())]
        self.shareable = shareable and not self._alone
        if self.shareable:
            self._notes.shared.touch()

    def twin(self, path: Path) -> Path:
        """The place in the copy of a path in or beside the original."""
        return Path(os.path.normpath(self.source / os.path.relpath(path, self._original)))

    def add_trial(self, pid: int) -> None:
        with suppress(OSError):  # Its host has died, and cleared the sandbox away.
            (self.root / "trials" / str(pid)).mkdir()

    def writes_of(self, pid: int) -> list[str]:
        """The files and tables that a trial wrote to, or tried to. Call it once, when the trial is over."""
        attempts, left = self._notes.take_writes(pid), self._remove_trial(pid)
        inside = [path for area, path in attempts if area == "sandbox"]
        self.written_to |= bool(inside)
        if inside and not self._alone:
            self.shareable = False
            raise NotShareable(self._names(inside))
        return self._names(
            [*self._import_writes, *left, *_lasting(attempts), *(self._written() if self._alone else ())]
        )

    def reset(self) -> bool:
        """Remove what a trial added. False if it changed anything else, so that the sandbox cannot be used again."""
        now = self._state()
        if any(path not in now or now[path] != state for path, state in self._imported.items()):
            return False
        for path in now.keys() - self._imported.keys():
            shutil.rmtree(path, ignore_errors=True) if now[path] is None else path.unlink(missing_ok=True)
        return self._state() == self._imported

    def _hidden(self) -> list[str]:
        """The user's home, unless all of it is listed."""
        listed = [path.resolve() for path in (*self._readable, *self._writable)]
        folders = {Path.home().resolve()} - {Path("/")} if self._tree else ()
        return [str(folder) for folder in folders if not any(map(folder.is_relative_to, listed))]

    def _written(self) -> list[str]:
        """What differs from the folders as they were made. A file that is gone again, or is as it was, does not."""
        now = self._state()
        changed = {path for path in now.keys() | self._made.keys() if now.get(path) != self._made.get(path)}
        return [name for path in set(map(_database_of, changed)) for name in self._diff(path)]

    def _remove_trial(self, pid: int) -> list[str]:
        """Remove a trial's temporary folder, and say what it held."""
        folder = self.root / "trials" / str(pid)
        with suppress(OSError):
            folder.rmdir()
            return []
        left = [name for path, state in _scan(folder) if state for name in self._diff(_database_of(path))]
        shutil.rmtree(folder, ignore_errors=True)
        return left

    def _names(self, paths: Iterable[str]) -> list[str]:
        """The same in every sandbox, and without those that `ignore_writes` lists."""
        names = {self._name(path) for path in paths}
        return sorted(name for name in names if not trees.fits(name.partition(" (")[0], self._ignored))[:_MAX_NAMES]

    def _name(self, path: str) -> str:
        path, table, rest = path.partition(" (table ")
        homes = (
            (self.source, ""),
            (self._copy, "../"),
            (self.home, "~/"),
            (self.temporary, "$TMPDIR/"),
            (Path.home(), "~/"),
        )
        path = re.sub(rf"^{re.escape(str(self.root))}/trials/[^/]+", str(self.temporary), _COMPANION.sub("", path))
        named = (f"{sign}{Path(path).relative_to(folder)}" for folder, sign in homes if folder in Path(path).parents)
        name = re.sub(r"^\$TMPDIR/.+/", "$TMPDIR/*/", next(named, path))  # A temporary folder's name is random.
        return printable(_VARYING.sub("*", name) + table + rest)

    def _link_node_packages(self, packages: Packages) -> None:
        """One by one, so that a workspace's library leads to this revision's copy of it. The nearest of a name wins."""
        for entry, real in sorted(packages.node, key=lambda each: -len(each[0].parts)):
            folder = next(each for each in entry.parents if each.name == "node_modules")
            place = self.twin(folder.parent) if self.twin(folder).is_relative_to(self._copy) else self.root
            link = place / entry.relative_to(folder.parent)
            if place.is_dir() and not os.path.lexists(link):
                link.parent.mkdir(parents=True, exist_ok=True)
                self._linked.add(real.parent)
                link.symlink_to(self.twin(real) if real in packages.workspaces else real)

    def _link(self, link: Path, target: Path) -> None:
        if link.parent.resolve() == link.parent:  # Or it lies in a folder that is linked already.
            shutil.rmtree(link, ignore_errors=True)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target)

    def _state(self) -> _State:
        return {path: state for folder in (self._copy, self.home, self.temporary) for path, state in _scan(folder)}

    def _diff(self, path: Path) -> list[str]:
        files = self._tree.files if self._tree and path in self._made else ()
        before = next((file.content for file in files if Path(os.path.normpath(self.source / file.name)) == path), None)
        try:
            with path.open("rb") as file:
                start = file.read(max(len(before or b"") + 1, len(_SQLITE_HEADER)))
        except OSError:
            return [str(path)] if before is not None or os.path.lexists(path) else []
        if start.startswith(_SQLITE_HEADER):
            with suppress(sqlite3.Error, OSError):
                return [f"{path} (table {table})" for table in _changed_tables(before or b"", path)]
        if start == before:
            return []
        return [str(path) if start or before else f"{path} (empty)"]


def _lasting(attempts: Iterable[list[str]]) -> list[str]:
    """Each write that was denied, and each under `writable` that left a file which is no log."""
    return [
        path
        for area, path in attempts
        if area == "outside" or (area == "listed" and Path(path).is_file() and not is_log(path))
    ]


def _database_of(path: Path) -> Path:
    """SQLite keeps part of a database in files beside it."""
    main = Path(_COMPANION.sub("", str(path)))
    return main if main.exists() else path


def _scan(folder: Path) -> Iterator[tuple[Path, tuple[int, int] | None]]:
    """Logs are left out, and so are sockets and pipes, which hold nothing."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.name != "__pycache__":
                    yield Path(entry.path), None
                    yield from _scan(Path(entry.path))
            elif (entry.is_file() or entry.is_symlink()) and not is_log(entry.path):
                status = entry.stat(follow_symlinks=False)
                yield Path(entry.path), (status.st_size, status.st_ctime_ns)


def _changed_tables(before: bytes, path: Path) -> set[str]:
    """Read from copies, since opening a database may write beside it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "before").write_bytes(before)
        for ending in ("", "-wal", "-journal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{ending}", f"{folder}/after{ending}")
        return {table for table, _ in set(_tables(Path(folder, "before"))) ^ set(_tables(Path(folder, "after")))}


def _tables(path: Path) -> Iterator[tuple[str, bytes]]:
    """A digest of each table that has rows."""
    stored = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage AND name NOT LIKE 'sqlite%'"
    with closing(sqlite3.connect(path)) as database:
        for (table,) in database.execute(stored).fetchall():
            quoted = table.replace('"', '""')
            if digest := _digest(database.execute(f'SELECT * FROM "{quoted}"')):
                yield table, digest


def _digest(rows: Iterable[object]) -> bytes:
    digest = b""
    for row in rows:
        digest = hashlib.sha256(digest + repr(row).encode()).digest()
    return digest
