from pathlib import Path

import click

from contracts.contract import Truth
from kernel.yaml_files import read_yaml
from resolveai.cli import json_option
from resolveai.cli.local import open_data
from resolveai.cli.output import print_json, print_table
from runs.selectors import agent_named
from runs.services.scenarios import apply_scenarios
from runs.summaries import show_applied, show_scenario, visible_scenarios


@click.group()
def scenario() -> None:
    """Apply and list business truth."""


@scenario.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--reason", default="", help="Why the truth changes, for the ledger.")
@json_option
def apply(paths: tuple[Path, ...], reason: str) -> None:
    """Apply YAML files, or folders of them: all or none. A scenario that differs gets a new version."""
    files = [file for path in paths for file in (_files_in(path) if path.is_dir() else [path])]
    truths = [truth for file in dict.fromkeys(files) for truth in read_yaml(file, Truth)]
    applied = [show_applied(*each) for each in apply_scenarios(truths, by=open_data(), reason=reason)]
    print_json({"scenarios": applied})
    rows = [(each.agent, each.name, each.version, "new" if each.changed else "unchanged") for each in applied]
    print_table(("Agent", "Scenario", "Version", ""), rows)


@scenario.command("list")
@click.option("--agent", help="Only this agent's.")
@json_option
def list_(agent: str | None) -> None:
    """List each scenario's current version."""
    operator = open_data()
    if agent:
        agent_named(agent, operator)
    found = [show_scenario(each) for each in visible_scenarios(operator, agent).order_by("scenario__name")]
    print_json({"scenarios": found})
    rows = [(each.agent, each.name, each.version, each.truth.goal[:60]) for each in found]
    print_table(("Agent", "Scenario", "Version", "Goal"), rows, empty="No scenarios yet. See `scenario apply`.")


def _files_in(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.rglob("*") if file.suffix.lower() in (".yaml", ".yml") and file.is_file())
    if not files:
        raise click.UsageError(f"There is no .yaml file in {folder}.")
    return files
