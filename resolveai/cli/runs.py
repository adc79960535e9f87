"""Commands that list, show, export and erase runs."""

import shlex
from collections.abc import Callable, Sequence
from math import inf
from typing import IO, get_args

import click
from django.db.models import QuerySet

from contracts.activity import Activity, brief
from contracts.findings import Check, Verdict
from contracts.run import replay_obstacles
from kernel.documents import dumps, parse
from kernel.home import home_path
from replay.models import Trial
from resolveai.cli import json_option
from resolveai.cli.local import note_link, open_data
from resolveai.cli.output import notes, out, print_json, print_table
from runs import summaries
from runs.models import Run
from runs.search.filters import ALL, RunFilter, matching_runs, unindexed
from runs.selectors import agent_named, findings_of, run_by_prefix, tool_effects
from runs.services import erasure

_FILTERS = (
    click.option("--agent"),
    click.option("--customer"),
    click.option("--case"),
    click.option("--id", help="Only runs whose id starts so."),
    click.option("--scenario"),
    click.option("--revision"),
    click.option("--tool", help="Only runs that called this tool."),
    click.option("--model", help="Only runs that used this model."),
    click.option("--verdict", type=click.Choice(get_args(Verdict))),
    click.option("--feedback", type=click.Choice(["any", "negative", "positive"])),
    click.option("--min-cost", type=float, help="In US dollars."),
    click.option("--max-cost", type=float),
    click.option("--since", type=click.DateTime(), help="Only runs that started at or after this time, in UTC."),
    click.option("--until", type=click.DateTime(), help="Only runs that started before this time."),
)


def _filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_FILTERS):
        command = option(command)
    return command


def _matching(words: Sequence[str], filters: dict[str, object], newest: int = ALL) -> QuerySet[Run]:
    operator, wanted = open_data(), parse(filters | {"q": " ".join(words) or None}, RunFilter)
    if wanted.agent:
        agent_named(wanted.agent, operator)
    if behind := unindexed(wanted):
        notes.print(f"Indexing about {behind:,} runs first.")
        unindexed(wanted, wait_for=inf)
    return matching_runs(operator, wanted, newest)


@click.group()
def run() -> None:
    """Search or list recorded runs, and show one."""


@run.command("list")
@click.argument("words", nargs=-1)
@_filter_options
@click.option("--origin", type=click.Choice(Run.Origin.values), default=Run.Origin.RECORDED.value, show_default=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=20, show_default=True)
@click.option("--quiet", "-q", is_flag=True, help="Print only the ids.")
@json_option
def list_(limit: int, quiet: bool, words: tuple[str, ...], **filters: object) -> None:
    """List runs, newest first. With WORDS, those whose input, replies or tool calls hold them all."""
    matching = _matching(words, filters, limit).select_related("payload")
    found = list(summaries.with_names(matching).order_by("-pk")[:limit])
    print_json({"runs": [summaries.summarize_run(each) for each in found]})
    for each in found:
        if quiet:
            out.print(each.key)
        else:
            _print_heading(each)
    if not found:
        notes.print(f"No run in {home_path()} matches. An agent sends its runs to RESOLVEAI_URL, with RESOLVEAI_TOKEN.")


@run.command()
@click.argument("key", metavar="ID")
@json_option
def show(key: str) -> None:
    """Show what a run was asked, what it called and how it was judged. The start of its ID is enough."""
    found = run_by_prefix(key, open_data())
    print_json(summaries.exported(found))
    print_run(found)
    note_link(Run, found.pk)


def print_run(shown: Run, checks: Sequence[Check] = ()) -> None:
    """`checks` are shown in place of the run's own."""
    _print_heading(shown)
    if shown.document:
        activity = Activity(shown.document, tool_effects(shown.agent.name))
        calls = [
            (position, step.name, activity.effect(step), brief(step.input), brief(step.error or step.output))
            for position, step, _ in activity.calls
        ]
        print_table(["Step", "Tool", "Effect", "Arguments", "Result"], calls, empty="It called no tool.")
    results = [(check.name, check.status, check.explanation) for check in checks or findings_of(shown).checks]
    print_table(["Check", "Result", "Why"], results, empty="No check judged it.")
    if tools := assumed_writes(shown):
        out.print(about_assumed_writes(shown, tools))
    _print_misses(shown)


