"""The contract that a reviewer starts from, and what it says of the bad run."""

from collections.abc import Mapping

from msgspec.structs import replace

from investigations.models import Candidate, Investigation, Origin
from resolveai.kernel.documents import Json, parse, plain
from resolveai.kernel.errors import Refused, located
from runs.contract import Action, Contract
from runs.evaluation.assessing import Criteria, assess
from runs.evaluation.findings import Findings
from runs.evaluation.transcript import Transcript
from runs.format import RunDocument
from runs.ingest.redaction import redact
from runs.models import Run, ScenarioVersion
from runs.selectors import current_scenario_version, findings_of, tool_effects


def draft_contract(investigation: Investigation) -> Contract:
    """The standing candidate's contract. Before there is one: the scenario's, plus each check that the run failed."""
    standing = standing_candidate(investigation)
    if standing and standing.frozen.spec and standing.frozen.spec.contract:
        return standing.frozen.spec.contract
    return contract_for(investigation.run)


def contract_for(run: Run) -> Contract:
    version = scenario_version_for(run)
    contract = version.truth.expect if version else Contract()
    failed = findings_of(run).failed
    must_pass = [
        *contract.must_pass,
        *(check.name for check in failed if check.kind in {"built_in", "rule", "function"}),
    ]
    if contract.sla_ms is None and any(check.kind == "sla" for check in failed):
        contract = replace(contract, sla_ms=run.agent.rules.sla_ms)
    return replace(contract, must_pass=tuple(dict.fromkeys(must_pass)))


def as_it_went(run: Run) -> Contract:
    """For a good run with no scenario: the same outcome, the same tools written to, and no crash."""
    document = content_of(run)
    writes = Transcript(document, tool_effects(run.agent.name)).writes
    return Contract(
        outcome=document.outcome.code if document.outcome else None,
        actions=tuple(Action(call.name) for call in writes if not call.failed),
        must_pass=("crash",),
    )


def amend(contract: Contract, changes: Mapping[str, Json]) -> Contract:
    """Replace some of a contract's fields. They are redacted as runs are, or no redacted run could match them."""
    with located("`contract`"):
        return parse(plain(contract) | redact(dict(changes)), Contract)


def try_contract(run: Run, contract: Contract) -> Findings:
    """Judge the run by a contract that is not saved yet."""
    return assess(content_of(run), Criteria(contract, tool_effects(run.agent.name), run.agent.rules))


def standing_candidate(investigation: Investigation) -> Candidate | None:
    """The newest form of the candidate that the review approved."""
    states = [Candidate.State.APPROVED, Candidate.State.PROMOTED]
    standing = investigation.candidates.filter(origin=Origin.FAILURE, state__in=states)
    return standing.select_related("frozen").order_by("pk").last()


def scenario_version_for(run: Run) -> ScenarioVersion | None:
    """The truth as it stands now, which may be newer than what judged the run."""
    if run.scenario_version:
        return run.scenario_version.scenario.current
    name = run.document and run.document.scenario
    return current_scenario_version(run.agent.name, name) if name else None


def content_of(run: Run) -> RunDocument:
    if run.document is None:
        raise Refused("run_erased", f"The content of run {run.key!r} was erased.")
    return run.document
