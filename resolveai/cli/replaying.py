import re
from collections import Counter
from typing import Any

import click

from datasets.selectors import version_named
from datasets.services import batches as regression
from resolveai.cli.filling import fill_from_staging
from resolveai.cli.local import open_data
from resolveai.cli.output import as_text, json_option, notes, out, print_json, print_table
from resolveai.cli.progress import batch_progress
from resolveai.kernel.documents import dumps, parse
from resolveai.kernel.errors import Refused
from resolveai.kernel.lookups import row_numbered
from resolveai.kernel.models import User
from runs.models import Agent
from runs.replay.batches import MAX_TRIALS, Planned, cancel_batch, resume_batch, start_batch
from runs.replay.estimating import Estimate, estimate
from runs.replay.item import Fault
from runs.replay.limits import BatchLimits
from runs.replay.models import Batch, Trial
from runs.replay.planning import item_of_run, latest_runs
from runs.replay.revisions import resolve_revision, settings_of
from runs.replay.selectors import standing_trials, trial_view, visible_batches
from runs.selectors import agent_named, findings_of, run_keyed

_SHOWN = 20
_POSITIVE = click.FloatRange(0, min_open=True)


@click.command()
@click.option("--agent", "name", required=True)
@click.option("--dataset", help="A dataset's active version, or NAME@N.")
@click.option("--run", "keys", multiple=True, help="A recorded run's id.")
@click.option("--last", type=click.IntRange(1, MAX_TRIALS), help="The newest N recorded runs.")
@click.option("--resume", type=int, metavar="BATCH", help="Go on with a batch that stopped.")
@click.option("--cancel", type=int, metavar="BATCH", help="Cancel a batch, wherever it runs.")
@click.option("--fill", type=int, metavar="BATCH", help="Fill a dataset batch's misses from staging reads.")
@click.option("--trials", type=click.IntRange(1), default=1, show_default=True, help="For each item.")
@click.option("--turn", type=click.IntRange(0), help="With --run: only this turn of a conversation, from 0.")
@click.option("--revision", help="A git ref, or a revision in resolveai.toml. Default: the source as it stands.")
@click.option("--fault", "faults", multiple=True, metavar="TOOL=KIND[:N]", help="timeout, error or empty, N times.")
@click.option("--max-cost", type=_POSITIVE, help="Stop once this much is spent.")
@click.option("--max-tokens", type=click.IntRange(1), help="Stop once this many tokens are used.")
@click.option("--rate", "trials_per_minute", type=_POSITIVE, help="Start at most this many trials a minute.")
@click.option("--estimate", "estimate_only", is_flag=True, help="Say what it would use, and run nothing.")
@json_option
def replay(name: str, resume: int | None, cancel: int | None, fill: int | None, as_json: bool, **options: Any) -> None:
    """Run the agent again, as resolveai.toml has it, against recorded tools. Ctrl-C stops it, resumably."""
    if sum(map(bool, (options["dataset"], options["keys"], options["last"], resume, cancel, fill))) != 1:
        raise click.UsageError("Give one of --dataset, --run, --last, --resume, --cancel and --fill.")
    if options["turn"] is not None and not options["keys"]:
        raise click.UsageError("--turn goes with --run.")
    by = open_data()
    agent = agent_named(name, by)
    if fill:
        fill_from_staging(row_numbered(visible_batches(by).filter(agent=agent), fill), by, as_json)
        return
    caps = {key: options[key] for key in ("max_cost", "max_tokens", "trials_per_minute") if options[key]}
    limits = parse(caps, BatchLimits) if caps else None
    with batch_progress():
        if number := resume or cancel:
            batch = row_numbered(visible_batches(by).filter(agent=agent), number)
            resume_batch(batch, by=by, limits=limits) if resume else cancel_batch(batch, by=by)
        elif started := _start(agent, by, limits, options, as_json):
            batch = started
        else:
            return
    batch.refresh_from_db()
    _print_json(batch, by) if as_json else _print(batch)
    for fault in batch.faults:
        if not any(fault.tool in tools for tools in batch.trials.values_list("tools", flat=True).iterator()):
            notes.print(as_text(f"No trial called {fault.tool}, so its fault never struck."))
    if not cancel:
        require_complete(batch)


