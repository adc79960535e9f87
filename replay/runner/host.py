"""The worker's handle on a revision's warm process: starting it, and having it fork for each trial."""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from contracts.revision import RevisionSource
from kernel import APPS_FOLDER
from kernel.documents import plain
from kernel.home import home
from replay.config import AgentSettings, Launcher, Staging
from replay.runner.channel import Channel, CutOff, Gone
from replay.runner.environment import addresses, variables
from replay.runner.folders import Folders
from replay.runner.gateway import server as gateway
from replay.runner.gateway.server import HttpResponse
from replay.sources import trees
from replay.sources.loader import entry_of, installed
from replay.sources.packages import Packages
from resolveai_sdk.replay import boot
from resolveai_sdk.replay.protocol import Done, Fork, Kill, Preload, Ready, Setup, encode

IMPORT_SECONDS = 120


class CannotStart(Exception):
    """The interpreter or the entry point does not load."""


class Program(NamedTuple):
    entry: str
    original: Path
    tree: trees.Tree | None = None
    """The files to run in place of `original`. None runs that folder itself."""
    hosts: Sequence[str] = ()
    """An agent reaches them through the model gateway. The operator's own code connects to them itself."""
    env: Sequence[str] = ()
    config: Mapping[str, str] = {}
    packages: Packages | None = None


def program_of(
    settings: AgentSettings, source: RevisionSource, tree: trees.Tree, packages: Packages | None = None
) -> Program:
    # Without the commit, which a kept copy does not know, the same files make the same program.
    entry, original, files = entry_of(settings, source), settings.folder(source.ref), tree._replace(commit=None)
    packages = packages or installed(settings, source.ref)
    return Program(entry, original, files, settings.gateway_hosts, settings.env, source.config, packages)


class Child(NamedTuple):
    channel: Channel
    pid: int


