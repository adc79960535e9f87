"""The spool: a folder that holds each finished run until the server has it. Processes share it."""

import functools
import hashlib
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path
from weakref import WeakSet

from resolveai_sdk.errors import log
from resolveai_sdk.redaction import Redactor
from resolveai_sdk.run import Document

WAITING, REFUSED, DROPPED = ".jsonl", ".refused", ".dropped"
FAILED = f"-failed{WAITING}"
"""A file that is down to the runs which show an error."""
DEFAULT_MEGABYTES = 256
LABELS = ("id", "agent", "revision", "scenario", "started_at")
OWNERS = ("case", "customer")

_held: WeakSet[FileIO] = WeakSet()


class SpoolFile:
    """Runs as JSON Lines. It is locked while it is open, so that no other process sends it."""

    def __init__(self, path: Path, *, new: bool = False) -> None:
        self.path = path
        self._file = FileIO(path, "x+" if new else "r+", opener=functools.partial(os.open, mode=0o600))
        _held.add(self._file)
        try:
            _lock(self._file)
        except OSError:
            self._file.close()
            raise

    def add(self, line: bytes) -> None:
        """Append a run. The operating system then has it, and no death of the process can lose it."""
        if self._file.write(line + b"\n") <= len(line):
            raise OSError("The disk is full.")

    def read(self) -> list[bytes]:
        """A last line without its end was cut short."""
        return self._file.readall().split(b"\n")[:-1]

    def count(self, more: int = 0) -> int:
        """The number in a file of dropped runs, after adding to it. It only grows, so it is overwritten in place."""
        number = int(self._file.readall() or 0) + more
        self._file.seek(0)
        self._file.write(b"%d" % number)
        return number

    def leave(self) -> None:
        """Let any process send it."""
        with self._file:
            os.fsync(self._file.fileno())

    def remove(self) -> None:
        # Emptied under the lock, since Windows cannot delete an open file.
        with self._file:
            self._file.truncate(0)
        self.path.unlink(missing_ok=True)


