"""An evaluator that raised has judged nothing."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, about, count


def check(analysis: Analysis) -> Result:
    if items := [item for item, trial in analysis.trials(*analysis.sides) if trial.outcome == "evaluator_error"]:
        reason = f"An evaluator raised an error in {count(len(items), 'trial')} of"
        return about(items, "inconclusive", reason, "Repair the evaluator and run the gate again.")
    return Result("pass", "No evaluator raised an error.")
