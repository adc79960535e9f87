"""The sandbox's audit hook, which stops Python code from reaching past the trial, and says what it stopped."""

import _posixsubprocess
import errno
import ipaddress
import os
import re
import socket
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from resolveai_sdk.replay.files import Areas, watch_sqlite
from resolveai_sdk.replay.notes import Notes
from resolveai_sdk.replay.protocol import Address, Setup
from resolveai_sdk.replay.reading import Reading, with_parents
from resolveai_sdk.run import place

DATABASE_PORTS = {1433, 1521, 3306, 5432, 6379, 6432, 7687, 9042, 11211, 26257, 27017}
_DRIVER = re.compile(
    r"(asyncpg|psycopg|aiopg|pg8000|pymysql|mysql|aiomysql|asyncmy|pymssql|oracledb|redis|valkey|pymongo|neo4j|cassandra)"
)
_WRITING = os.O_WRONLY | os.O_RDWR
_ANOTHERS_MEMORY = re.compile(r"/proc/(\d+)/(task/\d+/)?(environ|mem)")
_ASK_THE_SYSTEM = {"platform", "uuid", "ctypes.util", "multiprocessing.resource_tracker", "resolveai_sdk.revisions"}
"""Modules that start a fixed program with no side effect, such as `uname`."""
UNCONFINED = (
    "This system could neither stop nor see what a program does. "
    "Replay on Linux with seccomp, as in a container or a CI job."
)
_HIDDEN = "The replay stopped a read of {}. If the agent needs it, list it under `readable` in resolveai.toml."
_EDITED = "The replay stopped a read of {}, which differs from this revision's. Open it relative to the agent's code."
_DATABASE = "If reads may use that database, list it under `staging.hosts` in resolveai.toml."
_LEFT_OUT = (
    "The agent opened {}, which is not in this revision's copy. Take it out of `exclude`, check out its submodule "
    "or, if it is data that has changed since, commit it or list it under `include` so that each version is kept."
)


