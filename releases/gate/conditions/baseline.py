"""Without a baseline to compare with, every item must pass on its own."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, shortfall

_PIN = "pin a revision that can be run, with `resolveai release baseline`"


def check(analysis: Analysis) -> Result:
    obstacle, floor = analysis.facts.baseline_obstacle, analysis.policy.fix_floor
    if obstacle is None:
        return Result("pass", "Both revisions were given the same items.")
    if analysis.policy.require_baseline:
        return Result("inconclusive", f"{obstacle} The policy requires a baseline.", f"First {_PIN}.")
    if short := [reading for reading in analysis.stumbled if not reading.candidate.meets(floor)]:
        reason = f"{obstacle} So every item must pass {floor * 100:g}% of its trials, and these do not"
        return shortfall(short, reason, f"Fix them or, if they failed before too, {_PIN}.")
    return Result("not_required", f"{obstacle} So every item was held to passing {floor * 100:g}% of its trials.")
