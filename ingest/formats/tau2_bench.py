"""tau2-bench's result files. The reward is never read."""

from collections.abc import Iterator

import msgspec

from contracts.contract import Action, Contract, Truth
from contracts.run import SYSTEM_PROMPT, Outcome, RunDocument, Step, Usage, as_name
from ingest.formats.base import Format, ImportedRun, content_id, has, task_truth, writes_and_others
from ingest.mapping.conversation import closing, conversation_steps, opening
from ingest.mapping.messages import Message, read_message
from ingest.mapping.values import as_count, dig, moment, nanoseconds
from ingest.records import Record
from kernel.documents import Json, dumps, parse
from kernel.errors import Invalid

_ENDED = {"user_stop", "agent_stop"}
_CUT_OFF = {"max_steps", "too_many_errors", "timeout", "context_window_exceeded"}
_CRASHED = "agent_error"


class _Action(msgspec.Struct):
    name: str
    arguments: dict[str, Json] = {}
    requestor: str = "assistant"
    compare_args: list[str] | None = None


class _Criteria(msgspec.Struct):
    actions: list[_Action] | None = None
    env_assertions: list[dict[str, Json]] | None = None
    communicate_info: list[str] | None = None
    nl_assertions: list[str] | None = None
    reward_basis: tuple[str, ...] = ("DB", "COMMUNICATE")


class _Simulation(msgspec.Struct):
    id: str
    task_id: str | int
    messages: list[dict[str, Json]]
    termination_reason: str
    trial: int | None = None
    start_time: str | None = None
    duration: float | None = None


def _read(record: Record, agent: str | None) -> Iterator[ImportedRun]:
    simulation, info = parse(record.value, _Simulation), record.envelope.get("info")
    domain, model = dig(info, "environment_info", "domain_name") or "task", dig(info, "agent_info", "llm")
    agent, name = agent or f"tau2-bench-{domain}", f"{domain}-{simulation.task_id}"
    ending = simulation.termination_reason
    # When the simulator or the harness broke down, the task says nothing about the agent.
    played_out = ending in {*_ENDED, *_CUT_OFF, _CRASHED}
    truth = _truth(name, agent, _task(record, simulation)) if played_out else None
    messages = [_message(raw, model) for raw in simulation.messages]
    policy = dig(info, "environment_info", "policy")
    ids = {"simulation_id": simulation.id, "task_id": simulation.task_id, "trial": simulation.trial}
    run = RunDocument(
        id=content_id(f"{name[:100]}-{simulation.trial or 0}", agent, simulation.id),
        agent=agent,
        input=opening(messages),
        revision=as_name(model),
        scenario=truth.name if truth else None,
        task=as_name(simulation.task_id),
        started_at=moment(nanoseconds(simulation.start_time)),
        duration_ms=simulation.duration and simulation.duration * 1000,
        steps=(*([Step("context", SYSTEM_PROMPT, output=policy)] if policy else []), *conversation_steps(messages)),
        outcome=msgspec.structs.replace(closing(messages) or Outcome(), state=_final_state(record.value)),
        error="The simulation ended with `agent_error`." if ending == _CRASHED else None,
        cut_off=ending in _CUT_OFF,
        partial=not played_out,
        source={"format": "tau2-bench", "domain": domain, **ids},
    )
    yield ImportedRun(run, truth)


def _task(record: Record, simulation: _Simulation) -> Json:
    for task in record.envelope.get("tasks", ()):
        if str(task["id"]) == str(simulation.task_id):
            return task
    raise Invalid("unknown_task", f"`tasks` has no task {simulation.task_id!r} ahead of this simulation.")


def _message(raw: dict[str, Json], model: str | None) -> Message:
    message = read_message(raw)
    if message.role == "assistant" and (usage := raw.get("usage")):
        tokens = as_count(usage.get("prompt_tokens")), as_count(usage.get("completion_tokens"))
        message.model, message.usage = model, Usage(*tokens, cost=raw.get("cost"))
    return message


def _truth(name: str, agent: str, task: Json) -> Truth | None:
    criteria = parse(task.get("evaluation_criteria") or {}, _Criteria)
    basis = criteria.reward_basis
    own = tuple(_action(action) for action in criteria.actions or () if action.requestor == "assistant")
    required, allowed = (own, ()) if "ACTION" in basis else writes_and_others(own) if "DB" in basis else ((), own)
    expect = Contract(
        state=_required_state(criteria),
        actions=required,
        allowed=allowed,
        other_writes_allowed="DB" not in basis,
        reply_facts=tuple(criteria.communicate_info or ()) if "COMMUNICATE" in basis else (),
        rubric=" ".join(criteria.nl_assertions or ()) or None if "NL_ASSERTION" in basis else None,
    )
    instructions = dig(task, "user_scenario", "instructions")
    goal = dig(instructions, "reason_for_call") or instructions or ""
    return task_truth(name, agent, expect, str(goal), "tau2-bench") if expect.has_checks else None


def _required_state(criteria: _Criteria) -> dict[str, Json]:
    """No run reports whether the user did their part, so a task that is judged by that too cannot pass."""
    basis = criteria.reward_basis
    facts = [_fact(assertion) for assertion in criteria.env_assertions or ()] if "ENV_ASSERTION" in basis else []
    if "DB" in basis or "ACTION" in basis:
        facts += [f"the user did {action.name}" for action in criteria.actions or () if action.requestor == "user"]
    return dict.fromkeys(facts, True)


def _action(action: _Action) -> Action:
    compared = action.arguments if action.compare_args is None else action.compare_args
    return Action(action.name, {key: value for key, value in action.arguments.items() if key in compared})


def _final_state(simulation: Json) -> dict[str, Json] | None:
    """The environment's answers to the task's assertions are the file's only record of the state at the end."""
    answers = dig(simulation, "reward_info", "env_assertions") or ()
    return {_fact(answer["env_assertion"]): answer["met"] for answer in answers} or None


def _fact(assertion: dict[str, Json]) -> str:
    arguments = ", ".join(f"{key}={dumps(value)}" for key, value in sorted(assertion.get("arguments", {}).items()))
    return f"{'' if assertion.get('assert_value', True) else 'not '}{assertion['func_name']}({arguments})"


FORMAT = Format("tau2-bench", lambda record: has(record.value, "task_id", "messages", "termination_reason"), _read)