def _start(agent: Agent, by: User, limits: BatchLimits | None, options: dict[str, Any], as_json: bool) -> Batch | None:
    faults, trials = [_fault(text) for text in options["faults"]], options["trials"]
    version = version_named(agent, options["dataset"]) if options["dataset"] else None
    revision = resolve_revision(agent, by=by, name=options["revision"])
    if version:
        plan = regression.plan(version, [revision], trials)
    else:
        runs = [run_keyed(key, by) for key in options["keys"]] or latest_runs(agent, by, options["last"])
        items = {item_of_run(agent, run, options["turn"]): hasattr(run, "hidden") for run in runs}
        plan = [Planned(item, revision, trials, hidden) for item, hidden in items.items()]
    expected = estimate(plan, settings_of(agent).price)
    if options["estimate_only"]:
        print_json(expected) if as_json else out.print(expectation(expected))
        return None
    notes.print(f"Replaying {revision}. {expectation(expected)}")
    if version and not faults:
        return regression.start_regression_batch(version, revision, by=by, trials=trials, limits=limits).batch
    return start_batch(agent, plan, by=by, purpose="faults" if version else Batch.ONE_OFF, limits=limits, faults=faults)


def _fault(text: str) -> Fault:
    if not (parts := re.fullmatch(r"(.+)=(timeout|error|empty)(?::([1-9]\d*))?", text)):
        raise click.BadParameter(f"{text!r} is not TOOL=timeout, TOOL=error or TOOL=empty.", param_hint="--fault")
    return parse({"tool": parts[1], "kind": parts[2], "times": parts[3] and int(parts[3])}, Fault)


def expectation(expected: Estimate) -> str:
    tokens = "" if expected.tokens is None else f", about {expected.tokens:,} tokens"
    cost = "" if expected.cost is None else f", costing about {expected.cost:.2f}"
    return f"{expected.trials:,} {'trial' if expected.trials == 1 else 'trials'}{tokens}{cost}."


def _print_json(batch: Batch, by: User) -> None:
    """A trial at a time, so that a large batch takes no more memory than a small one."""
    head = {"batch": batch.pk, "state": batch.state, "reason": batch.reason, "tokens": batch.tokens, "cost": batch.cost}
    head["seconds"] = batch.finished_at and (batch.finished_at - batch.created_at).total_seconds()
    click.echo(dumps(head).removesuffix("}") + ',"trials":[', nl=False)
    for position, trial in enumerate(standing_trials(batch).iterator(200)):
        click.echo(("," if position else "") + dumps(trial_view(trial, by)), nl=False)
    click.echo("]}")


def _print(batch: Batch) -> None:
    trials = standing_trials(batch).exclude(state=Trial.State.PENDING)
    others = trials.exclude(verdict=Trial.Verdict.PASS)
    rows = [(trial.pk, _subject(trial), trial.verdict, _why(trial)) for trial in others[:_SHOWN]]
    if rows:
        print_table(("trial", "of", "verdict", "why"), rows)
    if (hidden := others.count() - len(rows)) > 0:
        out.print(f"… and {hidden:,} more that did not pass. --json lists them all.")
    counts = Counter(trials.values_list("verdict", flat=True).iterator())
    summary = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Trial.Verdict.values if counts[verdict])
    out.print(f"Batch {batch.pk} is {batch.state}: {summary or 'no verdicts'}. {as_text(batch.reason)}".strip())


def _subject(trial: Trial) -> str:
    spec = trial.item.spec
    return spec.origins[0] if spec and spec.origins and not trial.hidden else str(trial.item)


def _why(trial: Trial) -> str:
    checks = findings_of(trial.run).checks if trial.run else ()
    failed = [check.explanation for check in checks if check.status == "fail"]
    open_ = [check.explanation for check in checks if check.status in ("unknown", "error")]
    missed = [
        f"{miss.reason} It asked {dumps(miss.arguments)}." if miss.arguments else miss.reason for miss in trial.misses
    ]
    reasons = [*failed, trial.error] if trial.verdict == Trial.Verdict.FAIL else [*missed, trial.error, *open_]
    usual = (
        "It fell back." if trial.verdict == Trial.Verdict.DEGRADED else "It ran with no miss. No scenario judges it."
    )
    return next(filter(None, reasons), usual)[-600:]


def require_complete(batch: Batch) -> None:
    """Failing trials are an answer. A batch that could not give one is an error."""
    if batch.state != Batch.State.FINISHED:
        raise Refused("batch_incomplete", f"Batch {batch.pk} is {batch.state}. {batch.reason} Use --resume {batch.pk}.")
    if not batch.trials.filter(state=Trial.State.JUDGED).exists():
        raise Refused("nothing_ran", f"No trial ran. {as_text(batch.trials.standing()[0].error)}")
