"""What an experiment found, item by item."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, TypeAlias, get_args

from contracts.alignment import Change, align
from contracts.run import Step
from contracts.statistics import ALPHA, Table, fisher_p, holm, is_fixed, paired_p
from datasets.models import Experiment
from datasets.selectors import items_of
from evaluation.performance import Measured, Performance, performance
from kernel.documents import View
from kernel.models import User
from replay.models import Trial
from runs.selectors import findings_of

Result: TypeAlias = Literal["broken", "fixed", "inconclusive", "unchanged"]

_DECIDED = {Trial.Verdict.PASS, Trial.Verdict.FAIL, Trial.Verdict.DEGRADED}


class Side(View):
    trials: int
    passed: int
    undecided: int
    tokens: int
    mean_ms: float | None
    shown_trial: int | None
    """A trial with this side's commonest verdict, for the diff of steps."""
    waiting: int = 0
    """Of the undecided trials, those that have not run."""
    trouble: str = ""
    """Why a trial crashed or was not decided."""

    @property
    def unstable(self) -> bool:
        return 0 < self.passed < self.trials - self.undecided


class ItemComparison(View):
    item: int
    title: str
    result: Result
    unstable: bool
    """The baseline both passed and failed it, so a difference may be chance."""
    baseline: Side
    candidate: Side
    reason: str
    """Why it is inconclusive, or what crashed, and what to do."""


class Comparison(View):
    experiment: int
    state: str
    variable: str
    baseline: str
    candidate: str
    counts: dict[Result, int]
    items: list[ItemComparison]
    sides: dict[str, Performance]
    p: float
    """The gate's test of the whole dataset: the chance of passing this little, if the revisions are alike."""


class StepPair(View):
    change: Change
    baseline: Step | None
    candidate: Step | None


def compare(experiment: Experiment, user: User) -> Comparison:
    trials: dict[tuple[int, int], list[Trial]] = defaultdict(list)
    for trial in experiment.batch.trials.standing().defer("tools"):
        trials[trial.item_id, trial.revision_id].append(trial)
    reveal = user.has_perm("runs.see_held_out")
    items = items_of(experiment.version, tag=experiment.tag)
    pairs = [
        (
            _side(trials[item.frozen_id, experiment.baseline_id], reveal),
            _side(trials[item.frozen_id, experiment.candidate_id], reveal),
        )
        for item in items
    ]
    rows = [
        ItemComparison(
            item.pk, item.title if reveal else item.label, result, old.unstable, old, new, _reason(result, old, new)
        )
        for item, (old, new), result in zip(items, pairs, results_of(pairs), strict=True)
    ]
    order = get_args(Result)
    return Comparison(
        experiment=experiment.pk,
        state=str(experiment.batch.state),
        variable=experiment.variable,
        baseline=str(experiment.baseline),
        candidate=str(experiment.candidate),
        counts=dict.fromkeys(order, 0) | Counter(row.result for row in rows),
        items=sorted(rows, key=lambda row: order.index(row.result)),
        sides={
            name: found
            for name, revision in (("baseline", experiment.baseline_id), ("candidate", experiment.candidate_id))
            if (found := performance(_measured(each) for (_, ran), each in trials.items() if ran == revision))
        },
        p=paired_p(Table(*_decided(row.baseline), *_decided(row.candidate)) for row in rows),
    )


def step_diff(row: ItemComparison) -> list[StepPair]:
    """The steps of a trial on each side, aligned. Empty if a side's run is not there, erased or held out."""
    left, right = _steps(row.baseline), _steps(row.candidate)
    if left is None or right is None:
        return []
    return [
        StepPair(change, None if i is None else left[i], None if j is None else right[j])
        for i, j, change in align(left, right)
    ]


