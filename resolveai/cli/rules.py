"""Trying, drafting and finding policy rules. None of these commands changes an agent's rules."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

import click

from contracts.rules import AgentRules
from evaluation.rule_drafts import draft_rules
from evaluation.rule_trials import RuleTrial, try_rules
from investigations.selectors import investigation_numbered
from investigations.similar import offered_rules
from kernel.yaml_files import read_yaml, write_yaml
from resolveai.cli import json_option
from resolveai.cli.local import open_data
from resolveai.cli.output import notes, out, print_json, print_table
from runs.selectors import agent_named

_HITS_SHOWN = 5


@click.group()
def rule() -> None:
    """Try, draft and find policy rules. `resolveai agent rules` activates them."""


@rule.command("try")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--agent", required=True)
@json_option
def try_(file: Path, agent: str) -> None:
    """Show what a file's policy rules make of past runs, and whether people agree."""
    operator = open_data()
    rules = [each for found in read_yaml(file, AgentRules) for each in found.policy]
    trial = try_rules(agent_named(agent, operator), rules, operator)
    print_json(trial)
    _print_trials(trial.rules)
    out.print(f"Tried {trial.runs} runs. Of {trial.known_failures} known failures, the rules catch {trial.caught}.")


@rule.command()
@click.argument("document", type=click.File(encoding="utf-8-sig", errors="replace"), required=False)
@click.option("--agent", required=True)
def draft(document: IO[str] | None, agent: str) -> None:
    """Print the agent's rules with more that a model drafts from DOCUMENT, or else from the system prompt."""
    operator = open_data()
    row = agent_named(agent, operator)
    drafts = draft_rules(row, document.read() if document else "", by=operator, beside=row.rules.policy)
    for cause in drafts.left_out:
        notes.print(f"A drafted rule was left out. {cause}")
    click.echo(write_yaml(row.rules.with_policy([*row.rules.policy, *drafts.rules])), nl=False)


@rule.command()
@click.argument("investigation", type=int)
@json_option
def suggest(investigation: int) -> None:
    """Find the runs that are like a confirmed investigation's, and the rules that would have caught it."""
    operator = open_data()
    offers = offered_rules(investigation_numbered(investigation, operator), operator)
    print_json({"offers": [each._asdict() for each in offers]})
    click.echo(write_yaml([each.rule for each in offers]))
    _print_trials([each.trial for each in offers])


def _print_trials(trials: Sequence[RuleTrial]) -> None:
    rows = [(each.name, each.applied, each.broken, each.confirmed, each.cleared, each.undecided) for each in trials]
    headings = ("Rule", "Applied to", "Broken by", "People agree", "People disagree", "Undecided")
    print_table(headings, rows, empty="There is no rule under `policy`.")
    for each in trials:
        for hit in filter(None, [*each.hits[:_HITS_SHOWN], each.first_undecided]):
            out.print(f"{hit.run}: {hit.explanation}")
