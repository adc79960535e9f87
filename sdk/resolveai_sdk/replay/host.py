"""The warm process of one revision: it imports the agent once, then forks for each trial."""

import fcntl
import functools
import gc
import importlib
import os
import re
import resource
import select
import shutil
import signal
import socket
import stat
import string
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn

from resolveai_sdk import interception
from resolveai_sdk.errors import ReplayMiss
from resolveai_sdk.instrumentation import instrument
from resolveai_sdk.providers import routes
from resolveai_sdk.replay import clock, egress, entry, landlock, mounts, subprocesses, trial
from resolveai_sdk.replay.files import Areas, is_log
from resolveai_sdk.replay.launchers import Launcher
from resolveai_sdk.replay.notes import Notes
from resolveai_sdk.replay.protocol import Channel, Done, Fork, Job, Kill, Preload, Ready, Setup, StandInJob
from resolveai_sdk.replay.reading import Reading
from resolveai_sdk.replay.rehearsal import rehearsing
from resolveai_sdk.replay.sandbox import Sandbox
from resolveai_sdk.values import Json

_IMPORTERS = ("<frozen importlib", importlib.__file__, str(Path(__file__).parent))
"""Frames that would only bury the agent's own in a traceback."""


class NoTrialYet:
    """The player while the agent is imported. A tool call at that time needs an import in each trial."""

    snapshot: Json = None
    asked = False

    def answer(self, call: interception.Call) -> NoReturn:
        self.refuse(call.name)

    def refuse(self, reason: str) -> NoReturn:
        self.asked = True
        raise ReplayMiss(reason)


class Host:
    def __init__(self, control: Channel, sandbox: Sandbox, play: Callable[[Channel, Json], None]) -> None:
        self._control, self._sandbox, self._play = control, sandbox, play
        self._trials: set[int] = set()
        self._dying: set[int] = set()
        self._own = _children()

    def serve(self) -> None:
        """Requests come one at a time, and each gets a reply."""
        try:
            while self._carry_out_next():
                pass
        finally:
            self._dying, self._trials, self._own = self._dying | self._trials, set(), set()
            while self._sweep(wait=True):
                pass

    def _carry_out_next(self) -> bool:
        """False once the worker has hung up."""
        while self._sweep(wait=False) and not select.select([self._control.socket], [], [], 0.05)[0]:
            pass
        start, descriptors, _, _ = socket.recv_fds(self._control.socket, 1 << 16, 2)
        match self._control.receive(start):
            case Fork():
                self._control.send(Done(self._fork(descriptors)))
            case Kill(pid, wait):
                self._control.send(Done(self._kill(pid, wait)))
            case Preload(modules):
                self._control.send(Done(self._preload(modules)))
        return bool(start)

    def _fork(self, descriptors: list[int]) -> int:
        pid = os.fork()
        if pid == 0:
            self._become_trial(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        self._trials.add(pid)
        return pid

    def _kill(self, pid: int, wait: bool) -> int | None:
        """Taking a large process down is slow, so it waits only if asked. None for a trial of an earlier host."""
        if pid not in self._trials:
            return None
        self._trials.remove(pid)
        if not wait:
            self._dying.add(pid)
            return None
        _kill(pid)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _preload(self, modules: list[str]) -> bool:
        """Import what a trial imported on the way, so that the next finds it there. False if forking is now unsafe."""
        for name in modules:
            with suppress(BaseException):
                importlib.import_module(name)
        gc.freeze()
        return threading.active_count() == 1

    def _sweep(self, wait: bool) -> bool:
        """Kill what ended trials left behind, and say if there was any. Each death may hand us further orphans."""
        strays = self._dying | (_children() - self._trials - self._own)
        for pid in strays:
            _kill(pid)
            with suppress(ChildProcessError):
                if not os.waitpid(pid, 0 if wait else os.WNOHANG)[0]:
                    continue
            self._dying.discard(pid)
        return bool(strays)

    def _become_trial(self, descriptor: int, output: int) -> NoReturn:
        try:
            os.setsid()
            os.close(self._control.socket.detach())
            os.dup2(output, 1)
            os.dup2(output, 2)
            landlock.adopt_orphans()
            landlock.set_apart()
            self._sandbox.trial = os.getpid()
            temporary = f"{self._sandbox.notes.scratch}/trials/{os.getpid()}"  # The worker makes it.
            tempfile.tempdir = os.environ["TMPDIR"] = os.environ["TEMP"] = os.environ["TMP"] = temporary
            if numpy_random := sys.modules.get("numpy.random"):
                numpy_random.seed()  # Python's own generator does this by itself after a fork.
            channel = Channel(descriptor)
            self._play(channel, channel.receive())
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)


