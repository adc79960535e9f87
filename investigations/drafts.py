"""What a reviewer starts from: a drafted contract, what it says of the bad run, and the turn to freeze."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec.structs import asdict, replace

from contracts.activity import Activity
from contracts.assessment import Criteria, assess
from contracts.checks.reply import has_reply
from contracts.contract import Contract, Reply
from contracts.findings import Findings
from contracts.guards import guard_contract
from contracts.run import Count, Effect, RunDocument, Step
from contracts.turns import Earlier, before_step
from investigations.models import Candidate, Investigation, Origin, Review
from kernel.documents import Json, parse, plain
from kernel.errors import Refused, located
from replay.items.spec import ItemSpec
from replay.items.turns import due_turn, never_tried, turn_contract, turn_of, turn_steps, turns
from runs.models import Agent, Run, ScenarioVersion
from runs.redaction import redact
from runs.selectors import current_scenario_version, findings_of, production, tool_effects
from runs.turns import stored_turns

TurnChoice: TypeAlias = Count | Literal["all"] | None
"""A turn of a conversation, from 0, or all of it. None leaves the choice to `chosen_turn`."""

_RECENT = 20


def chosen_turn(
    investigation: Investigation, choice: TurnChoice = None, changes: Mapping[str, Json] = {}
) -> int | None:
    """The turn that a review freezes. None is the whole run."""
    if choice is not None:
        return None if choice == "all" else choice
    run, review = investigation.run, investigation.own_review
    if review and review.verdict == Review.Verdict.REGRESSION_CANDIDATE and not review.is_stale:
        return review.turn
    return (
        telling_turn(run.document, amend(contract_for(run), changes), tool_effects(run.agent.name))
        if run.document
        else None
    )


def draft_contract(investigation: Investigation, choice: TurnChoice = None) -> Contract:
    """The contract that was last confirmed. Before there is one, a fresh draft. Edits follow to another turn."""
    turn, run = chosen_turn(investigation, choice), investigation.run
    confirmed = investigation.candidates.filter(origin=Origin.FAILURE).exclude(state=Candidate.State.DRAFT)
    last = standing_candidate(investigation) or confirmed.order_by("pk").last()
    written = last.frozen.spec.contract if last and last.frozen.spec else None
    if written and last and last.review and last.review.turn == turn:
        return written
    drafted = with_reply(run, for_turn(run, contract_for(run), turn), turn)
    if written is None or last is None:
        return drafted
    was = for_turn(run, contract_for(run), last.frozen.spec.turn if last.frozen.spec else None)
    edits = {name: value for name, value in asdict(written).items() if value != getattr(was, name)}
    return replace(drafted, **{name: value for name, value in edits.items() if name not in ("reply", "wrong_answer")})


def with_reply(run: Run, contract: Contract, turn: int | None = None) -> Contract:
    """Silence fixes nothing, so a reply is needed if the run gave one, or crashed where the agent's others do."""
    if contract.reply or run.document is None:
        return contract
    part = one_turn(run.document, turn)
    ended_early = part.error is not None or part.cut_off
    needed = has_reply(Activity(part, {})) or (ended_early and usually_replies(recent_runs(run.agent)))
    return replace(contract, reply=Reply()) if needed else contract


def recent_runs(agent: Agent) -> list[RunDocument]:
    newest = production(agent.runs.all()).select_related("payload").order_by("-pk")[:_RECENT]
    return [run.document for run in newest if run.document]


def usually_replies(runs: Sequence[RunDocument]) -> bool:
    replied = [has_reply(Activity(run, {})) for run in runs if run.error is None and not run.cut_off]
    return 2 * sum(replied) > len(replied)


def for_turn(run: Run, contract: Contract, turn: int | None) -> Contract:
    return contract if turn is None else turn_contract(content_of(run), contract, turn)


def contract_for(run: Run) -> Contract:
    """The scenario's contract, plus each other check that the run failed."""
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


def as_it_went(run: Run, contract: Contract, turn: int | None) -> Contract:
    """The contract of a run or a turn, held to all that it did. One that breaks the contract is no model for that."""
    if try_contract(run, contract, turn, locate=False).failed:
        return with_reply(run, contract, turn)
    document = content_of(run)
    return guard_contract(Activity(one_turn(document, turn), tool_effects(run.agent.name)), contract, document)


def amend(contract: Contract, changes: Mapping[str, Json]) -> Contract:
    """Replace some of a contract's fields. They are redacted as runs are, or no redacted run could match them."""
    with located("`contract`"):
        return parse(plain(contract) | redact(dict(changes)), Contract)


def try_contract(run: Run, contract: Contract, turn: int | None = None, *, locate: bool = True) -> Findings:
    """Judge the run, or one turn of it, by a contract that is not saved yet."""
    document, effects = content_of(run), tool_effects(run.agent.name)

    def earlier(_: RunDocument) -> Earlier:
        return before_step(document, turn_steps(document, turn).start if turn else 0, stored_turns(document))

    return assess(
        one_turn(document, turn), Criteria(contract, effects, run.agent.rules, earlier=earlier, locate=locate)
    )


def standing_candidate(investigation: Investigation) -> Candidate | None:
    """The newest form of the candidate that the review approved."""
    states = [Candidate.State.APPROVED, Candidate.State.PROMOTED]
    standing = investigation.candidates.filter(origin=Origin.FAILURE, state__in=states)
    return standing.select_related("frozen").order_by("pk").last()


def standing_spec(investigation: Investigation) -> ItemSpec | None:
    candidate = standing_candidate(investigation)
    return candidate.frozen.spec if candidate else None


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


def telling_turn(run: RunDocument, contract: Contract, effects: Mapping[str, Effect]) -> int | None:
    """The first turn that breaks its share of the contract or writes, else the last with a call. None for one turn."""
    count = len(turns(run))
    if count < 2:
        return None
    failed = assess(run, Criteria(contract, effects)).failed
    blamed = {turn_of(run, check.step) for check in failed if check.step is not None}
    blamed |= {due_turn(run, action) for action in never_tried(run, contract)[:1]}
    for turn in sorted({*blamed, count - 1}):
        if assess(one_turn(run, turn), Criteria(turn_contract(run, contract, turn), effects)).verdict == "fail":
            return turn
    activity = Activity(run, effects)
    telling = [call for call in activity.writes if not call.failed] or activity.calls[-1:]
    return turn_of(run, telling[0].position) if telling else count - 1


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
