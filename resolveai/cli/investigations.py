"""Commands that list, review and explain investigations."""

from importlib.util import find_spec
from typing import IO

import click

from investigations.diagnosis.selectors import explanation_of, summarize_diagnosis
from investigations.diagnosis.services import request_diagnosis
from investigations.drafts import amend, draft_contract
from investigations.evidence.projection import evidence_package, summarize
from investigations.models import DEFAULT_DATASET, Investigation
from investigations.selectors import investigation_numbered, listed_investigations
from investigations.services.intake import flag_run
from investigations.services.reviews import Decision, correct_review, judge_standings, review
from kernel.documents import Json, loads, parse
from kernel.errors import Invalid, Refused
from resolveai.cli import json_option
from resolveai.cli.local import note_link, note_unknown_agents, open_data
from resolveai.cli.output import out, print_json, print_table
from resolveai.cli.runs import about_assumed_writes, assumed_writes, print_run
from runs.selectors import agent_named, run_by_prefix

_HOW_TO_FLAG = """ For a wrong run that no check caught:
  resolveai run list
  resolveai investigation flag RUN --reason TEXT"""
_WAYS_TO_CONFIRM = """\
  --forbid TOOL             a call that must not happen
  --require TOOL            a call that must
  --reply-fact TEXT         an amount, id or word that the reply must have
  --reply-field NAME=VALUE  a field of a structured reply
  --answer TEXT             the right answer in your words, for a judge
  --contract FILE           anything else, such as a call's arguments"""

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
def list_(agent: str | None, state: str, limit: int) -> None:
    """List investigations, newest first."""
    operator = open_data()
    if agent:
        agent_named(agent, operator)
    found = [summarize(row) for row in listed_investigations(operator, agent=agent, state=state)[:limit]]
    print_json({"investigations": found})
    cells = [(each.id, each.agent, each.severity, each.summary) for each in found]
    empty = f"None is {state}." + (_HOW_TO_FLAG if state == Investigation.State.OPEN else "")
    print_table(["#", "Agent", "Severity", "What went wrong"], cells, empty=empty)


@investigation.command()
@number_argument
@json_option
def show(number: int) -> None:
    """Say why a run is wrong, where it diverged and what comes next."""
    shown = investigation_numbered(number, open_data())
    package = evidence_package(shown)
    print_json(package)
    out.print(f"#{number} {package.investigation.summary} ({package.investigation.state})", style="bold")
    for entry in package.timeline:
        if entry.reason:
            out.print(f"  {entry.event}, {entry.actor}: {entry.reason}")
    print_run(shown.run, package.business_truth.checks)
    if first := package.execution_evidence.first_divergence:
        out.print(f"First divergence: step {first.step}, {first.layer}. {first.reason}")
    out.print(f"Next: {package.improvement_evidence.next_action}")


@investigation.command()
@number_argument
@click.option("--reason", default="")
@click.option("--require", multiple=True, metavar="TOOL", help="Calls that must happen; no other write may.")
@click.option("--forbid", multiple=True, metavar="TOOL", help="Calls that must not happen.")
@click.option("--reply-fact", multiple=True, metavar="TEXT", help="What the reply must say.")
@click.option("--reply-forbid", multiple=True, metavar="TEXT", help="What the reply must not say.")
@click.option("--reply-field", multiple=True, metavar="NAME=VALUE", help="What a structured reply must hold.")
@click.option("--answer", metavar="TEXT", help="The right answer, in your words. A judge accepts any wording.")
@click.option("--contract", "file", type=click.File("rb"), help="JSON fields that replace those of the draft.")
@click.option("--title", help="What reports call the item.")
@click.option("--critical", is_flag=True, help="The item must pass every trial.")
@click.option("--dataset", default=DEFAULT_DATASET, show_default=True)
@group_option
@correct_option
def confirm(
    number: int,
    reason: str,
    require: tuple[str, ...],
    forbid: tuple[str, ...],
    reply_fact: tuple[str, ...],
    reply_forbid: tuple[str, ...],
    reply_field: tuple[str, ...],
    answer: str | None,
    file: IO[bytes] | None,
    title: str | None,
    critical: bool,
    dataset: str,
    group: bool,
    correct: bool,
) -> None:
    """Confirm a failure, and approve it for the next dataset version."""
    stated: dict[str, Json] = {
        "actions": [{"name": tool} for tool in require],
        "forbidden": [{"name": tool} for tool in forbid],
        "reply_facts": reply_fact,
        "reply_forbidden": reply_forbid,
        "reply": {"fields": dict(map(_field, reply_field))} if reply_field else None,
        "right_answer": answer,
    }
    contract = parse(loads(file.read()), dict[str, Json]) if file else {}
    contract |= {name: value for name, value in stated.items() if value}
    operator = open_data()
    failure = investigation_numbered(number, operator)
    if not amend(draft_contract(failure), contract).has_checks:
        raise Invalid("empty_contract", f"Say what was wrong, with one or more of these:\n{_WAYS_TO_CONFIRM}")
    if require and (unmeant := [tool for tool in assumed_writes(failure.run) if tool not in (*require, *forbid)]):
        message = f"--require rules out every other write. {about_assumed_writes(failure.run, unmeant)}"
        raise Invalid("undeclared_effect", f"{message} Declare or --forbid the rest.")
    item = {"contract": contract, "title": title, "critical": critical, "dataset": dataset}
    decision = parse({"verdict": "regression_candidate", "reason": reason, "whole_group": group} | item, Decision)
    (correct_review if correct else review)(failure, decision, by=operator)
    _print_group(failure)
    for each in judge_standings(failure):
        verdict = "counts for this item" if each.counts else "does NOT count for this item, which cannot pass"
        out.print(f"The judge {each.judge} {verdict}. {each.reason}")
    out.print(f"Confirmed. Next, add variants and guards: resolveai dataset propose {failure.pk} --publish")
    note_link(Investigation, failure.pk)


