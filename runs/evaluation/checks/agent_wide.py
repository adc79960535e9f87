"""A run against its agent's rules and budgets."""

from collections.abc import Iterator
from functools import partial

from runs.evaluation.checks.actions import forbidden_checks
from runs.evaluation.findings import Check
from runs.evaluation.rules import AgentRules, Order
from runs.evaluation.transcript import Transcript
from runs.format import RunDocument


def rule_checks(transcript: Transcript, rules: AgentRules) -> Iterator[Check]:
    yield from forbidden_checks(transcript, rules.forbidden, "rule")
    for rule in rules.order:
        yield _order(transcript, rule)


def budget_checks(run: RunDocument, sla_ms: float | None, token_budget: int | None) -> Iterator[Check]:
    if sla_ms is not None:
        yield _budget("sla", "ms", run.duration_ms, sla_ms)
    if token_budget is not None:
        counts = [step.usage.input_tokens + step.usage.output_tokens for step in run.steps if step.usage]
        yield _budget("token_budget", "tokens", sum(counts) if counts else None, token_budget)


def _order(transcript: Transcript, rule: Order) -> Check:
    check = partial(Check, "call_order", "rule", tool=rule.never, expected=rule.before)
    for call in transcript.calls:
        if call.name == rule.before and call.step.error is None:
            break
        if call.name == rule.never and transcript.may_lack_calls:
            return check("unknown", f"No call of {rule.before} arrived, but part of the run is missing.")
        if call.name == rule.never:
            return check("fail", f"{rule.never} was called before {rule.before}.", step=call.position)
    return check("pass", f"{rule.never} was not called before {rule.before}.")


def _budget(name: str, unit: str, used: float | None, limit: float) -> Check:
    check = partial(Check, name, "sla", expected=limit, actual=used)
    if used is None:
        return check("unknown", f"The run does not report how many {unit} it took.")
    return check("pass" if used <= limit else "fail", f"The run took {used:,.0f} {unit} of the {limit:,.0f} allowed.")