def _print_misses(shown: Run) -> None:
    """Of a trial: what it missed, and the calls that a fill or a reworded recording answered."""
    for misses in Trial.objects.filter(run=shown).values_list("misses", flat=True):
        for miss in misses:
            out.print(f"Miss: {miss}")
    for step in shown.document.steps if shown.document else ():
        if step.attributes.get("served_by") == "supplied":
            out.print(f"Answered by a fill: {step.name} {brief(step.input)}")
        elif step.attributes.get("served_by") == "reworded":
            out.print(f"Answered by a recording in other words: {step.name} {brief(step.input)}")


def assumed_writes(shown: Run) -> list[str]:
    """The tools that count as writes only because nobody has said what they do."""
    stated = tool_effects(shown.agent.name)
    steps = shown.document.steps if shown.document else ()
    return sorted({step.name for step in steps if step.layer == "tool" and not step.effect} - stated.keys())


def about_assumed_writes(shown: Run, tools: list[str]) -> str:
    command = f"resolveai agent effect {shlex.quote(shown.agent.name)} read TOOL..."
    return f"Taken as writes, since no effect is declared: {', '.join(tools)}. If any only reads: {command}"


def _print_heading(shown: Run) -> None:
    """Lines, where a table would fold the id that the reader has to copy."""
    heading = f"{shown.key}  {shown.agent.name}  {shown.started_at:%Y-%m-%d %H:%M:%S} UTC  verdict: {shown.verdict}"
    out.print(heading, style="bold")
    if (document := shown.document) is None:
        out.print("  Its content was erased.")
        return
    reply = document.outcome.reply if document.outcome else None
    for label, value in (("input", document.input), ("reply", reply), ("error", document.error)):
        if value is not None:
            out.print(f"  {label}: {brief(value, 200)}")
    for obstacle in replay_obstacles(document):
        out.print(f"  not replayable: {obstacle}")


@click.group()
def export() -> None:
    """Write stored data out."""


@export.command()
@click.argument("words", nargs=-1)
@_filter_options
@click.option("--origin", type=click.Choice(Run.Origin.values))
@click.option("--held-out", is_flag=True, help="Also the runs of held-out items, which engineers must not see.")
@click.option(
    "--output", "-o", type=click.File("w", "utf-8", atomic=True), default="-", help="A file, in place of stdout."
)
def runs(output: IO[str], held_out: bool, words: tuple[str, ...], **filters: object) -> None:
    """Write runs as JSON Lines of run-v1, oldest first, each with its verdict and checks."""
    matching = _matching(words, filters)
    output.writelines(
        f"{dumps(run)}\n" for run in summaries.export(matching if held_out else matching.filter(hidden=None))
    )
    if not held_out and (left_out := matching.filter(hidden__isnull=False).count()):
        notes.print(f"Held-out runs left out: {left_out}. --held-out includes them.")


@click.command()
@click.option("--customer", help="Every run of this customer, and the other turns of their cases.")
@click.option("--case", help="Every run of this case.")
@click.option("--run", "runs", multiple=True, help="This run, by its whole id.")
@click.option("--agent", help="Only this agent's runs.")
@click.option("--reason", required=True, help="For the ledger, which keeps it for good.")
@click.option("--dry-run", is_flag=True, help="Only count the runs.")
@json_option
def erase(dry_run: bool, **wanted: object) -> None:
    """Erase content for good, with its copies in reviews and datasets. Hashes and the ledger stay valid."""
    operator, request = open_data(), parse(wanted, erasure.Erasure)
    if request.agent:
        agent_named(request.agent, operator)
    count = erasure.concerned(request, operator).count() if dry_run else erasure.erase(request, by=operator)
    print_json({"runs": count})
    out.print(f"Runs {'to erase' if dry_run else 'erased'}: {count}.")
    if request.runs and not count:
        notes.print("Erasing cannot be undone, so --run takes only a whole id.")
