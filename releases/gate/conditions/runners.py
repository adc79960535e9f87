"""Trials that ran outside the operator's machines count only if the policy trusts who ran them."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, listed


def check(analysis: Analysis) -> Result:
    remote = {trial.remote_user for _, trial in analysis.trials(*analysis.sides)} - {""}
    if strangers := sorted(remote.difference(analysis.policy.trusted_runners)):
        return Result(
            "inconclusive",
            f"Trials were run by {listed(strangers)}, whom the policy does not trust.",
            "Have a release manager add the user to `trusted_runners`, or gate on the server's workers.",
        )
    if remote:
        return Result("pass", f"Trials were run in the CI jobs of {listed(sorted(remote))}, trusted by the policy.")
    return Result("pass", "Every trial ran on the operator's own machines.")