class Sandbox:
    def __init__(self, setup: Setup, areas: Areas, reading: Reading, notes: Notes, *, holds_programs: bool) -> None:
        """`holds_programs` says that the kernel confines child processes, which this hook cannot follow."""
        self.holds_programs = holds_programs
        self.report: Callable[[str], None] = lambda reason: None
        self._reading, self._left_out, self._areas, self.notes = reading, setup.left_out, areas, notes
        self.trial = os.getpid()
        self._hosts: set[Address] = set()
        self._staging: set[Address] = set()
        self.allow(setup.hosts)
        self.allow(setup.staging, staging=True)

    def allow(self, hosts: Iterable[Address], *, staging: bool = False) -> None:
        """Staging hosts are open only to real reads, and to a database's driver, whose pool serves those reads."""
        new = {(host, port) for host, port in hosts} - self._hosts
        self._staging.update(new if staging else ())
        self.notes.open(new)
        self._hosts |= new

    def imported(self) -> None:
        """Call this after the import in a trial. A pool that it opened may go on failing, unless a turn needs it."""
        self.notes.mark_idle(each.native_id for each in threading.enumerate() if each is not threading.main_thread())
        for stop in self.notes.take_stops(os.getpid()):
            if _DATABASE not in stop.reason:
                self.notes.stop(os.getpid(), stop)

    def install(self) -> None:
        checks: dict[str, Callable[..., None]] = {
            **dict.fromkeys(("socket.connect", "socket.sendto", "socket.sendmsg"), self._connect),
            **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), self._look_up),
            **dict.fromkeys(("os.listdir", "os.scandir"), self._read),
            **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), self._remove),
            "os.truncate": lambda path, _: self._write(path),
            "os.rename": lambda source, target, *_: self._write(source, target),
            "open": lambda path, _, flags: self._write(path) if flags & _WRITING else self._read(path),
            "sqlite3.connect": self._read,
        }

        if not self.holds_programs:
            starts = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "multiprocessing.spawn")
            checks |= dict.fromkeys(starts, self._start)
            vars(_posixsubprocess)["fork_exec"] = _audited("multiprocessing.spawn", _posixsubprocess.fork_exec)

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in checks:
                checks[event](*arguments)

        sys.addaudithook(hook)
        watch_sqlite(self._areas, self._read, self._note_denied)
        vars(socket)["getaddrinfo"] = self._noting(socket.getaddrinfo)

    def _noting(self, getaddrinfo: Callable[..., Any]) -> Callable[..., Any]:
        """A listed name opens the addresses that it resolves to."""

        def noted(host: Any, *args: Any, **kwargs: Any) -> Any:
            found = getaddrinfo(host, *args, **kwargs)
            ports = [port for name, port in tuple(self._hosts) if name == _name(host)]
            for port in ports:
                self.allow(((address[0], port) for *_, address in found), staging=(_name(host), port) in self._staging)
            return found

        return noted

    def _connect(self, _: socket.socket, address: Any) -> None:
        if isinstance(address, tuple):
            if (host := (_name(address[0]), address[1])) not in self._hosts:
                self._stop_connection(*host)
            if host in self._staging and not (place.get().covered or _is_database(host[1])):
                what = f"a request to the staging host {host[0]}:{host[1]}"
                self._stop(_stopped(f"{what}, which only a tool that is declared a read may make"))
        elif address is not None and not Path(os.fsdecode(address)).is_relative_to(self.notes.scratch):
            self._stop(stopped_connection(os.fsdecode(address)))

    def _look_up(self, host: Any, port: Any = None, *_: Any) -> None:
        name = _name(host)
        local = name in ("", "localhost", socket.gethostname().lower()) or _is_address(name)
        if not local and all(name != listed for listed, _ in tuple(self._hosts)):
            self._stop_connection(name, port)

    def _stop_connection(self, host: str, port: Any) -> None:
        database = _is_database(port)
        reason = stopped_connection((host, port), database=database)
        if database and not place.get().run:
            raise PermissionError(reason)  # A pool that the import opened. No turn has asked it for anything.
        self._stop(reason)

    def _start(self, *_: Any) -> None:
        if _ASK_THE_SYSTEM.isdisjoint(_callers()):
            self._stop(f"{_stopped('the start of a program')} {UNCONFINED}")

    def _read(self, path: Any) -> None:
        if real := _real(path):
            self._touch(real)
            if self._reading.is_hidden(real) and os.path.exists(real):  # noqa: PTH110 (`Path` raises on EACCES)
                self._stop(_HIDDEN.format(real))
            if self._reading.is_another_revisions(real):
                self._stop(_EDITED.format(real))

    def _touch(self, path: str) -> None:
        other = _ANOTHERS_MEMORY.fullmatch(path)
        if self._reading.is_private(path) or (other and int(other[1]) != os.getpid()):
            self._stop(_stopped("access to the server's own data"))
        for each in with_parents(path) if self._left_out else ():
            if (name := self._left_out.get(each)) and not Path(each).exists():
                self._stop(_LEFT_OUT.format(name))

    def _write(self, *paths: Any) -> None:
        for real in filter(None, map(_real, paths)):
            self._touch(real)
            where = self._areas.of(real)
            if where == "asset":  # A library's lock or time stamp, which it can do without.
                raise PermissionError(errno.EACCES, "A replay may only read this", real)
            if where == "outside":
                self._stop(_stopped(f"a write to {real}", "writable"), wrote=real)

    def _remove(self, path: Any, folder: int | None = None) -> None:
        if folder in (None, -1) and os.path.lexists(path):  # Else it is part of a tree whose removal was ruled on.
            self._write(path)

    def _note_denied(self, path: str) -> None:
        self.notes.write(self.trial, "outside", path)

    def _stop(self, reason: str, wrote: str | None = None) -> None:
        self.report(reason)
        if wrote:
            self._note_denied(wrote)
        raise PermissionError(reason)


def stopped_connection(address: str | tuple[Any, ...], *, database: bool = False) -> str:
    if isinstance(address, str):
        return _stopped(f"a connection to the socket {address!r}")
    what = f"a connection to {address[0]}:{address[1]}" if address[1] else f"a look-up of {address[0]}"
    if database:
        return f"{_stopped(what)} {_DATABASE}"
    listed = " If it is listed, take its address from the base-URL variable, which leads through the model gateway."
    return _stopped(what, "model_hosts") + listed


def _is_database(port: int) -> bool:
    """Whether the connection that this thread is making is to a database, whose pool connects before any tool asks."""
    return port in DATABASE_PORTS or any(map(_DRIVER.match, _callers()))


def _callers() -> Iterator[str]:
    """The modules on this thread's stack."""
    return (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(sys._getframe()))


def _audited(event: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that raises no audit event of its own."""

    def audited(*args: Any) -> Any:
        sys.audit(event)
        return function(*args)

    return audited


def _stopped(what: str, setting: str | None = None) -> str:
    advice = f" Make the call a tool, or list it under `{setting}` in resolveai.toml." if setting else ""
    return f"The replay stopped {what}.{advice}"


def _name(host: Any) -> str:
    return os.fsdecode(host or "").lower()


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _real(path: Any) -> str | None:
    """None for a file that is open already."""
    return None if path is None or isinstance(path, int) else os.path.realpath(os.fsdecode(path))
