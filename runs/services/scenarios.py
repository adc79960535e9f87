"""Writing business truth."""

from collections.abc import Sequence
from typing import NamedTuple

from resolveai.kernel.errors import Invalid
from resolveai.kernel.governance import governed
from resolveai.kernel.hashing import digest
from resolveai.kernel.ledger import Ledger
from resolveai.kernel.models import User
from runs.contract import Truth
from runs.models import Scenario, ScenarioVersion
from runs.services.identities import register_agent


class Applied(NamedTuple):
    version: ScenarioVersion
    changed: bool


def apply_scenarios(truths: Sequence[Truth], *, by: User, reason: str = "") -> list[Applied]:
    """Give each scenario that differs a new version, all or none. Earlier runs keep the one that judged them."""
    with governed(by, "runs.apply_scenario") as ledger:
        return [_apply(truth, by, reason, ledger) for truth in truths]


def _apply(truth: Truth, by: User, reason: str, ledger: Ledger) -> Applied:
    by.require("runs.apply_scenario", agent=truth.agent)
    if not truth.expect.has_checks:
        raise Invalid("empty_contract", f"`expect` of {truth.name!r} checks nothing. State an outcome or action.")
    scenario, _ = Scenario.objects.get_or_create(agent=register_agent(truth.agent), name=truth.name)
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