class Spool:
    def __init__(self, url: str, agent: str) -> None:
        state = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or _home_state()
        self.root = Path(os.environ.get("RESOLVEAI_SPOOL") or f"{state}/resolveai-spool")
        self.folder = self.root / hashlib.sha256(ascii((url, agent)).encode()).hexdigest()[:16]
        self._limit = _limit()
        self._unchecked = self._limit

    def create(self, kind: str = WAITING) -> SpoolFile:
        if not self.folder.is_dir():
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
        return SpoolFile(self._new_path(kind), new=True)

    def add(self, file: SpoolFile, encoded: bytes) -> None:
        """Add a run to a file, redacted: nothing else reaches the disk."""
        line = self._redacted(encoded)
        self._unchecked += len(line)
        file.add(line)

    def put(self, runs: list[bytes], kind: str = WAITING) -> None:
        file = self.create(kind)
        try:
            for run in runs:
                self.add(file, run)
        finally:
            file.leave()

    def waiting(self, kind: str = WAITING, before: Path | None = None) -> Iterator[SpoolFile]:
        """The files that no process holds, oldest first."""
        for path in sorted(self.folder.glob(f"*{kind}")):
            with suppress(OSError):
                # An empty one may be about to be locked by its maker.
                if path.stat().st_size and (before is None or path < before):
                    yield SpoolFile(path)

    def trim(self) -> int:
        """Drop runs until the spool fits, and say how many: the oldest first, and those that show an error last.

        Listing the folder after every run would be quadratic, so this leaves room for some more.
        """
        if self._unchecked <= self._limit // 16 or not self.folder.is_dir():
            return 0
        self._unchecked, dropped = 0, 0
        excess = sum(map(_size, self.folder.iterdir())) - (self._limit - self._limit // 16)
        for kind, spares_failed in ((WAITING, True), (REFUSED, False), (FAILED, False)):
            for path in sorted(self.folder.glob(f"*{kind}")):
                if excess > 0 and _size(path) and not (spares_failed and path.name.endswith(FAILED)):
                    with suppress(OSError):  # A process is sending it.
                        runs = _thin(path, spares_failed)
                        excess, dropped = excess - sum(map(len, runs)) - len(runs), dropped + len(runs)
        return dropped

    def note_dropped(self, runs: int) -> None:
        """Count them on disk, since this process may be gone before the server is back."""
        file = next(self.waiting(DROPPED), None) or self.create(DROPPED)
        try:
            file.count(runs)
        finally:
            file.leave()

    def _redacted(self, encoded: bytes) -> bytes:
        redactor, for_owners = self._redactors
        if not redactor.may_hold_secret(encoded):
            return encoded
        run = json.loads(encoded)
        content = {name: value for name, value in run.items() if name not in (*LABELS, *OWNERS)}
        owners = {name: run[name] for name in OWNERS if name in run}
        return encode(run | redactor.redact(content) | for_owners.redact(owners))

    @functools.cached_property
    def _redactors(self) -> tuple[Redactor, Redactor]:
        """For a run's content, and for its case and customer."""
        personal = os.environ.get("RESOLVEAI_REDACT", "").replace(",", " ").lower().split()
        patterns = filter(None, os.environ.get("RESOLVEAI_REDACT_PATTERNS", "").splitlines())
        servers_key = os.environ.get("RESOLVEAI_REDACTION_KEY", "").encode()
        key = servers_key or self._own_key()
        redactor = Redactor(key, personal, patterns)
        # Under a key that the server lacks, a customer's redacted address would no longer be found, or erased.
        return redactor, (redactor if servers_key else Redactor(key)).for_ids()

    def _own_key(self) -> bytes:
        path = self.root / "key"
        if not path.exists():
            draft = self._new_path(".draft")
            draft.touch(mode=0o600)
            draft.write_bytes(os.urandom(32))
            with suppress(FileExistsError):
                os.link(draft, path)
            draft.unlink()
        return path.read_bytes()

    def _new_path(self, kind: str) -> Path:
        return self.folder / f"{time.time_ns():020}-{os.urandom(4).hex()}{kind}"


def encode(run: Document) -> bytes:
    return json.dumps(run, separators=(",", ":"), check_circular=False).encode()


def _thin(path: Path, spares_failed: bool) -> list[bytes]:
    """Remove a file, and return the runs that are lost by it. Those that it spares keep their place in the order."""
    file = SpoolFile(path)
    lost = file.read()
    if spares_failed and (spared := dict.fromkeys(filter(_shows_error, lost))):
        with suppress(OSError):  # The disk is full too.
            rest = SpoolFile(path.with_name(path.stem + FAILED), new=True)
            rest.add(b"\n".join(spared))
            rest.leave()
            lost = [run for run in lost if run not in spared]
    file.remove()
    return lost


def _shows_error(encoded: bytes) -> bool:
    """Only the server has the contracts and rules, so this is all that can be told of a failure here."""
    with suppress(ValueError):
        run = json.loads(encoded)
        signs = ("error", "cut_off", "fallback")
        return any(part.get(sign) for part in (run, *run.get("steps", ())) for sign in signs)
    return False


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _close_inherited() -> None:
    """A forked child would otherwise hold its parent's locks."""
    for file in tuple(_held):
        file.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_inherited)


def _lock(file: FileIO) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _home_state() -> Path:
    try:
        return Path.home() / ".local" / "state"
    except RuntimeError:  # A container's user may have no home.
        return Path(tempfile.gettempdir())


def _limit() -> int:
    try:
        return int(float(os.environ.get("RESOLVEAI_SPOOL_MB") or DEFAULT_MEGABYTES) * 2**20)
    except (ValueError, OverflowError):
        log.warning("RESOLVEAI_SPOOL_MB is not a number, so the spool holds %s MB.", DEFAULT_MEGABYTES)
        return DEFAULT_MEGABYTES * 2**20
