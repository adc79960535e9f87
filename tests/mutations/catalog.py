"""The agents under `agents/` and the changes under `sets/`, as typed values."""

import hashlib
import runpy
from pathlib import Path
from typing import Any, Literal

import msgspec
import yaml

HERE = Path(__file__).parent

Edit = tuple[str, str, str]  # a file, text that it holds once, and what replaces that text


class Case(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One turn, and what a right agent does on it. The gate never sees these expectations."""

    input: dict[str, Any]
    says: list[str] = []  # patterns that the reply must hold
    writes: list[dict[str, Any]] = []  # all that the backend must receive, by the fields that matter


class Agent(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    files: str  # the folder under `agents/` with its repository, packages and script
    command: list[str]  # reads one input a line, and prints one reply a line, as JSON
    cases: dict[str, Case]
    failure: str  # the case that the first commit gets wrong. The others become guards
    confirm: list[str]  # options of `investigation confirm`
    fix: list[Edit]
    backend: dict[str, Any] = {}
    init: list[str] = []  # options of `resolveai init`
    toml: str = ""  # lines to add to what `init` writes
    folder: str = "."  # the agent's, in the repository
    libraries: list[str] = []  # folders of the repository that are installed in editable mode
    submodules: list[str] = []
    pinned: bool = False  # its traces name no commit, so the baseline is pinned, as `init` advises
    install: Literal["npm", "pip"] | None = None  # for a framework that this interpreter does not have

    @property
    def path(self):
        return HERE / "agents" / self.files

    @property
    def script(self):
        return runpy.run_path(str(self.path / "script.py"))["answer"]


class Change(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    set: str
    agent: str
    name: str
    broken: bool
    kind: Literal["prompt", "model", "code", "tools", "data", "settings", "packages", "docs"]
    # released: made after the fix has shipped. open: made before any fix, and claims none.
    # as-fix: claims to be the fix. with-fix: comes with the real fix, and claims it.
    stage: Literal["released", "open", "as-fix", "with-fix"] = "released"
    edit: list[Edit] = []
    write: dict[str, str] = {}
    move: dict[str, str] = {}  # files, and their new names. They move before any edit
    upgrade: dict[str, str] = {}  # installed packages, and the version that each becomes
    leftovers: dict[str, str] = {}  # files on the machine that gates, and not on the one that runs it live
    options: list[str] = []  # of `resolveai gate`
    # Further tries after a block. recorded: a run of the blocked commit is recorded, and a note committed on top.
    retries: list[Literal["fresh", "recorded"]] = []
    rounds: int = 3  # of live runs. A rare fault needs more

    @property
    def id(self):
        return f"{self.set}/{self.agent}/{self.name}"

    @property
    def digest(self):
        """Of all that its truth depends on, so that a kept result is dropped when any of that is edited."""
        agent = load_agent(self.agent)
        files = [path for path in sorted(agent.path.rglob("*")) if path.is_file() and path.suffix != ".pyc"]
        contents = [path.read_bytes() for path in [*files, HERE / "model.py"]]
        return hashlib.sha256(msgspec.json.encode([self, agent, contents])).hexdigest()[:16]


def load_agent(name):
    """`agents/NAME.yaml`. With `like`, it gives only what differs from that agent."""

    def fields(name):
        own = yaml.safe_load((HERE / "agents" / f"{name}.yaml").read_text())
        return (fields(own.pop("like")) if "like" in own else {"files": name}) | own

    return msgspec.convert(fields(name) | {"name": name}, Agent)


def load_changes():
    """Those of each `sets/SET/AGENT.yaml`, which lists them by name under `broken` and `harmless`."""
    return [
        msgspec.convert(
            fields | {"set": path.parent.name, "agent": path.stem, "name": name, "broken": BROKEN[group]}, Change
        )
        for path in sorted(HERE.glob("sets/*/*.yaml"))
        for group, changes in yaml.safe_load(path.read_text()).items()
        for name, fields in changes.items()
    ]


BROKEN = {"broken": True, "harmless": False}
