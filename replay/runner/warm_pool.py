"""The warm processes of each revision. They outlast their batch, since a gate's next round wants the same ones."""

import atexit
import threading
from collections.abc import Callable

from msgspec.structs import replace

from contracts.revision import RevisionSource
from kernel.home import home
from replay.config import AgentSettings
from replay.runner.folders import NotShareable
from replay.runner.host import Host, Program, program_of
from replay.runner.transcript import Transcript
from replay.sources.packages import Packages
from replay.sources.trees import Tree

IDLE_SECONDS = 60
MAX_IDLE = 4
_REPEATS = 5

_lock = threading.Lock()
_idle: dict["Hosts", threading.Timer] = {}


class Hosts:
    """A revision's trials share one sandbox, which they can only read. Once one needs to write, each has its own."""

    def __init__(self, settings: AgentSettings, program: Program) -> None:
        self._settings, self._program = settings, program
        self.first = Host(settings, program)
        self.identity = settings, program, self.first.environment, home()
        self._spares: list[Host] = []
        self._in_use: set[Host] = set()
        self._aborted = False

    def play(self, trial: Callable[[Host], Transcript]) -> Transcript:
        if self.first.start() or self.first.folders.shareable:
            try:
                return trial(self.first)
            except NotShareable as denied:
                return self._again(trial, denied.writes)
        try:
            host = self._spares.pop()
        except IndexError:
            host = Host(self._settings, self._program, alone=True)
        return self._alone(trial, host)

    def packages_for(self, settings: AgentSettings, source: RevisionSource, tree: Tree) -> Packages | None:
        """The packages that these hosts loaded, if they run that very source."""
        if (packages := self._program.packages) and source.packages and packages.digest == source.packages:
            same = (self._settings, self._program) == (settings, program_of(settings, source, tree, packages))
            return packages if same else None
        return None

    def abort(self) -> None:
        self._aborted = True
        for host in (self.first, *self._in_use):
            host.abort()

    def close(self) -> None:
        for host in (self.first, *self._spares):
            host.close()

    def _again(self, trial: Callable[[Host], Transcript], denied: list[str]) -> Transcript:
        """Play it alone until it writes again: to take any next draw would hide a write that the agent seldom makes."""
        for _ in range(_REPEATS):
            transcript = self._alone(trial, host := Host(self._settings, self._program, alone=True))
            if host.folders.written_to or transcript.ending == "not_started":
                return transcript
        return replace(transcript, writes=(*transcript.writes, *denied))

    def _alone(self, trial: Callable[[Host], Transcript], host: Host) -> Transcript:
        self._in_use.add(host)
        if self._aborted:
            host.abort()
        try:
            return trial(host)
        finally:
            self._in_use.remove(host)
            wanted = len(self._spares) < self._settings.concurrency
            self._spares.append(host) if wanted and host.usable and host.folders.reset() else host.close()


def take(settings: AgentSettings, source: RevisionSource, tree: Tree) -> Hosts:
    """Idle hosts that are the same in every setting, or else new ones.

    The installed packages are not read again if idle hosts have loaded just those that the source names.
    """
    known = (hosts.packages_for(settings, source, tree) for hosts in list(_idle))
    cold = Hosts(settings, program_of(settings, source, tree, next(filter(None, known), None)))
    with _lock:
        found = next((hosts for hosts in _idle if hosts.identity == cold.identity), None)
        if found is None:
            return cold
        _idle.pop(found).cancel()
    cold.close()
    return found


def warm_up(settings: AgentSettings, program: Program) -> None:
    """Have the agent load in its own process, for a batch that is about to be planned."""
    hosts = Hosts(settings, program)
    hosts.first.launch()
    _hold(hosts)


def give_back(hosts: Hosts) -> None:
    _hold(hosts) if hosts.first.usable else hosts.close()


@atexit.register
def retire_all() -> None:
    for hosts in list(_idle):
        _retire(hosts)


def _hold(hosts: Hosts) -> None:
    with _lock:
        timer = _idle[hosts] = threading.Timer(IDLE_SECONDS, _retire, [hosts])
        timer.daemon = True
        timer.start()
        surplus = list(_idle)[:-MAX_IDLE]
    for each in surplus:
        _retire(each)


def _retire(hosts: Hosts) -> None:
    with _lock:
        timer = _idle.pop(hosts, None)
    if timer:
        timer.cancel()
        hosts.close()