def main(descriptor: int) -> None:
    control = Channel(descriptor)
    setup: Setup = control.receive()
    sandbox, supervised = _isolate(setup)
    entry.arrange_path(setup.source, setup.original, setup.server, setup.libraries)
    if setup.launcher:
        (launcher := Launcher(setup, sandbox)).prepare()
    play, forkable = (launcher.play, True) if setup.launcher else _load(setup, sandbox)
    control.send(Ready(forkable, shareable=supervised and not _holds_files()))
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    gc.freeze()  # Or each trial's first collection would touch, and so copy, every page.
    gc.enable()
    try:
        Host(control, sandbox, play).serve()
    finally:
        with suppress(OSError):  # The worker clears up too, unless it was killed.
            os.chdir(setup.scratch)  # The sandbox needs a working folder that outlasts the copy of the source.
            shutil.rmtree(setup.scratch, ignore_errors=True)
        os._exit(0)  # The agent's exit handlers belong to no trial.


def _load(setup: Setup, sandbox: Sandbox) -> tuple[Callable[[Channel, Json], None], bool]:
    """How a trial calls a Python entry point, and whether forking is safe now that it is imported."""
    entry_point = functools.cache(lambda: entry.load(setup.entry, setup.source, setup.original))
    interception.install(player := NoTrialYet())
    routes.expect(setup.model_hosts, setup.staging)
    instrument()
    subprocesses.claim(sandbox.notes)
    sockets = _sockets()
    if setup.warm:
        _import(entry_point, sandbox.notes)
    connected = bool(setup.staging) and _sockets() != sockets  # Trials cannot share a connection.

    def play(channel: Channel, job: Job | StandInJob) -> None:
        if isinstance(job, StandInJob):
            trial.stand_in(channel, entry_point, job)
        else:
            trial.play(channel, sandbox, entry_point, job)

    return play, not (player.asked or connected) and threading.active_count() == 1


def _import(entry_point: Callable[[], Any], notes: Notes) -> None:
    try:
        with rehearsing(), suppress(ReplayMiss):
            entry_point()
    except Exception as error:
        told = traceback.TracebackException.from_exception(error)
        told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith(_IMPORTERS)]
        sys.stderr.writelines(told.format())
        # Last, where it is seen: native code says no more than "Permission denied".
        sys.exit("\n".join(stop.reason for stop in notes.take_stops()) or 1)


def _isolate(setup: Setup) -> tuple[Sandbox, bool]:
    """With whether native code and child processes are watched too."""
    notes, folders = Notes(setup.scratch), setup.areas
    named = [part for value in os.environ.values() for part in re.findall(r"/[^:,;?]+", value)]
    reading = Reading(setup, named)
    needed = (*sys.path, sys.executable, __file__, setup.original, *setup.needed, *folders, *named)
    writable = [setup.scratch, *(folder for folder, area in folders.items() if area == "listed")]
    kept = mounts.replace(setup.replaced, needed, writable, setup.private)
    fresh = [] if kept is None else list(setup.replaced)
    areas = Areas({**dict.fromkeys(kept or (), "outside"), **dict.fromkeys(fresh, "sandbox"), **folders})
    supervised = egress.start(notes, areas)
    limits = {resource.RLIMIT_DATA: setup.memory, resource.RLIMIT_FSIZE: 1 << 30, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # A lower limit is in force already.
            resource.setrlimit(kind, (limit, limit))
    # A service's port is not known yet, and Landlock cannot be loosened. The supervisor rules on every connection.
    ports = None if supervised and "request" in (setup.launcher or {}) else setup.ports
    landlock.adopt_orphans()
    # A fresh folder does not show the server's data, and is opened whole for the files that are yet to be made there.
    landlock.confine(chain(reading.open_trees(), map(Path, fresh)), areas.writable(), ports)
    if setup.recorded_clock:
        clock.install()
    sandbox = Sandbox(setup, areas, reading, notes, holds_programs=supervised)
    sandbox.install()
    # Random names are then digits, by which the worker knows two trials' temporary files for the same.
    vars(tempfile)["_RandomNameSequence"].characters = string.digits
    return sandbox, supervised


def _sockets() -> set[str]:
    links = map(os.path.realpath, Path("/proc/self/fd").glob("*"))
    return {link for link in links if "socket:" in link}


def _holds_files() -> bool:
    """Whether importing left a file open to write, such as a database, which every trial would inherit."""
    for link in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            writes = fcntl.fcntl(int(link.name), fcntl.F_GETFL) & os.O_ACCMODE
            if writes and stat.S_ISREG(link.stat().st_mode) and not is_log(str(link.readlink())):
                return True
    return False


def _kill(pid: int) -> None:
    for send in (os.killpg, os.kill):
        with suppress(OSError):
            send(pid, signal.SIGKILL)


def _children() -> set[int]:
    """Linux lists them. Elsewhere, a trial's process group is all that can be killed."""
    with suppress(OSError):
        return set(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()))
    return set()
