"""The messages between a worker and an agent's processes. Each is a line of JSON: `[version, kind, fields]`."""

import json
import socket
import threading
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, get_args

from resolveai_sdk.interception import Answer
from resolveai_sdk.run import Effect
from resolveai_sdk.values import Json

VERSION = 3
"""A worker that outlives an upgrade starts the new SDK, which must not be left to misread it."""

Address: TypeAlias = tuple[str, int]
Area: TypeAlias = Literal["free", "sandbox", "listed", "asset", "outside"]
"""One trial's own; the sandbox's, which trials may share; under `writable`; a cache of downloads; anywhere else."""


@dataclass
class Setup:
    """The first message to a warm process, which confines itself, loads the agent and says `Ready`."""

    entry: str
    launcher: Json
    """For an agent that is a program: its `command`, `build`, `request`, `input` and `reply`."""
    source: str
    original: str
    """The folder that `source` is a copy of. `libraries` has the copies of those beside it."""
    libraries: dict[str, str]
    left_out: dict[str, str]
    server: str
    private: str
    """The server's data folder."""
    hidden: list[str]
    """The user's folders, in which the agent may read only what it needs."""
    scratch: str
    areas: dict[str, Area]
    replaced: dict[str, str]
    """Folders such as /tmp, each with the sandbox's own. What is `needed` in them stays in sight."""
    needed: list[str]
    hosts: list[Address]
    model_hosts: list[Address]
    staging: list[Address]
    ports: list[int]
    path: list[str]
    telemetry: str
    memory: int
    warm: bool
    recorded_clock: bool


@dataclass
class Ready:
    forkable: bool
    shareable: bool


@dataclass
class Fork:
    """Asks for a trial's process, and brings its socket and output pipe. `Done` has the new process's id."""


@dataclass
class Kill:
    pid: int
    wait: bool = False
    """`Done` then has the exit status."""


@dataclass
class Preload:
    """`Done` says whether forking is still safe."""

    modules: list[str]


@dataclass
class Done:
    value: int | bool | None


@dataclass
class Job:
    """The first message to a trial's process, which says `Started`."""

    agent: str
    snapshot: Json
    clock: float | None
    needs_history: bool
    compared: bool
    """In a gate, which also wants to know what the tools were given and which lines they ran."""
    gateway_url: str
    variables: dict[str, str]


@dataclass
class Started:
    declared: dict[str, Effect | None]


@dataclass
class Turn:
    input: Json
    history: list[dict[str, Json]]


@dataclass
class Called:
    """A tool call that waits for a `Reply`. Its effect, volatile arguments and defaults are as the code declares."""

    tool: str
    arguments: Json
    effect: Effect | None = None
    volatile: tuple[str, ...] = ()
    defaults: dict[str, Json] = field(default_factory=dict)
    context: dict[str, str] = field(default_factory=dict)
    runnable: bool = False


@dataclass
class Missed:
    reason: str


@dataclass
class RunBody:
    hosts: list[Address] = field(default_factory=list)


@dataclass
class TryRead:
    """Run the read's own body on each of these arguments, where None stands for the call's own, and send `Tried`."""

    ticket: int
    arguments: list[Json]


@dataclass
class Tried:
    ticket: int
    results: list[Answer | None]
    lines: dict[str, list[int]]


@dataclass
class RealStands:
    """The answer that the body gave is the call's."""


@dataclass
class Stopped:
    kind: Literal["egress", "refused"]
    reason: str


@dataclass
class Finished:
    """The end of a turn."""

    run: dict[str, Json]
    imported: list[str]
    hooked: bool
    lines: dict[str, list[int]]


@dataclass
class StandInJob:
    """The first message to a stand-in for tools, which says `Started`, and then `StoodIn` to each `Called`."""

    state: dict[str, Json] | None


@dataclass
class StoodIn:
    answer: Answer | None
    """None if it has no such tool."""
    state: Json


Reply: TypeAlias = Answer | Missed | RunBody | TryRead | RealStands
FromWorker: TypeAlias = Setup | Fork | Kill | Preload | Job | Turn | Reply | StandInJob | Called
FromAgent: TypeAlias = Ready | Done | Started | Called | Tried | Stopped | Finished | StoodIn

_FROM_WORKER = {kind.__name__: kind for kind in get_args(FromWorker)}


def encode(message: FromWorker | FromAgent) -> bytes:
    return json.dumps([VERSION, type(message).__name__, message], default=vars).encode() + b"\n"


class Channel:
    """The agent's end of the socket. The worker's end also checks each field."""

    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.socket.set_inheritable(False)
        self._lines = self.socket.makefile("rb")
        self._lock = threading.RLock()

    def send(self, message: FromAgent) -> None:
        with self._lock:
            self.socket.sendall(encode(message))

    def receive(self, start: bytes = b"") -> Any:
        """The next message, or None once the worker has hung up. `start` is what has been read of it already."""
        if not (line := start if start.endswith(b"\n") else start + self._lines.readline()):
            return None
        if not isinstance(sent := json.loads(line), list) or sent[0] != VERSION:
            raise RuntimeError("ResolveAI was upgraded while this worker ran. Start the worker again.")
        return _FROM_WORKER[sent[1]](**sent[2])

    def ask(self, message: FromAgent) -> Any:
        with self._lock:
            self.send(message)
            return self.receive()
