"""The contract of a guard: what a good run did, so that doing otherwise fails and saying it otherwise passes."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec.structs import replace

from contracts.activity import Activity, Call, fields, leaves, name_words
from contracts.arguments import free_texts, is_free_text, is_prose_name, signature_of
from contracts.checks import reply
from contracts.contract import Action, Contract, Reply
from contracts.figures import figures, is_among
from contracts.matchers import BARE, matches, pair_up
from contracts.phrases import states, topic_words
from contracts.run import SYSTEM_PROMPT, RunDocument
from kernel.documents import Json

_RANDOM = re.compile(
    r"(?:[a-z]+[-_])?(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{8,})"
)
_ABOUT_THE_RUN = frozenset(
    name_words("at confidence duration elapsed latency meta metadata model ms score seconds time timestamp token usage")
)
_RECEIPTS = 5
_CLOCK_SLACK = timedelta(minutes=5)


def guard_contract(good: Activity, stated: Contract, whole: RunDocument) -> Contract:
    """`stated`, and all else that the good run shows. `good` is the run, or the one turn of `whole` that is frozen."""
    answers, opening = reply.results(good), reply.opening(good)
    given = reply.readings_in([*answers, *opening])
    contract = replace(
        stated,
        outcome=stated.outcome or (good.run.outcome.code if good.run.outcome else None),
        actions=tuple(_actions(good, stated, given)),
    )
    if not reply.has_reply(good):
        return contract
    said = reply.prose(good)
    facts = tuple(dict.fromkeys([*stated.reply_facts, *_facts(good, said)]))
    lookups = () if facts or contract.actions or reply.passed_on(good, said) else _lookup(good, said, opening)
    rules = Reply(said, _may_state(good, whole, given), _choices(good.reply, given))
    if stated.reply:
        rules = replace(
            rules,
            may_state=tuple(dict.fromkeys(stated.reply.may_state + rules.may_state)),
            fields=rules.fields | stated.reply.fields,
        )
    return replace(contract, actions=contract.actions or lookups, reply_facts=facts, reply=rules)


def _actions(good: Activity, stated: Contract, given: set[str]) -> Iterator[Action]:
    """Each write as it was made, save those that the contract leaves open."""

    def fits(action: Action, call: Call) -> bool:
        return matches(action, call.name, call.step.input, signature_of(call.step))

    required, done = stated.actions or (), [call for call in good.calls if not call.failed]
    names = {action.name for action in required}
    named = [call for call in done if call.name in names]
    made = {index: named[place] for index, place in pair_up(required, named, fits).items()}
    for index, action in enumerate(required):
        call = made.get(index)
        yield _pinned(action, call, good.run, given) if call and call.writes and call.name == action.name else action
    used = {call.position for call in made.values()}
    used |= _inside_other_calls(good)
    for call in () if stated.actions is not None else done:
        if call.writes and call.position not in used and not any(fits(each, call) for each in stated.allowed):
            yield _pinned(Action(call.name), call, good.run, given)


def _inside_other_calls(good: Activity) -> set[int]:
    """The hooked calls between a call that has no hook and the model's next answer. The gateway skips that code."""
    found: set[int] = set()
    asked: list[str] = []
    skipped = False
    for position, step in enumerate(good.steps):
        if step.layer == "provider":
            asked, skipped = list(map(str, leaves(step.output))), False
        elif step.attributes.get("seen_in") == "model_traffic":
            skipped = skipped or (good.effect(step) != "pure" and not step.unanswered)
        elif skipped and step.name not in asked:
            found.add(position)
    return found


def _pinned(action: Action, call: Call, run: RunDocument, given: set[str]) -> Action:
    """A value that the agent's code draws anew in each run cannot be pinned, and then other arguments may be there."""
    arguments = call.step.input
    if not isinstance(arguments, dict):
        if arguments is None:
            return action
        arguments = {BARE: arguments}
    drawn = {path[-1] for path, leaf in fields(arguments) if _is_drawn(leaf, run, given)} - action.arguments.keys()
    return replace(action, arguments=arguments, exact=True, volatile=tuple(sorted({*action.volatile, *drawn})))


def _is_drawn(value: Json, run: RunDocument, given: set[str]) -> bool:
    """A random id that nothing gave the agent, or a reading of the clock."""
    if isinstance(value, str) and _RANDOM.fullmatch(value.lower()):
        return not all(is_among(figure, given) for figure in figures(value))
    if run.started_at is None:
        return False
    start, slack = run.started_at.timestamp(), _CLOCK_SLACK.total_seconds() + (run.duration_ms or 0) / 1000
    if not isinstance(value, str):
        return any(start - slack < value / scale < start + slack for scale in (1, 1000) if abs(value) < 1e15)
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return False
    is_precise = bool(moment.second or moment.microsecond)
    return is_precise and not all(is_among(figure, given) for figure in figures(value))


def _facts(good: Activity, said: str) -> list[str]:
    """The ids and amounts that a write answered and the reply passed on. Or a reply that is one label.

    One run does not show which other details a right reply always has. The gate learns that from the baseline.
    """
    if not good.writes:
        return [said] if re.fullmatch(r"[a-z][a-z_]*|[A-Z][A-Z_]*|-?\d+(\.\d+)?", said, re.ASCII) else []
    answered = reply.readings_in(call.step.output for call in good.writes)
    receipts = (
        each for each in reply.passed_on(good, said) if each.kind in ("id", "amount") and is_among(each, answered)
    )
    return [each.text for each in receipts if states(said, each.text)][:_RECEIPTS]


def _lookup(good: Activity, said: str, opening: list[Json]) -> tuple[Action, ...]:
    """With no figure to hold it to, an answer that rests on a tool must still ask that tool."""
    learned = topic_words(said) - reply.topic_of(opening)
    sources = [call for call in good.calls if call.succeeded and learned & reply.topic_of([call.step.output])]
    return tuple(Action(call.name) for call in sources[-1:])


def _may_state(good: Activity, whole: RunDocument, given: set[str]) -> tuple[str, ...]:
    """The figures of the prompt as it was, of the free text that was written, and of the day."""
    prompts = [step.output for step in whole.steps if step.name == SYSTEM_PROMPT]
    notes = [text for call in good.writes for text in free_texts(call.step.input)]
    texts = [str(leaf) for _, leaf in fields([*prompts, *notes])]
    found = [each.text for text in texts for each in figures(text) if not (each.is_count or each.readings <= given)]
    return tuple(dict.fromkeys([*found, *([whole.started_at.date().isoformat()] if whole.started_at else [])]))


def _choices(value: Json, given: set[str]) -> dict[str, Json]:
    """Of a structured reply: its flags, numbers and single words."""
    found: dict[str, Json] = {}
    for name, field in value.items() if isinstance(value, dict) else ():
        if not _ABOUT_THE_RUN.isdisjoint(name_words(name)):
            continue
        if isinstance(field, dict):
            found |= {name: inner} if (inner := _choices(field, given)) else {}
        elif isinstance(field, (bool, int, float)):
            found[name] = field
        elif (
            isinstance(field, str)
            and len(field.split()) == 1
            and not (is_prose_name(name) or is_free_text(name, field))
        ):
            found |= {name: field} if all(is_among(figure, given) for figure in figures(field)) else {}
    return found
