"""A batch, as a command prints it."""

from collections import Counter
from itertools import chain

from datasets.models import Item
from investigations.models import ItemRole
from kernel.documents import dumps
from kernel.errors import Refused
from kernel.models import User
from replay.models import Batch, Trial
from replay.selectors import explanation, standing_trials, trial_view
from resolveai.cli.output import out, print_table, stream_json
from resolveai.cli.progress import resume_command

_SHOWN = 20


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
