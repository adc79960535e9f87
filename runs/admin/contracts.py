"""Showing a contract, and what checks made of a run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from resolveai.console.cells import Code, clipped, excerpt, milliseconds
from resolveai.console.panels import Custom, Row
from runs.contract import Action, Contract
from runs.evaluation.findings import Check
from runs.evaluation.matching import options

_WORST_FIRST = ("fail", "error", "unknown", "pass")
_MAX_CHECKS = 30


def contract_facts(contract: Contract) -> Row:
    facts = {
        _("Required calls"): calls(contract.actions or ()),
        _("Forbidden calls"): calls(contract.forbidden),
        _("Allowed calls"): calls(contract.allowed),
        _("Other writes"): _("Forbidden") if contract.rules_out_other_writes else None,
        _("Outcome"): contract.outcome and Code(contract.outcome),
        _("State"): [Code(f"{name} = {excerpt(value, 200)}") for name, value in contract.state.items()],
        _("The reply states"): [Code(fact) for fact in contract.reply_facts],
        _("Time limit"): milliseconds(contract.sla_ms),
        _("Rubric"): contract.rubric,
        _("Must pass"): [Code(name) for name in contract.must_pass],
    }
    return {name: value for name, value in facts.items() if value}


def calls(actions: Sequence[Action]) -> list[Code]:
    return [Code(" | ".join(map(_call, options(action))), limit=600) for action in actions]


class Told(NamedTuple):
    status: str
    sentence: str
    step: int | None
    times: int


def sorted_checks(checks: Iterable[Check]) -> dict[str, list[Told]]:
    """For `runs/checks.html`: the worst first, each sentence once, and those that passed apart."""
    worst_first = sorted(checks, key=lambda check: _WORST_FIRST.index(check.status))
    counts = Counter((check.status, clipped(check.explanation, 600), check.step) for check in worst_first)
    told = [Told(*said, times) for said, times in counts.items()]
    return {
        "notable": [each for each in told if each.status != "pass"][:_MAX_CHECKS],
        "passed": [each for each in told if each.status == "pass"][:_MAX_CHECKS],
    }


def checks_panel(checks: Iterable[Check]) -> Custom:
    return Custom(_("Checks"), {"checks": sorted_checks(checks)}, aside=True, template="runs/checks_panel.html")


def _call(action: Action) -> str:
    return f"{action.name}({', '.join(f'{name}={excerpt(value, 200)}' for name, value in action.arguments.items())})"
