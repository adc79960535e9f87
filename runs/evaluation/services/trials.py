"""Judging a replay by everything that its agent is judged by."""

from dataclasses import replace
from pathlib import Path

from runs.contract import Contract
from runs.evaluation.assessing import assess
from runs.evaluation.findings import Findings
from runs.format import RunDocument
from runs.services.identities import Identities


def judge_trial(run: RunDocument, contract: Contract | None, *, config: Path | None = None) -> Findings:
    """It may wait for a process or a model, so call it outside a transaction."""
    return assess(run, replace(Identities().criteria(run, None), contract=contract))
