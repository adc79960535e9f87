"""Guards that a fix needs. Never calling a tool stops any wrong call of it, and every right one too."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from contracts.matchers import options
from datasets.models import Item
from datasets.services.samples import from_run
from investigations.models import DEFAULT_DATASET, ItemRole, Origin
from investigations.selectors import uninvestigated_runs
from kernel.errors import Problem
from releases.failures import confirmed_failures
from releases.gate.facts import WRONG_CALLS, MissingGuard
from replay.items.spec import ItemSpec
from runs.models import Agent, Run

_Failures = Mapping[int, Sequence[str]]
"""The checks that each investigation's run failed."""

_LOOK_BACK = 500


def with_guards(chosen: Sequence[Item], items: Sequence[Item]) -> list[Item]:
    """Part of a dataset, with the guards that the fixes of its failures need."""
    tools = set().union(*map(_wrongly_called, confirmed_failures(chosen).values()))
    guards = _guards_of(tools, items).values()
    return [item for item in items if item in chosen or item in guards]


def missing_guards(agent: Agent, items: Sequence[Item], failures: _Failures) -> dict[int, MissingGuard]:
    """By investigation: a wrongly called tool that a good run uses, and no item needs."""
    own = {item.investigation_id: item for item in items if item.origin == Origin.FAILURE}
    blamed = {key: _wrongly_called(failure) - _required(own[key].frozen.spec) for key, failure in failures.items()}
    tools = set().union(*blamed.values()) - {each.name for each in agent.rules.forbidden if not each.arguments}
    tools -= _guards_of(tools, items).keys()
    users = dict(_good_users(agent, tools, [spec.input for key in failures if (spec := own[key].frozen.spec)]))
    return {
        key: MissingGuard(tool, _command(users[tool], own[key].candidate.dataset))
        for key in failures
        for tool in sorted(blamed[key] & users.keys())
    }


def _wrongly_called(failure: Sequence[str]) -> set[str]:
    named = (check.partition(":") for check in failure)
    return {tool for check, _, tool in named if check in WRONG_CALLS and tool}


def _guards_of(tools: set[str], items: Sequence[Item]) -> dict[str, Item]:
    """For each of these tools that has one, an item that depends on a call of it."""
    found: dict[str, Item] = {}
    for item in items:
        if len(found) == len(tools):
            break
        good = item.role == ItemRole.GUARD or item.investigation_id is None
        if good and not (item.capability or item.quarantined) and item.frozen.spec:
            found = dict.fromkeys(tools & _needed(item.frozen.spec), item) | found
    return found


def _good_users(agent: Agent, tools: set[str], failed_inputs: Sequence[object]) -> Iterator[tuple[str, Run]]:
    """For each tool, a run that would guard it. Those that passed a scenario come before those that nothing judged."""
    good = uninvestigated_runs(agent)
    for run in good.select_related("payload").order_by("verdict", "-pk")[:_LOOK_BACK].iterator():
        if not tools:
            return
        document = run.document
        if document and document.input not in failed_inputs and tools & {step.name for step in document.steps}:
            with suppress(Problem):  # It cannot be made an item.
                guarded = tools & _needed(from_run(run, ItemRole.GUARD).spec)
                yield from ((tool, run) for tool in guarded)
                tools = tools - guarded


def _needed(spec: ItemSpec) -> set[str]:
    """A contract lists no reads, so those of the item's own run stand in."""
    used = {each.tool for each in spec.recordings if each.origin == "run" and each.error is None}
    return _required(spec) | {tool for tool in used if spec.effects.get(tool) != "write"}


def _required(spec: ItemSpec | None) -> set[str]:
    actions = spec.contract.actions if spec and spec.contract else None
    return {option.name for action in actions or () for option in options(action)}


def _command(run: Run, dataset: str) -> str:
    target = [] if dataset == DEFAULT_DATASET else ["--dataset", dataset]
    sample = ["resolveai", "dataset", "sample", "--agent", run.agent.name, *target]
    return shlex.join([*sample, "--run", run.key, "--role", "guard", "--approve"])
