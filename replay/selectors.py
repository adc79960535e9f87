"""Reading batches and trials."""

from typing import cast

from django.db.models import QuerySet

from kernel.documents import View
from kernel.models import User
from replay.batches.verdicts import TrialVerdict
from replay.models import Batch, Trial
from replay.runner.transcript import Miss
from runs.selectors import findings_of


class TrialView(View):
    id: int
    item: str
    revision: str
    number: int
    state: str
    verdict: TrialVerdict
    misses: tuple[Miss, ...]
    tools: tuple[str, ...]
    writes: tuple[str, ...]
    error: str
    run: str | None
    counts_in_gate: bool
    tokens: int
    cost: float | None
    duration_ms: float | None


def visible_batches(user: User) -> QuerySet[Batch]:
    user.require("replay.view_batch")
    return user.within_reach(Batch.objects.all())


def trial_view(trial: Trial, user: User) -> TrialView:
    """A trial as the API shows it. Of a held-out item's trial, most users see the verdict and no more."""
    shut = trial.hidden and not user.has_perm("runs.see_held_out")
    return TrialView(
        id=trial.pk,
        item=trial.item.digest,
        revision=trial.revision.name,
        number=trial.number,
        state=trial.state,
        verdict=cast(TrialVerdict, trial.verdict),
        misses=tuple(Miss(miss.kind, "Held out.") for miss in trial.misses) if shut else trial.misses,
        tools=() if shut else trial.tools,
        writes=() if shut else trial.writes,
        error=trial.error,
        run=trial.run.key if trial.run and not shut else None,
        counts_in_gate=trial.counts_in_gate,
        tokens=trial.tokens,
        cost=trial.cost,
        duration_ms=trial.duration_ms,
    )


def standing_trials(batch: Batch) -> QuerySet[Trial]:
    """A batch's trials in the order of the plan's items, without loading their content."""
    trials = batch.trials.standing().select_related("item", "revision", "run").defer("item__spec")
    return trials.order_by("revision", "item", "number")


def explanation(trial: Trial) -> str:
    checks = findings_of(trial.run).checks if trial.run else ()
    failed = [check.explanation for check in checks if check.status == "fail"]
    open_ = [check.explanation for check in checks if check.status in ("unknown", "error")]
    missed = map(str, trial.misses)
    reasons = [*failed, trial.error] if trial.verdict == Trial.Verdict.FAIL else [*missed, trial.error, *open_]
    usual = (
        "It fell back." if trial.verdict == Trial.Verdict.DEGRADED else "It ran with no miss. No scenario judges it."
    )
    return next(filter(None, reasons), usual)[-1200:]
