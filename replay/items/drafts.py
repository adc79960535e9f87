"""From a run and a contract to an item."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from contracts.activity import is_call, may_have_acted
from contracts.arguments import Signature
from contracts.contract import Contract
from contracts.run import Effect, RunDocument, Step
from contracts.turns import Earlier, before_step, earlier_turns
from kernel.documents import Json
from kernel.errors import Invalid
from replay.items import state
from replay.items.recordings import Tape
from replay.items.spec import FactSheet, ItemSpec, Recording, ToolError
from replay.items.turns import chat_messages, turn_steps, turns
from replay.runner.player.history import History, Question
from replay.runner.transcript import Miss


def draft(
    run: RunDocument,
    contract: Contract | None,
    effects: Mapping[str, Effect],
    *,
    repeats: Sequence[RunDocument] = (),
    neighbours: Sequence[RunDocument] = (),
    turns_before: Earlier | None = None,
    turn: int | None = None,
    customer: FactSheet | None = None,
) -> ItemSpec:
    """`effects` is the agent's tool table.

    `repeats` are other runs from the same starting point, and `neighbours` are the runs of the same case,
    this one among them, oldest first. Both lend recordings.
    """
    if customer and turn is not None:
        raise Invalid("invalid_field", "An item is one turn or a whole conversation. Give `turn` or `customer`.")
    span = range(len(run.steps)) if turn is None else turn_steps(run, turn)
    earlier = run.steps[: span.start]
    calls = [step for each in (*repeats, *neighbours, run) for step in each.steps if is_call(step)]
    before = before_step(run, span.start if turn else 0, turns_before or earlier_turns(run))
    spec = ItemSpec(
        kind="conversation" if customer or (turn is None and len(turns(run)) > 1) else "turn",
        input=run.input if turn is None else {"message": run.steps[span.start].output},
        history=(*_history(run), *chat_messages(earlier)),
        turn=turn,
        earlier=before if before.steps or before.partial else None,
        clock=run.started_at,
        snapshot=None if turn else run.snapshot,
        effects=dict(effects) | {step.name: step.effect for step in calls if step.effect},
        volatile=_volatile(calls),
        customer=customer,
    )
    tape = Tape(spec.effects)
    if not any(map(tape.changes_world, earlier)):
        spec = replace(spec, starting_state=run.starting_state or {})
    if not any(map(tape.changes_world, run.steps[span.stop :])):
        spec = replace(spec, final_state=_final_state(run))
    _record(tape, spec, run.steps[span.start : span.stop], spec.final_state, "run")
    origins = [run.id, *before.runs]
    lent = [(each, tape.following(each.steps, earlier)) for each in (run, *repeats)]
    for each, steps in (*lent, *(() if turn else _quiet_reads(tape, run, neighbours))):
        if _record(tape, spec, steps, _final_state(each), "pooled") and each.id not in origins:
            origins.append(each.id)
    spec = replace(spec, recordings=tuple(tape.recordings), writes=tuple(tape.writes), origins=tuple(origins))
    return with_contract(spec, contract)


def with_contract(spec: ItemSpec, contract: Contract | None) -> ItemSpec:
    """The item under another contract, with what follows from that contract worked out again."""
    spec = replace(spec, contract=contract)
    return replace(spec, inferred_state=state.inferred_state(spec), stated=state.stated_actions(spec))


def with_result(
    spec: ItemSpec, miss: Miss, result: Json, *, error: ToolError | None = None, sets: Mapping[str, Json] | None = None
) -> ItemSpec:
    """The item, with an answer for the call that missed. It holds only after the writes that came before it."""
    if miss.kind != "recording":
        raise Invalid("not_a_tool_miss", f"Only a tool call can be given a result. {miss.reason}")
    tape, after = Tape(spec.effects, spec.recordings, spec.writes), None
    history = History(spec)
    for write in miss.writes:
        signature = Signature(volatile=spec.volatile.get(write.tool, ()))
        history.write(Question(write.tool, write.arguments, signature, spec.effects.get(write.tool) == "write"))
        known = (node for node in history.nodes if node is not None)
        after = min(known) if history.nodes else tape.node(write.tool, write.arguments, after)
    supplied = Recording(miss.tool, miss.arguments, result, error, after, "supplied", sets=dict(sets or {}))
    call = supplied.tool, supplied.arguments, supplied.after
    kept = [each for each in spec.recordings if (each.tool, each.arguments, each.after) != call]
    if spec.effects.get(miss.tool, "write") == "write" and may_have_acted(error):
        tape.node(*call)
    return replace(spec, recordings=(*kept, supplied), writes=tuple(tape.writes))


def undecidable(spec: ItemSpec) -> list[str]:
    """Why no replay could decide this item. Empty if one could."""
    if spec.contract is None or not spec.contract.has_checks:
        return ["The contract checks nothing. State an outcome, an action or a forbidden action."]
    reasons = []
    if spec.input is None and spec.customer is None:
        reasons.append("The item has no input to start the agent with.")
    sources = [spec.starting_state, spec.inferred_state, *(each.sets for each in spec.stated)]
    sources += [each.sets for each in spec.recordings]
    reasons += [
        f"Nothing gives the state {key!r} a value. Add it to the starting state, or to `sets` of an action."
        for key in spec.contract.state
        if not any(key in source for source in sources)
    ]
    return reasons


def _record(
    tape: Tape, spec: ItemSpec, steps: Sequence[Step], final: dict[str, Json], origin: Literal["run", "pooled"]
) -> bool:
    """Put one run's calls on the tape. The run shows the state after its last write, and none in between."""
    added = tape.add(steps, origin)
    writes = [place for place in added if state.is_write(tape.recordings[place], spec)]
    changed = tuple(key for key in final if key not in spec.starting_state or spec.starting_state[key] != final[key])
    last = next((step for step in reversed(steps) if tape.changes_world(step) and step.error is None), None)
    final_write = tape.recordings[writes[-1]] if writes else None
    if not (final_write and last and (last.name, last.input) == (final_write.tool, final_write.arguments)):
        final_write = None
    for place in writes:
        write = tape.recordings[place]
        in_last_group = final_write and write.during is not None and write.during == final_write.during
        tape.recordings[place] = replace(
            write, unsettles=changed, sets=final if write is final_write or in_last_group else {}
        )
    return bool(added)


