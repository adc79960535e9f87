"""resolveai.toml: how this machine starts each agent. Nothing that arrives over the network can add to it."""

import re
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, TypeAlias
from urllib.parse import urlsplit

from msgspec import Meta, field
from msgspec.structs import replace

from contracts.prices import ANY_MODEL, Price
from contracts.run import Effect
from kernel.documents import Document, Json, dumps, loads, parse
from kernel.errors import Invalid, NotFound
from kernel.hashes import digest

Value: TypeAlias = str | int | float | bool

_PORTS = {"http": 80, "postgres": 5432, "postgresql": 5432, "mysql": 3306, "redis": 6379, "mongodb": 27017}
_SERVERS_OWN = re.compile(r"(RESOLVEAI_.*|DATABASE_URL|REDIS_URL|DJANGO_SETTINGS_MODULE)", re.IGNORECASE)
_ENVIRONMENTS = (".venv/bin/python", "venv/bin/python", "env/bin/python")


class ToolSettings(Document):
    policy: Literal["history", "static", "simulator", "passthrough"] = "history"
    """`history` uses recordings, `static` gives `result`, and `simulator` calls the agent's simulator. `passthrough`
    always runs the real read, and such a trial never counts in a gate."""
    result: Json = None
    """What a `static` tool answers. `{{name}}` in it stands for an argument."""
    effect: Effect | None = None
    """Used unless the code declares a write, or the tool table or the recorded run gives an effect."""
    volatile: tuple[str, ...] = ()
    """Arguments that are ignored, at any depth, when a call is matched to a recording."""
    hosts: tuple[str, ...] = ()
    """Where a `passthrough` tool may connect."""


class NamedRevision(Document):
    ref: str | None = None
    """A git commit, tag or branch."""
    source: str | None = None
    """A folder, in place of `ref`."""
    entry: str | None = None
    config: dict[str, Value] = {}


class Staging(Document):
    """What real reads may use outside the sandbox."""

    hosts: tuple[str, ...] = ()
    """Test systems that read tools may connect to."""
    env: tuple[str, ...] = ()
    """Variables that hold their credentials."""
    entry: str | None = None
    """An object with a method for each of `reads`, which runs in place of the agent's own tool."""
    reads: tuple[str, ...] = ()


class CustomerModel(Document):
    """An OpenAI-compatible server that plays the customer."""

    base_url: str
    model: str
    key_env: str | None = None
    """The variable that holds its key."""


class ServiceRequest(Document):
    path: Annotated[str, Meta(pattern=r"^/[!-~]*$")] = "/"
    headers: dict[str, str] = {}
    """A value may name a variable, as in `Bearer $CHAT_KEY`."""


class Launcher(Document):
    """How a revision is started: by calling a Python function, or as a program in any language."""

    entry: str = ""
    """`module:function` or `path/file.py:function`. It may be async, or a generator."""
    command: tuple[str, ...] = ()
    """A program to run in place of `entry`."""
    build: tuple[str, ...] = ()
    """Runs first in each revision's copy, with no network."""
    request: ServiceRequest | None = None
    """Set this if the program is an HTTP service."""
    input: Json = None
    """A template for what the program is sent."""
    reply: str | None = None
    """Where its JSON output has the reply, as a path with dots."""

    @property
    def entry_point(self) -> str:
        """As a revision holds it. That of a program is these settings, as JSON."""
        program = Launcher("", self.command, self.build, self.request, self.input, self.reply)
        return dumps(program) if self.command else self.entry

    @staticmethod
    def of(entry_point: str) -> "Launcher":
        return parse(loads(entry_point), Launcher) if entry_point.startswith("{") else Launcher(entry_point)


