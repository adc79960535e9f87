"""Judge one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from runs.contract import Contract
from runs.evaluation.findings import Findings
from runs.evaluation.rules import AgentRules
from runs.format import Effect, RunDocument


@dataclass(frozen=True)
class Criteria:
    contract: Contract | None = None
    effects: Mapping[str, Effect] = field(default_factory=dict)
    """The agent's tool table."""
    rules: AgentRules = field(default_factory=AgentRules)
    passing: Sequence[RunDocument] = ()
    """Runs of the same scenario that passed."""


def assess(run: RunDocument, criteria: Criteria) -> Findings:
    raise NotImplementedError
