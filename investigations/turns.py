"""Which turn of a recorded conversation to freeze. Later turns stop making sense once the agent answers otherwise."""

from collections.abc import Mapping

from msgspec.structs import replace

from runs.contract import Contract
from runs.evaluation.assessing import Criteria, assess
from runs.evaluation.transcript import Transcript
from runs.format import Effect, RunDocument, Step
from runs.replay.turns import turn_contract, turn_of, turn_steps, turns


def telling_turn(run: RunDocument, contract: Contract, effects: Mapping[str, Effect]) -> int | None:
    """The first turn that breaks its share of the contract, or else writes, or else the last. None if there is one."""
    count = len(turns(run))
    if count < 2:
        return None
    failed = assess(run, Criteria(contract, effects)).failed
    blamed = {turn_of(run, check.step) for check in failed if check.step is not None}
    for turn in sorted({*blamed, count - 1}):
        if assess(one_turn(run, turn), Criteria(turn_contract(run, contract, turn), effects)).verdict == "fail":
            return turn
    writes = [call for call in Transcript(run, effects).writes if not call.failed]
    return turn_of(run, writes[0].position) if writes else count - 1


def one_turn(run: RunDocument, turn: int | None) -> RunDocument:
    """The run as a replay of that turn alone would record it. Only the last turn has the run's ending.

    Earlier steps become context, which no contract checks, so that every step keeps its number.
    """
    if turn is None:
        return run
    span = turn_steps(run, turn)
    earlier = (Step(layer="context", name="earlier_turn", output=step.output) for step in run.steps[: span.start])
    cut = replace(run, steps=(*earlier, *run.steps[span.start : span.stop]))
    return cut if turn == len(turns(run)) - 1 else replace(cut, outcome=None, error=None, cut_off=False)