@investigation.command()
@number_argument
@click.option("--reason", required=True)
@group_option
@correct_option
def dismiss(number: int, reason: str, group: bool, correct: bool) -> None:
    """Dismiss a false alarm."""
    operator = open_data()
    decision = parse({"verdict": "false_positive", "reason": reason, "whole_group": group}, Decision)
    (correct_review if correct else review)(failure := investigation_numbered(number, operator), decision, by=operator)
    _print_group(failure)
    out.print("Dismissed.")


@investigation.command()
@click.argument("run")
@click.option("--reason", required=True)
def flag(run: str, reason: str) -> None:
    """Open an investigation on the run whose id starts with RUN, as `resolveai run list` shows it."""
    operator = open_data()
    opened = flag_run(run_by_prefix(run, operator), by=operator, reason=reason)
    print_run(opened.run)
    out.print(f"Opened investigation {opened.pk}. Next, say what was wrong and what is right. Only that is checked.")
    out.print(f"resolveai investigation confirm {opened.pk}\n{_WAYS_TO_CONFIRM}")
    note_link(Investigation, opened.pk)


def _field(given: str) -> tuple[str, Json]:
    """The value is JSON, such as `true` or `3`, or else text."""
    name, equals, value = given.partition("=")
    if not (name and equals):
        raise click.BadParameter("Give it as NAME=VALUE, such as urgent=true.", param_hint="--reply-field")
    try:
        return name, loads(value)
    except Invalid:
        return name, value


def _print_group(decided: Investigation) -> None:
    if grouped := decided.members.count():
        out.print(f"Decided with it, as one group: {grouped}.")


@click.command()
@click.argument("numbers", metavar="INVESTIGATION...", nargs=-1, required=True, type=click.IntRange(1, 2**53))
@json_option
def diagnose(numbers: tuple[int, ...]) -> None:
    """Have the model explain investigations. Exit status 1 if a request failed or a reply was rejected."""
    operator = open_data()
    diagnoses = []
    for investigation in [investigation_numbered(number, operator) for number in numbers]:
        diagnosis = request_diagnosis(investigation, by=operator)
        diagnosis.refresh_from_db()
        diagnoses.append(diagnosis)
        where = f" at step {diagnosis.step} ({diagnosis.layer})" if diagnosis.step is not None else ""
        out.print(f"#{investigation.pk} {diagnosis.state}{where}. {explanation_of(diagnosis)}")
    print_json({"diagnoses": [summarize_diagnosis(each) for each in diagnoses]})
    if any(each.problem for each in diagnoses):
        raise SystemExit(1)


@click.command()
@click.option("--agent", "agents", multiple=True, help="Show only these agents' investigations.")
def mcp(agents: tuple[str, ...]) -> None:
    """Serve evidence, contracts and replay results on stdio, read-only, with an engineer's limits."""
    if find_spec("mcp") is None:
        raise Refused("mcp_not_installed", 'The MCP SDK is missing. Install it with `pip install "mcp>=2"`.')
    from investigations.diagnosis.mcp_server import build_server, engineer

    note_unknown_agents(agents, open_data())
    build_server(engineer(agents)).run()
