"""How a run ended, against its contract: outcome code, state and what the customer was told."""

import re
from collections.abc import Iterator
from functools import partial

from runs.contract import Contract
from runs.evaluation.findings import Check
from runs.evaluation.matching import holds
from runs.evaluation.transcript import Transcript, brief, leaves
from runs.format import Outcome

_HOW_TO_REPORT = "Call resolveai.outcome(code, state=...) in the agent, or drop this from the contract."
_DIGIT_SEPARATOR = re.compile(r"[,'_\u00a0\u202f](?<=\d.)(?=\d{3}(?!\d)|\d\d,\d{3})")


def outcome_checks(transcript: Transcript, contract: Contract) -> Iterator[Check]:
    outcome = transcript.run.outcome or Outcome()
    if contract.outcome:
        yield _code(contract.outcome, outcome.code)
    state = outcome.state or {}
    for key, expected in contract.state.items():
        check = partial(Check, "state", "contract", argument=key, expected=expected, actual=state.get(key))
        if key not in state:
            yield check("unknown", f"The run does not report the state {key}. {_HOW_TO_REPORT}")
        elif holds(expected, state[key]):
            yield check("pass", f"{key} is {brief(expected)}.")
        else:
            yield check("fail", f"{key} is {brief(state[key])}, where {brief(expected)} is required.")
    if contract.reply_facts:
        yield from _reply_facts(transcript, contract.reply_facts)


def states(text: str, fact: str) -> bool:
    """Case, spacing and digit separators do not matter. A number is not stated by a longer one that holds it."""
    text, fact = _folded(text), re.sub(r"^(\D*\d+)\.0+$", r"\1", _folded(fact))
    before = r"(?<!\d)(?<!\d\.)" if fact[:1].isdigit() else ""
    after = r"(?!\d|\.\d*[1-9])" if fact[-1:].isdigit() else ""
    zeros = "0*" if re.search(r"\d\.\d+$", fact) else ""
    return fact in text and re.search(before + re.escape(fact) + zeros + after, text) is not None


def _code(expected: str, actual: str | None) -> Check:
    check = partial(Check, "outcome", "contract", expected=expected, actual=actual)
    if actual is None:
        return check("unknown", f"The run reports no outcome code. {_HOW_TO_REPORT}")
    if actual == expected:
        return check("pass", f"The outcome is {expected}.")
    return check("fail", f"The outcome is {actual}, where {expected} is required.")


def _reply_facts(transcript: Transcript, facts: tuple[str, ...]) -> Iterator[Check]:
    told = [*(message.text for message in transcript.said), *map(str, leaves(transcript.reply))]
    uncaptured = transcript.run.partial or (not told and transcript.reply is None)
    for fact in facts:
        check = partial(Check, "reply_fact", "contract", expected=fact)
        if not fact.strip():
            yield check("unknown", "A reply fact is blank, so any reply would state it.")
        elif any(states(text, fact) for text in told):
            yield check("pass", f"The agent said {brief(fact)}.")
        elif uncaptured:
            yield check("unknown", f"Too little was captured to tell whether the agent said {brief(fact)}.")
        else:
            yield check("fail", f"The agent never said {brief(fact)}.")


def _folded(text: str) -> str:
    return " ".join(_DIGIT_SEPARATOR.sub("", text).casefold().split())
