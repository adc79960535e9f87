"""Without a baseline to compare with, every item must pass on its own."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, about, shortfall

_PIN = "pin a revision that can be run, with `resolveai release baseline`"


def check(analysis: Analysis) -> Result:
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