class AgentSettings(Launcher):
    source: str = "."
    """The agent's folder, in a git repository or not. Its `src/` is importable too."""
    python: str | None = None
    """The agent's interpreter. Default: `.venv`, `venv` or `env` beside this file, or else the server's."""
    exclude: tuple[str, ...] = ()
    """Patterns of files to leave out of the source."""
    include: tuple[str, ...] = ()
    """Patterns of ignored or data files to store with the source, or a folder beside it, such as `../lib`."""
    model_hosts: tuple[str, ...] = ()
    """The model APIs that a trial may call: `host`, `host:port`, a URL, or a `$VARIABLE` that holds one."""
    mcp_servers: tuple[str, ...] = ()
    """MCP servers whose calls the gateway answers, in the form of `model_hosts`."""
    env: tuple[str, ...] = ()
    """Variables that a trial inherits, with `*` as a wildcard. It always gets `PATH`, `TZ`, and the locale and CA
    settings, and never `RESOLVEAI_*`, `DATABASE_URL` or `REDIS_URL`."""
    readable: tuple[str, ...] = ()
    """Paths that the agent needs to read in your home folder or in `/tmp`."""
    writable: tuple[str, ...] = ()
    """Folders in which the agent's writes are real."""
    ignore_writes: tuple[str, ...] = ()
    """Patterns of files that the agent may write without blocking a gate."""
    config: dict[str, Value] = {}
    """Environment variables that belong to the revision. They are stored, so pass secrets through `env`."""
    revisions: dict[str, NamedRevision] = {}
    """Revisions that `--revision` can name."""
    tools: dict[str, ToolSettings] = {}
    simulator: str | None = None
    """`module:Class`, with a method for each simulated tool. Each trial makes one from the item's starting state, in a
    process of its own, and reads the final state from its `state` attribute."""
    staging: Staging = field(default_factory=Staging)
    customer: CustomerModel | None = None
    """A model that plays the customer in a whole conversation."""
    price: Price | None = None
    """For any model that neither `prices` nor the published table has."""
    prices: dict[str, Price] = {}
    """Your own prices by model, in place of those published by genai-prices."""
    concurrency: Annotated[int, Meta(ge=1, le=256)] = 8
    """How many trials of a batch one command or worker runs at once."""
    timeout_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 120
    """The limit for one turn."""
    memory_mb: Annotated[int, Meta(ge=64)] = 4096
    """The limit for one process."""
    output_mb: Annotated[float, Meta(gt=0)] = 16
    """The limit on what a trial prints."""
    warm: bool = True
    """Import the agent once, and fork for each trial. It is off on macOS, and when importing starts a thread or calls a
    tool."""
    clock: Literal["recorded", "live"] = "recorded"
    """Whether the agent sees the time of the recorded run or the real time."""
    name: str = ""
    """The agent's."""
    file: str = ""
    """Where these settings were read. Relative paths start from its folder."""

    @property
    def own_prices(self) -> dict[str, Price]:
        return self.prices | ({ANY_MODEL: self.price} if self.price else {})

    @property
    def gateway_hosts(self) -> tuple[str, ...]:
        return *self.model_hosts, *self.mcp_servers

    def path(self, relative: str) -> Path:
        # Not resolved: an interpreter that is a link finds its virtual environment by the link's place.
        return Path(self.file).parent / Path(relative).expanduser()

    def interpreter(self) -> Path | None:
        """`python`, the one that `command` names, or a virtual environment beside this file. None is the server's."""
        found = next((each for each in _ENVIRONMENTS if self.path(each).exists()), None)
        name = self.python or next(iter(self.command), None)
        if not name or (found and not self.python and "/" not in name):
            return self.path(found) if found else None
        program = self.path(name) if "/" in name else Path(shutil.which(name) or name)
        if self.python or program.name.startswith("python"):
            return program
        return program.with_name("python") if (program.parent.parent / "pyvenv.cfg").exists() and "/" in name else None

    def folder(self, revision: str | None = None) -> Path:
        return self.path(self.named(revision).source or self.source).resolve()

    def named(self, name: str | None) -> NamedRevision:
        return self.revisions.get(name or "", NamedRevision())


def agent_settings(agent: str, file: Path | str) -> AgentSettings:
    path = Path(file).resolve()
    try:
        agents = parse(tomllib.loads(path.read_text("utf-8-sig")).get("agents", {}), dict[str, Json])
    except FileNotFoundError:
        advice = "Change to the folder that has it, or write one with `resolveai init`. For CI, commit it."
        raise NotFound("no_replay_file", f"There is no {path}. {advice}") from None
    except (OSError, ValueError) as error:
        raise Invalid("invalid_replay_file", f"{path} cannot be read: {error}.") from None
    if agent not in agents:
        known = ", ".join(agents) or "none"
        raise NotFound("agent_not_configured", f"{path} has no [agents.{agent}]. It lists: {known}.")
    try:
        settings = replace(parse(agents[agent], AgentSettings), name=agent, file=str(path))
        _check(settings)
    except Invalid as error:
        raise Invalid("invalid_replay_file", f"[agents.{agent}] in {path}: {error.message}") from None
    return settings


def tool_settings(settings: AgentSettings) -> str:
    """A digest of all that decides how a call is answered. Trials under other settings are not reused."""
    return digest([settings.tools, settings.staging, settings.simulator])


def is_servers_own(variable: str) -> bool:
    return _SERVERS_OWN.fullmatch(variable) is not None


def address(host: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(host if "://" in host else f"https://{host}")
        if parts.hostname:
            return parts.hostname, parts.port or _PORTS.get(parts.scheme.partition("+")[0], 443)
    raise Invalid("invalid_host", f"The host {host.rpartition('@')[2]!r} is not a name, `name:port` or URL.")


def _check(settings: AgentSettings) -> None:
    if bool(settings.entry) == bool(settings.command):
        raise Invalid("invalid_field", "Give either `entry`, a Python function, or `command`, any program.")
    if settings.entry and (settings.build or settings.request or settings.input or settings.reply):
        raise Invalid("invalid_field", "`build`, `request`, `input` and `reply` go with `command`.")
    named = (each.entry for each in settings.revisions.values())
    for entry in (settings.entry or None, *named, settings.staging.entry, settings.simulator):
        if entry is not None and not re.fullmatch(r"[^:]+:[\w.]+", entry):
            raise Invalid("invalid_field", f"The entry point {entry!r} is not `module:name` or `file.py:name`.")
        if entry and re.search(r"\.[cm]?[jt]s:", entry):
            file = entry.partition(":")[0]
            raise Invalid("invalid_field", f'`entry` is for Python. Give `command = ["node", "{file}"]` in its place.')
    for host in (*settings.gateway_hosts, *settings.staging.hosts):
        address(host)
    if own := next(filter(is_servers_own, (*settings.env, *settings.staging.env)), None):
        raise Invalid("invalid_field", f"`env` lists {own}, which is the server's own. Set a value under `config`.")
    for name, tool in settings.tools.items():
        if tool.policy == "simulator" and not settings.simulator:
            raise Invalid("invalid_field", f"The tool {name} has the policy `simulator`, but `simulator` is not set.")
        if tool.policy == "passthrough" and tool.effect == "write":
            raise Invalid("invalid_field", f"The tool {name} is a write, and `passthrough` is for reads.")
