"""Judging a replay by everything that its agent is judged by."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from runs.contract import Contract
from runs.evaluation.assessing import RUBRIC, assess
from runs.evaluation.calibration import why_it_does_not_count
from runs.evaluation.findings import Check, Findings
from runs.evaluation.models import Evaluator, EvaluatorVersion
from runs.evaluation.running import run_function, run_judge
from runs.evaluation.selectors import active_versions
from runs.format import RunDocument
from runs.services.identities import Identities


def judge_trial(run: RunDocument, contract: Contract | None, *, config: Path | None = None) -> Findings:
    """Every active function, then the judges that the contract names. It waits: call it outside a transaction."""
    criteria, versions = Identities().criteria(run, None), active_versions(run.agent)
    functions = [version for version in versions if version.evaluator.kind == Evaluator.Kind.FUNCTION]
    by_code = [run_function(version, [run], config)[0].check for version in functions]
    rules = structs.replace(criteria.rules, switched_off=(*criteria.rules.switched_off, "screening"))
    criteria = replace(criteria, contract=contract, rules=rules, evaluated=by_code)
    findings = assess(run, criteria)
    # A judge cannot overrule a code check, so asking one would only cost money.
    if contract is None or findings.verdict == "fail":
        return findings
    by_judges = list(_judgments(run, contract, versions))
    return assess(run, replace(criteria, evaluated=[*by_code, *by_judges])) if by_judges else findings


def _judgments(run: RunDocument, contract: Contract, versions: list[EvaluatorVersion]) -> Iterator[Check]:
    for version in versions:
        name = version.evaluator.name
        wanted = bool(contract.rubric) if name == RUBRIC else name in contract.must_pass
        if version.evaluator.kind == Evaluator.Kind.JUDGE and wanted:
            check = run_judge(version, run, contract.rubric).check
            if check.value is not None and (reason := why_it_does_not_count(version)):
                explanation = f"The judge says {check.status}, but does not count yet. {reason} {check.explanation}"
                check = structs.replace(check, status="unknown", explanation=explanation)
            yield check
