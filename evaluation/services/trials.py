"""Judging a replay by everything that its agent is judged by."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from contracts.activity import Activity
from contracts.assessment import RUBRIC, Criteria, assess
from contracts.checks.reply import prose
from contracts.contract import Contract
from contracts.findings import Check, Findings
from contracts.run import RunDocument
from contracts.turns import Earlier, earlier_turns
from evaluation.evaluators.judges import sentence
from evaluation.execution import run_function, run_judge
from evaluation.models import Evaluator, EvaluatorVersion
from evaluation.selectors import active_versions
from evaluation.services.standings import required_judges, standing
from runs.services.identities import Identities


class Played(NamedTuple):
    run: RunDocument
    contract: Contract | None
    example: Callable[[], RunDocument | None] = lambda: None
    """Its item's input and recorded calls, on which a judge is tested."""
    earlier: Earlier | None = None


def judge_trials(trials: Sequence[Played], *, config: Path | None = None) -> list[Findings]:
    """Every active function, then the judges that the contract needs. It waits: call it outside a transaction."""
    identities, versions = Identities(), cache(active_versions)
    return [_judge(each, identities.criteria(each.run, None), versions(each.run.agent), config) for each in trials]


def _judge(played: Played, criteria: Criteria, versions: list[EvaluatorVersion], config: Path | None) -> Findings:
    run, contract, example, earlier = played
    functions = [version for version in versions if version.evaluator.kind == Evaluator.Kind.FUNCTION]
    by_code = [run_function(version, [run], config)[0].check for version in functions]
    rules = structs.replace(criteria.rules, switched_off=(*criteria.rules.switched_off, "screening"))
    criteria = replace(criteria, contract=contract, rules=rules, evaluated=by_code)
    criteria = replace(criteria, earlier=lambda run: earlier or earlier_turns(run))
    findings = assess(run, criteria)
    # A judge cannot overrule a code check or a miss, so asking one would only cost money.
    if contract is None or findings.verdict == "fail" or run.partial or len(functions) == len(versions):
        return findings
    contract = _with_recorded_answer(played, contract, versions)
    by_judges = [_judgment(version, run, contract, example()) for version in required_judges(versions, contract)]
    return (
        assess(run, replace(criteria, contract=contract, evaluated=[*by_code, *by_judges])) if by_judges else findings
    )


def _with_recorded_answer(played: Played, contract: Contract, versions: list[EvaluatorVersion]) -> Contract:
    """A guard's reply must agree with its run's, if a judge can tell. The same words need no judge."""
    like = contract.reply.like if contract.reply else None
    if not like or contract.needs_rubric_judge or like == prose(Activity(played.run, {})):
        return contract
    stricter = structs.replace(contract, right_answer=like)
    judge = next((version for version in versions if version.evaluator.name == RUBRIC), None)
    return stricter if judge and standing(judge, stricter, played.example()).status != "uncounted" else contract


def _judgment(version: EvaluatorVersion, run: RunDocument, contract: Contract, example: RunDocument | None) -> Check:
    found = standing(version, contract, example)
    if found.status == "error":
        return Check(found.judge, "judge", "error", found.reason, str(version.number))
    check = run_judge(version, run, sentence(contract)).check
    if check.value is None:
        return check
    if found.counts:
        return structs.replace(check, explanation=f"{check.explanation} {found.reason}")
    explanation = f"The judge says {check.status}, but does not count yet. {found.reason} {check.explanation}"
    return structs.replace(check, status="unknown", explanation=explanation)
