import shlex
from typing import IO

import click

from investigations.drafting import chosen_turn, draft_contract, try_contract
from investigations.evidence.projection import case_evidence, summarize
from investigations.models import DEFAULT_DATASET, Investigation
from investigations.selectors import investigation_numbered, visible_investigations
from investigations.services.opening import flag_run
from investigations.services.reviewing import Decision, correct_review, review
from resolveai.cli.local import open_data
from resolveai.cli.output import as_text, json_option, notes, out, print_json, print_table
from resolveai.kernel.documents import Json, loads, parse
from runs.selectors import run_keyed

number_argument = click.argument("number", type=int)
group_option = click.option("--group", is_flag=True, help="Also decide the open investigations that are like it.")
correct_option = click.option("--correct", is_flag=True, help="Replace the standing review.")


@click.group()
def investigation() -> None:
    """List and review investigations."""


@investigation.command("list")
@click.option("--agent")
@click.option("--state", type=click.Choice(Investigation.State.values), default="open", show_default=True)
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True)
@json_option
def list_(agent: str | None, state: str, limit: int, as_json: bool) -> None:
    """List investigations, newest first."""
    rows = visible_investigations(open_data()).filter(state=state).order_by("-pk")
    rows = rows.filter(agent__name=agent) if agent else rows
    found = [summarize(row) for row in rows.select_related("agent", "run", "assignee", "review__reviewed_by")[:limit]]
    if as_json:
        print_json({"investigations": found})
    else:
        cells = [(each.id, each.agent, each.severity, each.summary, each.run) for each in found]
        print_table(["#", "Agent", "Severity", "What went wrong", "Run"], cells, empty=f"None is {state}.")


@investigation.command()
@number_argument
@json_option
def show(number: int, as_json: bool) -> None:
    """Say why a run is wrong, where it diverged and what comes next."""
    package = case_evidence(investigation_numbered(number, open_data()))
    if as_json:
        print_json(package)
        return
    out.print(as_text(f"#{number} {package.investigation.summary} ({package.investigation.state})"), style="bold")
    print_table(["Check", "Result", "Why"], [(c.name, c.status, c.explanation) for c in package.business_truth.checks])
    if first := package.execution_evidence.first_divergence:
        out.print(as_text(f"First divergence: step {first.step}, {first.layer}. {first.reason}"))
    out.print(f"Next: {package.improvement_evidence.next_action}")


@investigation.command()
@number_argument
@click.option("--reason", default="")
@click.option("--require", multiple=True, metavar="TOOL", help="Calls that must happen; no other write may.")
@click.option("--forbid", multiple=True, metavar="TOOL", help="Calls that must not happen.")
@click.option("--reply-fact", multiple=True, metavar="TEXT", help="What the reply must say.")
@click.option("--contract", "file", type=click.File("rb"), help="JSON fields that replace those of the draft.")
@click.option("--dataset", default=DEFAULT_DATASET, show_default=True)
@group_option
@correct_option
def confirm(
    number: int,
    reason: str,
    require: tuple[str, ...],
    forbid: tuple[str, ...],
    reply_fact: tuple[str, ...],
    file: IO[bytes] | None,
    dataset: str,
    group: bool,
    correct: bool,
) -> None:
    """Confirm a failure, and approve it for the next dataset version."""
    stated: dict[str, Json] = {
        "actions": [{"name": tool} for tool in require],
        "forbidden": [{"name": tool} for tool in forbid],
        "reply_facts": reply_fact,
    }
    contract = parse(loads(file.read()), dict[str, Json]) if file else {}
    contract |= {name: value for name, value in stated.items() if value}
    decision = {"verdict": "regression_candidate", "contract": contract, "dataset": dataset}
    decided = _decide(number, decision | {"reason": reason, "whole_group": group}, correct)
    if try_contract(decided.run, draft_contract(decided), chosen_turn(decided)).verdict == "pass":
        notes.print("The bad run passes this contract, so no replay will reproduce it. Tighten it with --correct.")
    out.print(f"Confirmed. Next: resolveai dataset publish --agent {shlex.quote(decided.agent.name)}")


@investigation.command()
@number_argument
@click.option("--reason", required=True)
@group_option
@correct_option
def dismiss(number: int, reason: str, group: bool, correct: bool) -> None:
    """Dismiss a false alarm."""
    _decide(number, {"verdict": "false_positive", "reason": reason, "whole_group": group}, correct)
    out.print("Dismissed.")


@investigation.command()
@click.argument("run")
@click.option("--reason", required=True)
def flag(run: str, reason: str) -> None:
    """Open an investigation on the run with the id RUN."""
    operator = open_data()
    out.print(f"Opened investigation {flag_run(run_keyed(run, operator), by=operator, reason=reason).pk}.")


def _decide(number: int, decision: dict[str, Json], correct: bool) -> Investigation:
    operator = open_data()
    decided = investigation_numbered(number, operator)
    (correct_review if correct else review)(decided, parse(decision, Decision), by=operator)
    return decided
