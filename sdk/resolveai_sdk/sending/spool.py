"""Runs that wait on disk for the server.

Processes share a folder without locks. Two may send the same file, and the server keeps a run once.
"""

import functools
import hashlib
import json
import logging
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from resolveai_sdk.redaction import Redactor

WAITING, REFUSED = ".jsonl", ".refused"
DEFAULT_MEGABYTES = 256
LABELS = ("id", "agent", "revision", "scenario", "started_at")
OWNERS = ("case", "customer")

log = logging.getLogger("resolveai")


class Spool:
    def __init__(self, url: str, agent: str) -> None:
        state = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or _home_state()
        self.root = Path(os.environ.get("RESOLVEAI_SPOOL") or f"{state}/resolveai-spool")
        self.folder = self.root / hashlib.sha256(ascii((url, agent)).encode()).hexdigest()[:16]
        self._limit = _limit()
        self._unchecked = self._limit

    def put(self, runs: list[bytes], kind: str = WAITING) -> None:
        """Only redacted content reaches the disk."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        content = b"".join(self._redacted(run) + b"\n" for run in runs)
        draft = self._draft(content)
        draft.rename(draft.with_suffix(kind))
        self._unchecked += len(content)
        # Listing the folder at every write would be quadratic, so it is trimmed to leave room for some more.
        if self._unchecked > self._limit // 16:
            self._trim(self._limit - self._limit // 16)

    def waiting(self) -> list[Path]:
        """Oldest first."""
        with suppress(OSError):
            return sorted(self.folder.glob(f"*{WAITING}"))
        return []

    def _redacted(self, encoded: bytes) -> bytes:
        run = json.loads(encoded)
        redactor, for_owners = self._redactors
        content = {name: value for name, value in run.items() if name not in (*LABELS, *OWNERS)}
        owners = {name: run[name] for name in OWNERS if name in run}
        return json.dumps(run | redactor.redact(content) | for_owners.redact(owners), separators=(",", ":")).encode()

    @functools.cached_property
    def _redactors(self) -> tuple[Redactor, Redactor]:
        """For a run's content, and for its case and customer."""
        personal = os.environ.get("RESOLVEAI_REDACT", "").replace(",", " ").lower().split()
        patterns = filter(None, os.environ.get("RESOLVEAI_REDACT_PATTERNS", "").splitlines())
        servers_key = os.environ.get("RESOLVEAI_REDACTION_KEY", "").encode()
        key = servers_key or self._own_key()
        redactor = Redactor(key, personal, patterns)
        # Under a key that the server lacks, a customer's redacted address would no longer be found, or erased.
        return redactor, redactor if servers_key else Redactor(key)

    def _own_key(self) -> bytes:
        path, draft = self.root / "key", self._draft(os.urandom(32))
        with suppress(FileExistsError):
            os.link(draft, path)
        draft.unlink()
        return path.read_bytes()

    def _draft(self, content: bytes) -> Path:
        path = self.folder / f"{time.time_ns():020}-{os.urandom(4).hex()}.draft"
        path.touch(mode=0o600)
        with path.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        return path

    def _trim(self, room: int) -> None:
        self._unchecked = 0
        for path in sorted(self.folder.iterdir(), reverse=True):
            with suppress(FileNotFoundError):
                room -= path.stat().st_size
                if room < 0:
                    path.unlink()
        if room < 0:
            log.warning("The ResolveAI spool is full, so its oldest runs were dropped. Raise RESOLVEAI_SPOOL_MB.")


def read(path: Path) -> list[bytes]:
    try:
        return path.read_bytes().splitlines()
    except FileNotFoundError:
        return []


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
