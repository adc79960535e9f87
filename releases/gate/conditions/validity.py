"""The comparison can show something: it has items, a baseline that is like for like, and trials that were judged."""

from collections import Counter
from typing import get_args

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import (
    NO_BASELINE,
    Result,
    about,
    count,
    fill_misses,
    listed,
    mend_crashes,
    shortfall,
)
from releases.gate.facts import Side
from releases.gate.plan import wanted
from releases.gate.policy import Aspect
from releases.gate.tallies import read, tally


def check_dataset(analysis: Analysis) -> Result:
    """Blocks if no item can block, or if the new revision passes no trial."""
    if not analysis.items:
        return Result(
            "fail",
            "The dataset has no item that can block a release.",
            "Confirm a failure or add an item, then run `resolveai dataset publish`.",
        )
    if not any(trial.outcome == "pass" for _, trial in analysis.trials("candidate")):
        return shortfall(
            [read(item, range(len(item.candidate))) for item in analysis.items],
            "The new revision passes no trial, so nothing speaks for it",
            "Fix one of these failures, or add items that the agent handles well.",
        )
    exempt = sum(item.exempt is not None for item in analysis.facts.items)
    rest = f", and {exempt} more only report" if exempt else ""
    return Result("pass", f"{count(len(analysis.items), 'item')} can block this release{rest}.")


_SIDE_NAMES = {"baseline": "baseline", "candidate": "new revision"}
_PIN = "pin a revision that can be run, with `resolveai release baseline`"


def check_baseline(analysis: Analysis) -> Result:
    """Blocks if there is no baseline and an item is under `fix_floor`, or `require_baseline` is set. Also blocks if all
    the baseline's trials crash and the new revision fails an item that is no known failure."""
    obstacle, floor = analysis.facts.baseline_obstacle, analysis.policy.fix_floor
    if obstacle is None:
        return _check_comparison(analysis)
    if analysis.policy.require_baseline:
        return Result("inconclusive", f"{obstacle} The policy requires a baseline.", f"First {_PIN}.")
    if short := [reading for reading in analysis.stumbled if not reading.candidate.meets(floor)]:
        reason = f"{obstacle} So every item must pass {floor * 100:g}% of its trials, and these do not"
        return shortfall(short, reason, f"Fix them or, if they failed before too, {_PIN}.")
    return Result("not_required", f"{obstacle} So every item was held to passing {floor * 100:g}% of its trials.")


def _check_comparison(analysis: Analysis) -> Result:
    """Nothing can regress from a baseline that never gets to work, as when it needs a package that is gone."""
    failing = [reading.item for reading in analysis.screening if reading.fails_unexpectedly]
    if failing and all(trial.crashed for _, trial in analysis.trials("baseline")):
        reason = "Every trial of the baseline crashed, so nothing shows whether the change broke"
        next_step = f"Mend the baseline's error, which `resolveai release show` names, or {_PIN}."
        return about(failing, "inconclusive", reason, next_step)
    return Result("pass", "Both revisions were given the same items.")


def check_completeness(analysis: Analysis) -> Result:
    """Blocks if a trial never came back, an item was erased, or a passing trial lacks a declared layer."""
    if erased := [item for item in analysis.facts.items if item.erased and not item.exempt]:
        return about(erased, "inconclusive", "Erased content cannot be replayed", "Retire these items and publish.")
    if lost := [item for item, trial in analysis.trials(*analysis.sides) if trial.outcome == "lost"]:
        reason = f"{count(len(lost), 'trial')} never came back, of"
        next_step = mend_crashes(lost) or "Check the runner and its resolveai.toml, then run the gate again."
        return about(lost, "inconclusive", reason, next_step)
    if missing := wanted(analysis):
        reason = f"The evidence lacks {count(sum(each.trials for each in missing), 'trial')} of"
        return about((each.item for each in missing), "inconclusive", reason, "Run the gate again.")
    if partial := [item for item, trial in analysis.trials("candidate") if trial.partial and trial.outcome == "pass"]:
        reason = "A layer that the agent declares is missing from passing trials of"
        return about(partial, "inconclusive", reason, "Record that layer, or stop declaring it.")
    return Result("pass", "Every trial came back, and none passed with a layer missing.")


def check_unknowns(analysis: Analysis) -> Result:
    """Blocks if over `max_unknown_share` of either side's trials could not be judged, or if the new revision fails an
    item on which none of the baseline's could."""
    cap, shares = analysis.policy.max_unknown_share, []
    # The suite's window weighs items alike. Follow-up trials would count a troubled item several times over.
    window = max((each.window.stop for each in analysis.suite.readings), default=analysis.first.stop)
    among = f"In the first {count(window, 'trial')} of each item"
    for side in reversed(analysis.sides):
        tallies = [(item, tally(item.trials(side)[:window])) for item in analysis.items]
        unknown, trials = sum(each.unknown for _, each in tallies), sum(each.trials for _, each in tallies)
        shares.append(f"{unknown} of the {_SIDE_NAMES[side]}'s {trials}")
        if unknown > cap * trials:
            items = [item for item, each in tallies if each.unknown]
            reason = f"{among}, {shares[-1]} could not be judged, where the policy allows {cap:.0%}"
            return about(items, "inconclusive", reason, fill_misses(items))
    if blind := [reading.item for reading in analysis.suspects if reading.blind]:
        reason = "No trial of the baseline could be judged, and the new revision fails"
        return about(blind, "inconclusive", reason, fill_misses(blind))
    return Result("pass", f"{among}, {' and '.join(shares)} could not be judged.")


def check_evaluators(analysis: Analysis) -> Result:
    """Blocks if an evaluator raised an error."""
    if items := [item for item, trial in analysis.trials(*analysis.sides) if trial.outcome == "evaluator_error"]:
        reason = f"An evaluator raised an error in {count(len(items), 'trial')} of"
        return about(items, "inconclusive", reason, "Repair the evaluator and run the gate again.")
    return Result("pass", "No evaluator raised an error.")


def check_comparability(analysis: Analysis) -> Result:
    """Blocks if the sides differ in model, prompt or sampling, and nothing explains it. An edit to the source does, as
    do `--changes` and a `config` setting of that name."""
    if not analysis.compared:
        return Result("not_required", NO_BASELINE)
    declared = analysis.facts.declared
    # A framework may choose the sampling settings by the model.
    covered = {*declared, "sampling"} if "model" in declared else set(declared)
    for aspect in get_args(Aspect):
        if aspect not in covered and (told := difference(analysis, aspect)):
            next_step = f"If that is part of the change, declare it with `--changes {aspect}`."
            return Result("inconclusive", f"The {aspect} differs, undeclared: {told}.", next_step)
    return Result("pass", "The trials show no unexplained difference in model, prompt or sampling.")


def difference(analysis: Analysis, aspect: Aspect) -> str:
    before, now = _seen(analysis, "baseline", aspect), _seen(analysis, "candidate", aspect)
    differs = before and now and set(before).isdisjoint(now)
    return f"{listed(before)} on the baseline, and now {listed(now)}" if differs else ""


def _seen(analysis: Analysis, side: Side, aspect: Aspect) -> list[str]:
    """What a side used in at least half of its trials. A fallback, or a path seldom taken, is no setting."""
    used = [values for _, trial in analysis.trials(side) if (values := trial.setup.get(aspect))]
    times = Counter(value for values in used for value in values)
    return sorted(value for value in times if 2 * times[value] >= len(used))