def _quiet_reads(
    tape: Tape, run: RunDocument, neighbours: Sequence[RunDocument]
) -> list[tuple[RunDocument, Sequence[Step]]]:
    """The case's reads with no write between them and the start of `run`, nearest first."""
    position = next((index for index, each in enumerate(neighbours) if each.id == run.id), None)
    if position is None:
        return []
    found: list[tuple[RunDocument, Sequence[Step]]] = []
    for side, direction in ((neighbours[:position][::-1], -1), (neighbours[position:], 1)):
        for each in side:
            steps = each.steps[::direction]
            quiet = next((index for index, step in enumerate(steps) if tape.changes_world(step)), None)
            if each.partial:
                break
            found.append((each, steps[:quiet][::direction]))
            if quiet is not None:
                break
    return found


def _history(run: RunDocument) -> list[dict[str, Json]]:
    """The earlier turns that an imported trace came with."""
    history = run.snapshot.get("history") if isinstance(run.snapshot, dict) else None
    return [message for message in history if isinstance(message, dict)] if isinstance(history, list) else []


def _volatile(calls: Iterable[Step]) -> dict[str, tuple[str, ...]]:
    declared = ((step.name, step.attributes.get("volatile")) for step in calls)
    return {tool: tuple(map(str, names)) for tool, names in declared if isinstance(names, list)}


def _final_state(run: RunDocument) -> dict[str, Json]:
    return (run.outcome and run.outcome.state) or {}
