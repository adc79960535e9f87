"""There is a way back."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result


def check(analysis: Analysis) -> Result:
    if analysis.facts.rollback_plan_written:
        return Result("pass", "The release has a written rollback plan.")
    if analysis.policy.require_written_rollback_plan:
        return Result("fail", "The policy asks for a written rollback plan.", "Give one with `--rollback-plan`.")
    return Result("pass", "The rollback plan is the default one: go back to the baseline.")
