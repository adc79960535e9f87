"""What `resolveai replay` does once Django is up, and how it prints a batch."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

from msgspec import UNSET

from datasets.models import Item
from datasets.selectors import replayed_item, version_named
from datasets.services import batches as regression
from datasets.services.item_changes import fill_miss
from investigations.models import ItemRole
from kernel.documents import dumps
from kernel.errors import Refused
from kernel.models import User
from kernel.rows import row_numbered
from replay.batches.lifecycle import cancel_batch, resume_batch, start_batch
from replay.batches.limits import BatchLimits
from replay.batches.plans import estimate, latest_runs, passed_over, plan_of_runs
from replay.items.spec import Fault
from replay.models import Batch, Trial
from replay.selectors import explanation, standing_trials, trial_view, visible_batches
from replay.sources.loader import Loaded
from replay.sources.revisions import resolve_revision, settings_of
from resolveai.cli import wants_json
from resolveai.cli.local import note_link, open_data
from resolveai.cli.output import notes, out, print_json, print_table, stream_json
from resolveai.cli.progress import batch_progress, resume_command
from runs.models import Agent
from runs.selectors import agent_named, run_by_prefix

_SHOWN = 20


class Request(NamedTuple):
    agent: str
    dataset: str | None
    keys: tuple[str, ...]
    last: int | None
    resume: int | None
    cancel: int | None
    fill: int | None
    trials: int
    turn: int | None
    revision: str | None
    faults: list[Fault]
    limits: BatchLimits | None
    estimate_only: bool
    loaded: Loaded | None = None
    """The revision, if the command read it to start the agent early."""


def carry_out(request: Request) -> None:
    by = open_data()
    agent = agent_named(request.agent, by)
    batches = visible_batches(by).filter(agent=agent)
    if request.fill:
        fill_from_staging(row_numbered(batches, request.fill), by)
        return
    with batch_progress():
        if request.resume:
            resume_batch(batch := row_numbered(batches, request.resume), by=by, limits=request.limits)
        elif request.cancel:
            cancel_batch(batch := row_numbered(batches, request.cancel), by=by)
        elif started := _start(request, agent, by):
            batch = started
        else:
            return
    batch.refresh_from_db()
    print_batch_json(batch, by) if wants_json() else print_batch(batch)
    note_link(Batch, batch.pk)
    for fault in batch.faults:
        if not any(fault.tool in tools for tools in batch.trials.values_list("tools", flat=True).iterator()):
            notes.print(f"No trial called {fault.tool}, so its fault never struck.")
    if not request.cancel:
        require_complete(batch)


def _start(request: Request, agent: Agent, by: User) -> Batch | None:
    """None if only an estimate was asked for."""
    version = version_named(agent, request.dataset) if request.dataset else None
    revision = resolve_revision(agent, by=by, name=request.revision, loaded=request.loaded)
    trials, limits, faults = request.trials, request.limits, request.faults
    if version:
        plan = regression.plan(version, [revision], trials)
    else:
        runs = (
            latest_runs(agent, by, request.last) if request.last else [run_by_prefix(key, by) for key in request.keys]
        )
        plan = plan_of_runs(runs, revision, trials, request.turn)
    if request.last and (note := passed_over(agent, by, request.last)):
        notes.print(note)
    expected = estimate(plan, settings_of(agent).own_prices)
    if request.estimate_only:
        print_json(expected)
        out.print(f"{expected}.")
        return None
    notes.print(f"Replaying {revision}. {expected}.")
    if version and not faults:
        return regression.start_regression_batch(version, revision, by=by, trials=trials, limits=limits).batch
    purpose, dataset = ("faults", version.dataset.name) if version else (Batch.ONE_OFF, "")
    return start_batch(agent, plan, by=by, purpose=purpose, limits=limits, faults=faults, dataset=dataset)


def fill_from_staging(batch: Batch, by: User) -> None:
    """Whoever runs this vouches for answers that the trials could not trust by themselves."""
    staging = settings_of(batch.agent).staging
    if not (staging.hosts or staging.entry):
        raise Refused(
            "no_staging", "resolveai.toml sets no `staging`. Set it and replay again, or fill each miss by hand."
        )
    misses = {
        (trial.item_id, miss.tool, dumps(miss.arguments)): (trial, miss)
        for trial in batch.trials.filter(verdict=Trial.Verdict.INCONCLUSIVE, hidden=False).iterator()
        for miss in trial.misses
        if miss.real is not UNSET
    }
    filled = []
    for (_, tool, arguments), (trial, miss) in misses.items():
        if item := replayed_item(trial):
            fill_miss(item, miss, miss.real, by=by, reason="Read from staging.")
            filled.append({"item": item.key, "tool": tool})
            out.print(f"{item.key}: {tool} {arguments} gave {dumps(miss.real)}")
    print_json({"filled": filled})
    if filled:
        out.print(f"Filled {len(filled)}. Publish the dataset to use them.")
    else:
        out.print("Nothing was filled. That takes a dataset item's miss, to which the real tool gave an answer.")


def print_batch_json(batch: Batch, by: User) -> None:
    """A trial at a time, so that a large batch takes no more memory than a small one."""
    head = {"batch": batch.pk, "state": batch.state, "reason": batch.reason, "tokens": batch.tokens, "cost": batch.cost}
    head["seconds"] = batch.finished_at and (batch.finished_at - batch.created_at).total_seconds()
    trials = enumerate(standing_trials(batch).iterator(200))
    pieces = (("," if position else "") + dumps(trial_view(trial, by)) for position, trial in trials)
    stream_json(chain([dumps(head).removesuffix("}") + ',"trials":['], pieces, ["]}"]))


def print_batch(batch: Batch) -> None:
    trials = standing_trials(batch).exclude(state=Trial.State.PENDING)
    others = trials.exclude(verdict=Trial.Verdict.PASS)
    rows = [(trial.pk, _subject(trial), trial.verdict, explanation(trial)) for trial in others[:_SHOWN]]
    if rows:
        print_table(("trial", "of", "verdict", "why"), rows)
    if (hidden := others.count() - len(rows)) > 0:
        out.print(f"… and {hidden:,} more that did not pass. --json lists them all.")
    counts = Counter(trials.values_list("verdict", flat=True).iterator())
    summary = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Trial.Verdict.values if counts[verdict])
    out.print(f"Batch {batch.pk} is {batch.state}: {summary or 'no verdicts'}. {batch.reason}".strip())


def _subject(trial: Trial) -> str:
    """A dataset item's key, or else the run that was replayed."""
    if trial.hidden:
        return str(trial.item)
    item = Item.objects.filter(frozen=trial.item).exclude(role=ItemRole.HELD_OUT).order_by("pk").last()
    spec = trial.item.spec
    return item.key if item else next(iter(spec.origins if spec else ()), str(trial.item))


def require_complete(batch: Batch) -> None:
    """Failing trials are an answer. A batch that could not give one is an error."""
    if batch.state != Batch.State.FINISHED:
        advice = f"Go on with `{resume_command(batch)}`, and a higher cap if one stopped it."
        raise Refused("batch_incomplete", f"Batch {batch.pk} is {batch.state}. {batch.reason} {advice}")
    if not batch.trials.filter(state=Trial.State.JUDGED).exists():
        raise Refused("nothing_ran", f"No trial ran. {batch.trials.standing()[0].error}")
