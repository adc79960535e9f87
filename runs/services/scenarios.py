"""Writing business truth."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from contracts.assessment import RUBRIC
from contracts.checks import OWN_NAMES
from contracts.checks.built_in import ALWAYS, WITHOUT_CONTRACT
from contracts.contract import Contract, Truth
from kernel.errors import Invalid, located
from kernel.hashes import digest
from kernel.ledger import Ledger, governed
from kernel.models import User
from runs.models import Agent, Scenario, ScenarioVersion
from runs.redaction import redact_fields
from runs.services.agents import declare_agent
from runs.services.identities import register_agent


class Applied(NamedTuple):
    version: ScenarioVersion
    changed: bool


def apply_scenarios(truths: Sequence[Truth], *, by: User, reason: str = "", imported: bool = False) -> list[Applied]:
    """Give each scenario that differs a new version, all or none. Earlier runs keep the one that judged them."""
    for (agent, name), count in Counter((truth.agent, truth.name) for truth in truths).items():
        if count > 1:
            raise Invalid("duplicate_scenario", f"`name`: {name!r} of {agent!r} is given {count} times. Keep one.")
    with governed(by, "runs.apply_scenario") as ledger:
        for truth in () if imported else truths:
            with located(repr(truth.name)):
                require_evaluators(truth.agent, truth.expect)
        # Runs are redacted before they are judged, so a secret that is expected has to be its placeholder.
        return [_apply(redact_fields(truth, "expect", "goal"), by, reason, ledger, imported) for truth in truths]


def add_missing_scenarios(truths: Sequence[Truth], *, by: User, reason: str) -> None:
    """Apply the scenarios that do not exist yet. An importer must never undo a QA owner's edit."""
    stated = {(truth.agent, truth.name): truth for truth in truths}
    known = Scenario.objects.filter(name__in={name for _, name in stated}).values_list("agent__name", "name")
    if missing := stated.keys() - set(known):
        apply_scenarios([truth for key, truth in stated.items() if key in missing], by=by, reason=reason, imported=True)


def require_evaluators(agent: str, contract: Contract) -> None:
    """Refuse a contract that needs an evaluator which is not there, since no run could pass it."""
    if not (contract.must_pass or contract.needs_rubric_judge):
        return
    own = set(
        Agent.objects.filter(name=agent, evaluators__active__isnull=False).values_list("evaluators__name", flat=True)
    )
    if contract.needs_rubric_judge and RUBRIC not in own:
        message = (
            f"A rubric or right answer needs a judge. First run `resolveai evaluator judge rubric --agent {agent}`."
        )
        raise Invalid("no_judge", message)
    known = {*ALWAYS, *WITHOUT_CONTRACT, *own}
    if unknown := [name for name in contract.must_pass if name not in known | OWN_NAMES]:
        message = f"`must_pass`: {unknown[0]!r} is no check or active evaluator. Known: {', '.join(sorted(known))}."
        raise Invalid("unknown_evaluator", f"{message} Load or define an evaluator before a contract names it.")


def require_checks(truth: Truth) -> None:
    if not truth.expect.has_checks:
        raise Invalid("empty_contract", f"`expect` of {truth.name!r} checks nothing. State an outcome or action.")


def _apply(truth: Truth, by: User, reason: str, ledger: Ledger, imported: bool) -> Applied:
    by.require("runs.apply_scenario", agent=truth.agent)
    require_checks(truth)
    agent = (register_agent if imported else declare_agent)(truth.agent)  # A file may name any agent that a run may.
    scenario, _ = Scenario.objects.get_or_create(agent=agent, name=truth.name)
    current, content_hash = scenario.current, digest(truth)
    if current and current.digest == content_hash:
        return Applied(current, changed=False)
    number = current.number + 1 if current else 1
    version = scenario.current = scenario.versions.create(
        number=number, truth=truth, digest=content_hash, created_by=by
    )
    scenario.save(update_fields=["current"])
    ledger.record("scenario.applied", version, reason=reason, content_hash=content_hash, number=number)
    return Applied(version, changed=True)
