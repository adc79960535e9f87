"""What a release needs besides passing trials: budgets, trusted runners, a rollback plan and a current diagnosis."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, about, listed


def check_budgets(analysis: Analysis) -> Result:
    """Blocks if one of the policy's budgets for cost, tokens or latency is exceeded, or cannot be measured."""
    policy, before, now = analysis.policy, analysis.performance.get("baseline"), analysis.performance.get("candidate")
    cost = _ratio(now.cost, before.cost) if now and before else None
    tokens = _ratio(now.tokens, before.tokens) if now and before else None
    budgets = [
        ("cost per trial", policy.max_cost_per_trial, now.cost if now else None),
        ("cost against the baseline", policy.max_cost_ratio, cost),
        ("tokens against the baseline", policy.max_token_ratio, tokens),
        ("95th percentile of milliseconds", policy.max_p95_ms, now.p95_ms if now else None),
    ]
    within = []
    for name, limit, value in budgets:
        if limit is None:
            continue
        if value is None:
            reason = f"The policy limits {name}, which these trials do not report."
            return Result("inconclusive", reason, "Record usage and set any missing `prices`, or drop that budget.")
        within.append(f"{name} is {value:.4g}, with a limit of {limit:g}")
        if value > limit:
            return Result("fail", f"Over budget: {within[-1]}.", "Make the agent leaner, or have the budget raised.")
    if not within:
        return Result("not_required", "The policy sets no cost or latency budget.")
    return Result("pass", f"Within budget: {'; '.join(within)}.")


def _ratio(now: float | None, before: float | None) -> float | None:
    return now / before if before and now is not None else None


def check_rollback(analysis: Analysis) -> Result:
    """Blocks if `require_written_rollback_plan` is set and no plan was given."""
    if analysis.facts.rollback_plan_written:
        return Result("pass", "The release has a written rollback plan.")
    if analysis.policy.require_written_rollback_plan:
        return Result("fail", "The policy asks for a written rollback plan.", "Give one with `--rollback-plan`.")
    return Result("pass", "The rollback plan is the default one: go back to the baseline.")


def check_runners(analysis: Analysis) -> Result:
    """Blocks if a CI job whose user is not in `trusted_runners` ran trials."""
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


_OVERRULED = ("rejected", "contradicted")


def check_diagnosis(analysis: Analysis) -> Result:
    """Blocks if a model's diagnosis of a claimed failure is stale. One that a reviewer overruled is only shown."""
    items = [(fix.claim.diagnosis, reading.item) for fix in analysis.claimed for reading in fix.of("original")]
    if all(diagnosis == "none" for diagnosis, _ in items):
        return Result("not_required", "No model has diagnosed a failure that this release claims to fix.")
    if stale := [item for diagnosis, item in items if diagnosis == "stale"]:
        reason = "A model's diagnosis is of evidence that has since changed, for"
        return about(stale, "inconclusive", reason, "Ask for a new diagnosis.")
    if overruled := [item for diagnosis, item in items if diagnosis in _OVERRULED]:
        return about(overruled, "pass", "The evidence or the reviewer overruled a model's diagnosis of", "")
    return Result("pass", "Each diagnosis agrees with the evidence and the review.")
