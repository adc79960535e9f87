"""Commands for an agent's rules, its tools' effects and the stored copies of its source."""

from pathlib import Path
from typing import get_args

import click

from contracts.rules import AgentRules
from contracts.run import Effect, Name
from evaluation.selectors import agent_summary, visible_agents
from kernel.documents import dumps, parse, plain, printable
from kernel.errors import Invalid
from kernel.yaml_files import read_yaml
from replay.erasure import copies_of, erase_source
from replay.sources.trees import unpack
from resolveai.cli import json_option
from resolveai.cli.local import open_data
from resolveai.cli.output import out, print_json, print_table
from runs.selectors import agent_named
from runs.services.agents import set_rules, set_tool_effects

agent_option = click.option("--agent", required=True, help="The agent's name.")


@click.group()
def agent() -> None:
    """Set an agent's rules and tool effects."""


@agent.command("list")
@json_option
def list_() -> None:
    """List the agents."""
    agents = [agent_summary(each) for each in visible_agents(open_data()).order_by("name")]
    print_json({"agents": agents})
    rows = [(each.name, len(each.effects), ", ".join(plain(each.rules))) for each in agents]
    print_table(("Agent", "Tools", "Rules"), rows, empty="No agents yet. An agent's first run registers it.")


@agent.command()
@click.argument("name")
@json_option
def show(name: str) -> None:
    """Show an agent's rules and tool effects."""
    summary = agent_summary(agent_named(name, open_data()))
    print_json(summary)
    rules = [(rule, dumps(value)) for rule, value in plain(summary.rules).items()]
    print_table(("Rule", "Value"), rules, empty="No rules. Set them with `resolveai agent rules`.")
    tools = [
        (tool, f"{effect} (guessed)" if tool in summary.guessed else effect) for tool, effect in summary.effects.items()
    ]
    print_table(("Tool", "Effect"), sorted(tools), empty="No tool effects are set.")


@agent.command()
@click.argument("name")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--reason", default="", help="Why the rules change, for the ledger.")
def rules(name: str, file: Path, reason: str) -> None:
    """Replace an agent's rules with those of a YAML file. They judge runs from now on."""
    found = read_yaml(file, AgentRules)
    if len(found) != 1:
        raise Invalid("invalid_field", f"{file} holds {len(found)} sets of rules. Give one; `{{}}` clears them.")
    operator = open_data()
    set_rules(parse(name, Name), found[0], by=operator, reason=reason)
    has_runs = agent_named(name, operator).runs.exists()
    hint = "`resolveai evaluate` applies them to stored runs." if has_runs else "No run has named this agent yet."
    out.print(f"Set the rules of {name}. {hint}")


@agent.command()
@click.argument("name")
@click.argument("effect", type=click.Choice(get_args(Effect), case_sensitive=False))
@click.argument("tools", nargs=-1, required=True)
def effect(name: str, effect: Effect, tools: tuple[str, ...]) -> None:
    """Say what TOOLS do, for steps that declare no effect."""
    set_tool_effects(parse(name, Name), dict.fromkeys(parse(tools, list[Name]), effect), by=open_data())
    out.print(f"Set {', '.join(tools)} to {effect}.")


@click.group()
def source() -> None:
    """See and erase the stored copies of an agent's source."""


@source.command("list")
@agent_option
@json_option
def list_files(agent: str) -> None:
    """Name the files whose content any copy holds."""
    open_data()
    copies = (unpack(bytes(copy.archive)) for copy in copies_of(agent).iterator(1))
    names = sorted({printable(file.name) for copy in copies for file in copy.files if file.content})
    print_json({"files": names})
    out.print("\n".join(names) or f"No source of {agent} is stored.")


@source.command()
@agent_option
@click.option("--reason", required=True, help="For the ledger, which keeps it for good.")
@json_option
def erase(agent: str, reason: str) -> None:
    """Erase every copy. Uncommitted code that has been edited since cannot be a baseline after this."""
    count = erase_source(agent, by=open_data(), reason=reason)
    print_json({"copies": count})
    out.print(f"Copies erased: {count}.")