class Host:
    """A warm process. It starts on first use, and again if it dies. Safe to share between threads."""

    def __init__(self, settings: AgentSettings, program: Program, *, alone: bool = False) -> None:
        self._settings, self._program = settings, program
        self.folders = Folders(settings, program.tree, program.original, program.packages, alone=alone)
        self._source = self.folders.source if program.tree else program.original
        self._launcher = Launcher.of(program.entry)
        tool_hosts = [host for tool in settings.tools.values() if tool.policy == "passthrough" for host in tool.hosts]
        staging = settings.staging if program.tree else Staging()
        env, tool_hosts = (*program.env, *staging.env), [*tool_hosts, *staging.hosts]
        self.environment = variables(env, (*program.hosts, *tool_hosts), program.config)
        self._staging = addresses(staging.hosts, self.environment)
        if self._staging:  # A pool is open to all the agent's code, so PostgreSQL's own client is kept to reading.
            self.environment.setdefault("PGOPTIONS", "-c default_transaction_read_only=on")
        listed = addresses(program.hosts, self.environment)
        self._model_hosts = listed if program.tree else []
        self._hosts = [gateway.address()] if self._model_hosts or self._launcher.command else listed
        self._ports = [port for _, port in (*self._hosts, *addresses(tool_hosts, self.environment))]
        self._warm = settings.warm and sys.platform == "linux"  # macOS's own libraries do not survive a fork.
        self._preloading = True
        self._preloaded: set[str] = set()
        self._lock = threading.RLock()
        self._running: tuple[subprocess.Popen[bytes], Channel] | None = None
        self._loading = False
        self._failure: str | None = None
        self._channels: set[Channel] = set()
        self._until_closed = ExitStack()

    @property
    def usable(self) -> bool:
        return self._running is not None and self._failure is None

    @property
    def is_service(self) -> bool:
        return self._launcher.request is not None

    def launch(self) -> None:
        """Start its process unless it runs, without waiting for the agent to load."""
        with self._lock:
            if self._running is not None or self._failure is not None:
                return
            self.folders.make()
            control = Channel(max(IMPORT_SECONDS, self._settings.timeout_seconds), self._settings.output_mb)
            try:
                self._running, self._loading = (self._spawn(control), control), True
            except OSError as error:
                control.close()
                self._failure = f"The interpreter cannot be started: {error}. Correct `python` in resolveai.toml."
            else:
                self._channels.add(control)
                with suppress(CutOff):  # `start` then finds that it never gets ready.
                    control.send(self._setup())

    def start(self) -> str | None:
        """Have it ready to fork, and return why that cannot be done."""
        with self._lock:
            self.launch()
            if self._running and self._loading:
                self._await_agent(self._running[1])
            return self._failure

    @contextmanager
    def fork(self, writes: list[str] | None = None) -> Iterator[Child]:
        """A new process, which is killed with all that it started when the block ends. What it wrote joins `writes`."""
        channel = Channel(self._settings.timeout_seconds, self._settings.output_mb)
        self._channels.add(channel)
        try:
            pid = self._fork(channel)
            channel.handed_over()
            channel.reset_limits()
            try:
                self.folders.add_trial(pid)
                yield Child(channel, pid)
            finally:
                with suppress(OSError):  # Its host may have died.
                    os.killpg(pid, signal.SIGKILL)
                self._ask(Kill(pid))
            if writes is not None:
                writes += self.folders.writes_of(pid)
        finally:
            self._channels.discard(channel)
            channel.close()

    def exit_status(self, child: Child) -> int | None:
        """A trial's exit status, negative for a signal. None if the host itself has died."""
        return self._ask(Kill(child.pid, wait=True))

    def preload(self, modules: Sequence[str]) -> None:
        """Import ahead the libraries that a trial imported. Not the agent's own modules, which may act on import."""
        with self._lock:
            new = [name for name in modules if name not in self._preloaded and not self._is_own(name)]
            self._preloaded.update(modules)
            if new and self._warm and self._preloading and self._ask(Preload(new)) is False:
                self._preloading = False
                self._stop()

    def abort(self) -> None:
        """End every trial in progress, and start no more."""
        self._failure = "The runner is stopping."
        for channel in tuple(self._channels):
            channel.hang_up()

    def close(self) -> None:
        self.abort()
        with self._lock:
            self._stop()
        self.folders.remove()
        self._until_closed.close()

    def _fork(self, channel: Channel) -> int:
        with self._lock:
            for _ in range(2):
                if failure := self.start():
                    raise CannotStart(failure)
                if pid := self._ask(Fork(), channel.far_ends):
                    return pid
            raise CannotStart("The agent's process keeps dying.")

    def _ask(self, request: Fork | Kill | Preload, descriptors: Sequence[int] = ()) -> int | None:
        """None if the host is not there."""
        with self._lock:
            if self._running is None:
                return None
            control = self._running[1]
            control.reset_limits()
            try:
                socket.send_fds(control.socket, [encode(request)], descriptors) if descriptors else control.send(
                    request
                )
                return control.receive(Done).value
            except (Gone, CutOff, OSError):
                self._stop()
                return None

    def _await_agent(self, control: Channel) -> None:
        control.reset_limits()
        try:
            ready = control.receive(Ready)
        except (Gone, CutOff) as error:
            self._failure = self._failure or f"The agent could not be loaded. {error}\n{control.tail}"
            self._stop()
            return
        finally:
            self._loading = False
            self._channels.discard(control)
        if self._warm and not ready.forkable:
            self._warm = False
            self._stop()
            self.start()
        else:
            self.folders.note_import(built=bool(self._launcher.command), shareable=ready.shareable)

    def _spawn(self, control: Channel) -> subprocess.Popen[bytes]:
        descriptor, output = control.far_ends
        try:
            return subprocess.Popen(
                [self._settings.interpreter() or sys.executable, "-B", "-u", boot.__file__, str(descriptor)],
                cwd=self._source,
                env=self.environment | self.folders.variables(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[descriptor],
                start_new_session=True,
            )
        finally:
            control.handed_over()

    def _setup(self) -> Setup:
        settings, is_program = self._settings, bool(self._launcher.command)
        return Setup(
            entry=self._program.entry,
            launcher=plain(self._launcher) if is_program else None,
            source=str(self._source),
            original=str(self._program.original),
            server=str(APPS_FOLDER.resolve()),
            private=str(home()),
            hosts=self._hosts,
            model_hosts=self._model_hosts,
            staging=self._staging,
            ports=self._ports,
            path=[str(python.parent)] if (python := settings.interpreter()) else [],
            telemetry=self._sink() if is_program else "",
            memory=settings.memory_mb << 20,
            warm=self._warm,
            recorded_clock=settings.clock == "recorded",
            **self.folders.setup(),
        )

    def _sink(self) -> str:
        """A URL that keeps nothing, for the traces of a program that cannot be told to send none."""
        return self._until_closed.enter_context(gateway.serving(lambda *_: HttpResponse(200, {}, b""))) + "/http/otlp"

    def _stop(self) -> None:
        if self._running is None:
            return
        (process, control), self._running = self._running, None
        control.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(2)  # It kills its trials when it finds the channel closed.
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def _is_own(self, module: str) -> bool:
        top, libraries = module.partition(".")[0], map(Path, self.folders.libraries().values())
        folders = (self._source, self._source / "src", (self._source / self._program.entry.split(":")[0]).parent)
        return any((folder / name).exists() for folder in (*folders, *libraries) for name in (top, f"{top}.py"))
