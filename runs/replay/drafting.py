"""From a run and a contract to an item."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from resolveai.kernel.documents import Json
from resolveai.kernel.errors import Invalid
from runs.contract import Contract
from runs.format import Effect, RunDocument, Step
from runs.replay import stating
from runs.replay.item import FactSheet, ItemSpec, Recording, ToolError
from runs.replay.recordings import Tape, is_call, may_have_acted
from runs.replay.transcript import Miss
from runs.replay.turns import chat_messages, turn_steps, turns


def draft(
    run: RunDocument,
    contract: Contract | None,
    effects: Mapping[str, Effect],
    *,
    repeats: Sequence[RunDocument] = (),
    neighbours: Sequence[RunDocument] = (),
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
    spec = ItemSpec(
        kind="conversation" if customer or (turn is None and len(turns(run)) > 1) else "turn",
        input=run.input if turn is None else {"message": run.steps[span.start].output},
        history=tuple(chat_messages(earlier)),
        clock=run.started_at,
        snapshot=None if turn else run.snapshot,
        effects=dict(effects) | {step.name: step.effect for step in calls if step.effect},
        volatile=_volatile(calls),
        contract=contract,
        customer=customer,
    )
    tape = Tape(spec.effects)
    if not any(map(tape.changes_world, earlier)):
        spec = replace(spec, starting_state=run.starting_state or {})
    final = {} if any(map(tape.changes_world, run.steps[span.stop :])) else _final_state(run)
    writes = _record(tape, spec, run.steps[span.start : span.stop], final)
    lent = [(each, tape.following(each.steps, earlier)) for each in (run, *repeats)]
    lent += [] if turn else _quiet_reads(tape, run, neighbours)
    lenders = [
        each.id for each, steps in lent if _record(tape, spec, steps, _final_state(each), pooled=True) is not None
    ]
    spec = replace(spec, recordings=tuple(tape.recordings), writes=tuple(tape.writes))
    return replace(
        spec,
        starting_state=stating.starting_state(spec, writes or (), final, contract or Contract()),
        stated=stating.stated_actions(spec, writes or (), final),
        origins=tuple(dict.fromkeys([run.id, *lenders])),
    )


def with_result(
    spec: ItemSpec, miss: Miss, result: Json, *, error: ToolError | None = None, sets: Mapping[str, Json] | None = None
) -> ItemSpec:
    """The item, with an answer for the call that missed. It holds only after the writes that came before it."""
    if miss.kind != "recording":
        raise Invalid("not_a_tool_miss", f"Only a tool call can be given a result. {miss.reason}")
    tape, after = Tape(spec.effects, spec.recordings, spec.writes), None
    for write in miss.writes:
        after = tape.node(write.tool, write.arguments, after)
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
    sources = [spec.starting_state, *(each.sets for each in chain(spec.stated, spec.recordings))]
    reasons += [
        f"Nothing gives the state {key!r} a value. Add it to the starting state, or to `sets` of an action."
        for key in spec.contract.state
        if not any(key in source for source in sources)
    ]
    return reasons


def _record(
    tape: Tape, spec: ItemSpec, steps: Iterable[Step], final: Mapping[str, Json], *, pooled: bool = False
) -> list[Recording] | None:
    """Put one run's calls on the tape, and return the writes among them. None if it had nothing new."""
    added = tape.add(steps, "pooled" if pooled else "run")
    places = [
        place
        for place in added
        if spec.effects.get(tape.recordings[place].tool, "write") == "write" and tape.recordings[place].error is None
    ]
    writes = stating.with_final_state([tape.recordings[place] for place in places], spec, final)
    for place, write in zip(places, writes, strict=True):
        tape.recordings[place] = write
    return writes if added else None


def _quiet_reads(
    tape: Tape, run: RunDocument, neighbours: Sequence[RunDocument]
) -> list[tuple[RunDocument, Sequence[Step]]]:
    """The reads of the case that no write parts from the start of `run`, nearest first."""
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


def _volatile(calls: Iterable[Step]) -> dict[str, tuple[str, ...]]:
    declared = ((step.name, step.attributes.get("volatile")) for step in calls)
    return {tool: tuple(map(str, names)) for tool, names in declared if isinstance(names, list)}


def _final_state(run: RunDocument) -> dict[str, Json]:
    return (run.outcome and run.outcome.state) or {}