def results_of(pairs: Sequence[tuple[Side, Side]]) -> list[Result]:
    """The result of each item's baseline and new revision, by the gate's tests with Holm's correction.

    An undecided trial counts towards neither a break nor a fix.
    """
    failures = [Table(_failed(old), old.trials, new.trials - new.passed, new.trials) for old, new in pairs]
    rarer = _significant(failures)
    worse = _significant([Table(old.passed, old.trials, *_decided(new)) for old, new in pairs])

    def result(at: int, old: Side, new: Side) -> Result:
        if at in rarer and is_fixed(_failed(old), Table(old.passed, old.trials, new.passed, new.trials)):
            return "fixed"
        if at in worse:
            return "broken"
        return "unchanged" if old.passed == new.passed and not (old.undecided or new.undecided) else "inconclusive"

    return [result(at, *pair) for at, pair in enumerate(pairs)]


def _significant(tables: Sequence[Table]) -> set[int]:
    """An item that could not reach the level however its passes fell, as when all trials pass, is no test (Tarone)."""

    def most_uneven(table: Table) -> Table:
        passes = table.baseline_passes + table.candidate_passes
        before = min(passes, table.baseline_trials)
        return table._replace(baseline_passes=before, candidate_passes=passes - before)

    tested = [at for at, table in enumerate(tables) if fisher_p(most_uneven(table)) <= ALPHA]
    adjusted = holm([fisher_p(tables[at]) for at in tested])
    return {at for at, p in zip(tested, adjusted, strict=True) if p <= ALPHA}


def _failed(side: Side) -> int:
    return side.trials - side.undecided - side.passed


def _reason(result: Result, baseline: Side, new: Side) -> str:
    if waiting := baseline.waiting + new.waiting:
        return f"{waiting} of its trials have not run."
    if new.trouble or baseline.trouble:
        return f"New revision: {new.trouble}" if new.trouble else f"Baseline: {baseline.trouble}"
    return "So few trials could differ by chance. Run more." if result == "inconclusive" else ""


def _trouble(trial: Trial, reveal: bool) -> str:
    if trial.hidden and not reveal:
        return "" if trial.verdict in _DECIDED else "A trial of this held-out item was not decided."
    if trial.misses or trial.error:
        return trial.error.strip() or str(trial.misses[0])
    checks = findings_of(trial.run).checks if trial.verdict not in _DECIDED and trial.run else ()
    return next((check.explanation for check in checks if check.status in ("unknown", "error")), "")


def _decided(side: Side) -> tuple[int, int]:
    return side.passed, side.trials - side.undecided


def _measured(trials: Sequence[Trial]) -> list[Measured]:
    judged = (trial for trial in trials if trial.state == Trial.State.JUDGED)
    return [Measured(each.verdict == Trial.Verdict.PASS, each.tokens, each.cost, each.duration_ms) for each in judged]


def _side(trials: Sequence[Trial], reveal: bool) -> Side:
    verdicts = Counter(trial.verdict for trial in trials)
    durations = [trial.duration_ms for trial in trials if trial.duration_ms is not None]
    ended = [trial for trial in trials if trial.state not in (Trial.State.PENDING, Trial.State.LEASED)]
    showable = [trial for trial in trials if trial.run_id and (reveal or not trial.hidden)]
    shown = max(showable, key=lambda trial: verdicts[trial.verdict], default=None)
    return Side(
        trials=len(trials),
        passed=verdicts[Trial.Verdict.PASS],
        undecided=sum(count for verdict, count in verdicts.items() if verdict not in _DECIDED),
        tokens=sum(trial.tokens for trial in trials),
        mean_ms=fmean(durations) if durations else None,
        shown_trial=shown.pk if shown else None,
        waiting=len(trials) - len(ended),
        trouble=next(filter(None, (_trouble(trial, reveal) for trial in ended)), ""),
    )


def _steps(side: Side) -> tuple[Step, ...] | None:
    trial = Trial.objects.filter(pk=side.shown_trial or 0).select_related("run__payload").first()
    document = trial.run.document if trial and trial.run else None
    return document.steps if document else None
