"""Each fix was shown to reach as far as the policy asks."""

from typing import get_args

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import NO_FIX, Result, about
from releases.gate.policy import Generalization

_RANK = get_args(Generalization).index


def check(analysis: Analysis) -> Result:
    policy = analysis.policy
    reached = [(fix, reach) for fix in analysis.fixes if (reach := fix.generalization(policy.variant_floor))]
    if not reached:
        return Result("not_required", "No fix was shown." if analysis.fixes else NO_FIX)
    if short := [fix for fix, reach in reached if _RANK(reach) < _RANK(policy.generalization)]:
        return about(
            (reading.item for fix in short for reading in fix.of("original")),
            "inconclusive",
            f"The policy asks for `{policy.generalization}`, which was not shown for",
            "Have a QA owner add variants or held-out items to these cases.",
        )
    return Result("pass", f"Shown to reach `{min((reach for _, reach in reached), key=_RANK)}`.")
