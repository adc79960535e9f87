from pathlib import Path
from typing import get_args

import click

from contracts.rules import AgentRules
from contracts.run import Effect, Name
from evaluation.selectors import agent_summary, visible_agents
from kernel.documents import dumps, parse, plain
from kernel.errors import Invalid
from kernel.yaml_files import read_yaml
from resolveai.cli.local import open_data
from resolveai.cli.output import json_option, out, print_json, print_table
from runs.selectors import agent_named
from runs.services.agents import set_rules, set_tool_effects


@click.group()
def agent() -> None:
    """Set an agent's rules and tool effects."""


@agent.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the agents."""
    agents = [agent_summary(each) for each in visible_agents(open_data()).order_by("name")]
    if as_json:
        print_json({"agents": agents})
        return
    rows = [(each.name, len(each.effects), ", ".join(plain(each.rules))) for each in agents]
    print_table(("Agent", "Tools", "Rules"), rows, empty="No agents yet. An agent's first run registers it.")


@agent.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show an agent's rules and tool effects."""
    summary = agent_summary(agent_named(name, open_data()))
    if as_json:
        print_json(summary)
        return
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
