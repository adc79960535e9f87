import shlex
from collections.abc import Sequence
from typing import get_args

import click

from resolveai.cli.local import open_data
from resolveai.cli.output import as_text, json_option, notes, out, print_json, print_table
from resolveai.kernel.documents import parse
from resolveai.kernel.home import home_path
from runs.evaluation.findings import Check, Verdict
from runs.evaluation.transcript import Transcript, brief
from runs.ingest import selectors
from runs.models import Run
from runs.selectors import agent_named, findings_of, run_by_prefix, tool_effects


@click.group()
def run() -> None:
    """List recorded runs, and show one."""


@run.command("list")
@click.option("--agent")
@click.option("--verdict", type=click.Choice(get_args(Verdict)))
@click.option("--origin", type=click.Choice(Run.Origin.values), default=Run.Origin.RECORDED.value, show_default=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=20, show_default=True)
@click.option("--quiet", "-q", is_flag=True, help="Print only the ids.")
@json_option
def list_(limit: int, quiet: bool, as_json: bool, **filters: object) -> None:
    """List runs, newest first."""
    operator, wanted = open_data(), parse(filters, selectors.RunFilter)
    if wanted.agent:
        agent_named(wanted.agent, operator)
    matching = selectors.matching_runs(operator, wanted).select_related("payload")
    found = list(selectors.with_names(matching).order_by("-pk")[:limit])
    if as_json:
        print_json({"runs": [selectors.summarise(each) for each in found]})
        return
    for each in found:
        if quiet:
            click.echo(as_text(each.key))
        else:
            _print_heading(each)
    if not found:
        notes.print(
            f"No run in {home_path()} matches. An agent sends its runs to RESOLVEAI_URL, with RESOLVEAI_TOKEN.",
            soft_wrap=True,
        )


@run.command()
@click.argument("key", metavar="ID")
@json_option
def show(key: str, as_json: bool) -> None:
    """Show what a run was asked, what it called and how it was judged. The start of its ID is enough."""
    found = run_by_prefix(key, open_data())
    if as_json:
        print_json(selectors.exported(found))
    else:
        print_run(found)


def print_run(shown: Run, checks: Sequence[Check] = ()) -> None:
    """`checks` are shown in place of the run's own."""
    _print_heading(shown)
    if shown.document:
        transcript = Transcript(shown.document, tool_effects(shown.agent.name))
        calls = [
            (position, step.name, transcript.effect(step), brief(step.input), brief(step.error or step.output))
            for position, step, _ in transcript.calls
        ]
        print_table(["Step", "Tool", "Effect", "Arguments", "Result"], calls, empty="It called no tool.")
    results = [(check.name, check.status, check.explanation) for check in checks or findings_of(shown).checks]
    print_table(["Check", "Result", "Why"], results, empty="No check judged it.")
    if tools := assumed_writes(shown):
        out.print(about_assumed_writes(shown, tools), soft_wrap=True)


def assumed_writes(shown: Run) -> list[str]:
    """The tools that count as writes only because nobody has said what they do."""
    stated = tool_effects(shown.agent.name)
    steps = shown.document.steps if shown.document else ()
    return sorted({step.name for step in steps if step.layer == "tool" and not step.effect} - stated.keys())


def about_assumed_writes(shown: Run, tools: list[str]) -> str:
    command = f"resolveai agent effect {shlex.quote(shown.agent.name)} read TOOL..."
    return as_text(f"Taken as writes, since no effect is declared: {', '.join(tools)}. If any only reads: {command}")


def _print_heading(shown: Run) -> None:
    """Lines, where a table would fold the id that the reader has to copy."""
    heading = f"{shown.key}  {shown.agent.name}  {shown.started_at:%Y-%m-%d %H:%M:%S} UTC  {shown.verdict}"
    out.print(as_text(heading), style="bold", soft_wrap=True)
    if (document := shown.document) is None:
        out.print("  Its content was erased.")
        return
    reply = document.outcome.reply if document.outcome else None
    for label, value in (("input", document.input), ("reply", reply), ("error", document.error)):
        if value is not None:
            out.print(as_text(f"  {label}: {brief(value, 200)}"), soft_wrap=True)
