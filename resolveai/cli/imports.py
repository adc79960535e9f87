from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from django.db.models import Max
from rich.progress import Progress

from contracts.run import Name
from ingest.files import START
from ingest.services import traces
from ingest.services.imports import Import, ImportCounts
from investigations.models import Investigation
from kernel.documents import parse
from kernel.errors import Invalid, located
from resolveai.cli import json_option
from resolveai.cli.local import note_link, open_data
from resolveai.cli.output import notes, out, print_json
from runs.models import Run
from runs.selectors import agent_named

_SUFFIXES = {".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".gz", ".eval", ".pb"}
_SHOWN = 20


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@click.option("--agent", help="The agent that the runs belong to, in place of the one that the files name.")
@click.option("--supersede", is_flag=True, help="Let a run supersede a stored one with its id and other content.")
@json_option
def import_(paths: tuple[Path, ...], agent: str | None, supersede: bool) -> None:
    """Take in runs from files, folders or stdin (-). Formats are told by content; a file may be gzipped.

    Exits 1 if some records were rejected, and 2 if all were.
    """
    with located("--agent"):
        name = None if agent is None else parse(agent, Name)
    files = [file for path in paths for file in _files(path)]
    work = Import(by=open_data(), agent=name, supersede=supersede)
    newest = Investigation.objects.aggregate(newest=Max("pk"))["newest"] or 0
    _run(work, files)
    tally = work.tally
    opened = len(set(Investigation.objects.filter(pk__gt=newest).values_list("run", flat=True)) & set(tally.run_ids))
    _report(tally, opened)
    if tally.rejected:
        raise SystemExit(1 if tally.runs or tally.duplicates else 2)


@click.command()
@click.option("--agent", required=True)
@json_option
def remap(agent: str) -> None:
    """Read an agent's kept spans again. A trace that now reads differently gets a superseding run."""
    operator = open_data()
    result = traces.remap(agent_named(agent, operator), by=operator)
    print_json(result._asdict())
    out.print(f"Read {result.traces} traces again; {result.superseded} got a superseding run.")


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    files = sorted(file for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES and file.is_file())
    if not files:
        raise click.UsageError(f"{path} holds no file that ends in {', '.join(sorted(_SUFFIXES))}.")
    yield from files


def _run(work: Import, files: Sequence[Path]) -> None:
    with Progress(console=notes, transient=True, disable=not notes.is_terminal) as progress:
        for path in files:
            task = progress.add_task("Reading", total=path.stat().st_size if path.is_file() else None)
            try:
                with progress.open(path, "rb", task_id=task) if path.is_file() else click.open_file(path, "rb") as file:
                    work.read(str(path), file)
            except OSError as error:
                work.reject(str(path), START, Invalid("unreadable_file", f"{error.strerror}."))
            progress.remove_task(task)
        task = progress.add_task("Assembling traces", total=work.spill.count())
        for done in work.assemble():
            progress.advance(task, done)


def _report(tally: ImportCounts, opened: int) -> None:
    for each in tally.rejected[:_SHOWN]:
        notes.print(f"{each.file}, {each.position}: {each.message} [{each.code}]")
    if tally.rejections > _SHOWN:
        notes.print(f"And {tally.rejections - _SHOWN} more.")
    if tally.without_agent:
        notes.print(f"Traces left out because they show no agent, model or tool: {tally.without_agent}.")
    counts = {"runs": tally.runs, "duplicates": tally.duplicates, "failed": tally.failed}
    print_json(counts | {"investigations": opened, "rejected": tally.rejected})
    out.print(
        f"New runs: {tally.runs}, of which {tally.failed} failed. Investigations opened: {opened}. "
        f"Already there: {tally.duplicates}. Rejected: {tally.rejections}."
    )
    if tally.runs:
        note_link(Investigation if opened else Run)
