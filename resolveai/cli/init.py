import json
import os
import re
import shlex
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kernel.documents import plain
from kernel.errors import Invalid, NotFound, Refused
from kernel.home import replay_file
from replay.config import Launcher, agent_settings
from replay.sources.discovery import code_of, decorated_agents, likely_launchers, program
from replay.sources.providers import Access, model_access
from replay.sources.trees import Selection, read_folder
from resolveai.cli import start_django
from resolveai.cli.output import notes, out

if TYPE_CHECKING:
    from resolveai.cli.first_replay import LocalData


@click.command()
@click.option("--agent", "name", help="The agent's name. Default: each function with @agent, or the recorded runs'.")
@click.option("--entry", metavar="MODULE:FUNCTION", help="The Python function to call, if it has no @agent.")
@click.option("--command", help="A program to run in its place, such as 'node agent.mjs'.")
@click.option("--path", "route", help="If the program is an HTTP service, where it takes a POST.")
@click.option("--python", help="The agent's interpreter. Default: a virtual environment in this folder.")
@click.option("--model-host", "hosts", multiple=True, help="A host, URL or $VARIABLE that replays may reach.")
@click.option("--try/--no-try", "tried", default=True, help="Replay the newest recorded run, which calls the model.")
def init(
    name: str | None,
    entry: str | None,
    command: str | None,
    route: str | None,
    python: str | None,
    hosts: tuple[str, ...],
    tried: bool,
) -> None:
    """Write resolveai.toml for the agents in this folder, and try it. It adds those that the file lacks."""
    path = Path(replay_file())
    code = code_of(read_folder(path.resolve().parent, Selection()))
    before = path.read_text("utf-8-sig") if path.exists() else ""
    # In an agent's folder, DATABASE_URL may well be the agent's own.
    data = None if os.environ.get("DATABASE_URL") else _local_data()
    recorded = data.models_by_agent() if data else {}
    agents = _chosen(code, name, _given(code, entry, command, route), recorded)
    new = {agent: launcher for agent, launcher in agents.items() if agent not in _listed(before, path)}
    if not new:
        raise Refused("already_configured", f"{path} already has {', '.join(agents)}. Edit it to change anything.")
    access = {agent: model_access(code, recorded.get(agent, ())) for agent in new}
    sections = [_section(agent, launcher, python, hosts, access[agent]) for agent, launcher in new.items()]
    path.write_text("\n".join(filter(None, (before, *sections))), "utf-8")
    for agent, launcher in new.items():
        settings = agent_settings(agent, path)
        how = f"runs `{shlex.join(launcher.command)}`" if launcher.command else f"calls {launcher.entry}"
        out.print(f"Added {agent} to {path}: it {how}.")
        notes.print(f"Replays can reach {', '.join(settings.model_hosts)}. Check `model_hosts` and `env`.")
        if data:
            data.keep_source(settings)
        if data and tried:
            for sentence in data.try_replay(settings):
                notes.print(sentence)
        else:
            notes.print(f"Then run: resolveai replay --agent {shlex.quote(agent)} --last 1")
        for sentence in data.gaps(agent) if data else ():
            notes.print(sentence)


def _local_data() -> "LocalData":
    start_django()

    from resolveai.cli.first_replay import LocalData

    return LocalData()


def _given(code: Mapping[str, str], entry: str | None, command: str | None, route: str | None) -> Launcher | None:
    if (entry and command) or (route and not command):
        raise click.UsageError("Give either --entry or --command. --path goes with --command.")
    if route and not re.fullmatch(r"/[!-~]*", route):
        raise click.BadParameter("Give it as in a URL, such as /chat.", param_hint="--path")
    if entry and not re.fullmatch(r"([\w.]+(?<!\.[jt]s)(?<!\.[cm][jt]s)|.+\.py):[\w.]+", entry):
        advice = "Give a Python function, such as agent:handle. For another language give --command 'node agent.mjs'."
        raise click.BadParameter(advice, param_hint="--entry")
    try:
        return program(code, shlex.split(command), route) if command else Launcher(entry) if entry else None
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint="--command") from None


def _chosen(
    code: Mapping[str, str], name: str | None, given: Launcher | None, recorded: Collection[str]
) -> dict[str, Launcher]:
    decorated = {agent: Launcher(entry) for agent, entry in decorated_agents(code).items()}
    if not given and (agents := {agent: each for agent, each in decorated.items() if name in (None, agent)}):
        return agents
    options = [given] if given else [] if decorated else likely_launchers(code)
    if len(options) != 1:
        flags = [f"--entry {each.entry}" if each.entry else f"--command '{' '.join(each.command)}'" for each in options]
        advice = " or ".join(flags[:5] or ("--entry MODULE:FUNCTION", "--command 'node agent.mjs'"))
        raise NotFound("no_agent_found", f"The source does not show how {name or 'the agent'} starts. Give {advice}.")
    known = [agent for agent, each in decorated.items() if each == given] or list(recorded)
    return {name or (known[0] if len(known) == 1 else Path.cwd().name): options[0]}


def _listed(text: str, path: Path) -> dict[str, object]:
    try:
        return dict(tomllib.loads(text).get("agents", {}))
    except (ValueError, TypeError) as error:
        raise Invalid("invalid_replay_file", f"{path} cannot be read: {error}.") from None


def _section(agent: str, launcher: Launcher, python: str | None, hosts: tuple[str, ...], access: Access) -> str:
    key = agent if agent.isascii() and agent.replace("-", "_").isidentifier() else _toml(agent)
    start = plain(launcher) | ({"python": python} if python else {})
    lines = [
        f"[agents.{key}]",
        'source = "."',
        *(f"{name} = {_toml(value)}" for name, value in start.items()),
        '# All that a replay may connect to: "host", "host:port", a URL, or "$VARIABLE" that holds one.',
        f"model_hosts = {_toml(list(dict.fromkeys((*hosts, *access.model_hosts))))}",
        "# The variables that a replay inherits. List the model's key, and no tool's credentials.",
        f"env = {_toml(access.variables)}",
    ]
    return "\n".join(lines) + "\n"


def _toml(value: object) -> str:
    """JSON's strings and lists are TOML's too."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_toml(each)}" for name, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
