"""Every change to a tool ran in a trial, or whoever gates has said how it was tested."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, listed
from releases.gate.facts import Untested

_DECLARE = "Test it another way, and say how with `--tested TEXT`."
_CAN_RUN = "A declared read runs in a trial if an item calls it and it stays inside the sandbox. Its code needs a hook."


def check(analysis: Analysis) -> Result:
    """Blocks if no trial ran a change to a tool and `--tested` is not given, or if further calls pass only on a guess
    that their tool is a read."""
    facts = analysis.facts
    if not (analysis.compared or facts.untested):
        return Result("not_required", "With no baseline to compare it with, a change to a tool would go unnoticed.")
    if not facts.untested:
        return Result("pass", "No tool has a change that the trials left untested.")
    if guessed := [each.tool for each in facts.untested if each.kind == "guess"]:
        return Result(
            "inconclusive",
            f"Further calls of {listed(guessed)} pass only on a guess that they are reads.",
            f"If they are, have a QA owner run `resolveai agent effect AGENT read {shlex.join(guessed)}`.",
        )
    found = " ".join(_sentences(facts.untested))
    if all(each.kind == "reworded" for each in facts.untested):
        return Result("pass", found)
    if facts.tested:
        return Result("pass", f"{found} Whoever gated says how it was tested: “{facts.tested}”")
    is_code = any(each.kind == "code" for each in facts.untested)
    return Result("inconclusive", found, f"{_DECLARE} {_CAN_RUN}" if is_code else _DECLARE)


def _sentences(untested: Sequence[Untested]) -> Iterator[str]:
    users: dict[str, list[str]] = defaultdict(list)
    for each in (each for each in untested if each.kind == "code"):
        users[f"{each.file}: {each.name}" if each.name else each.file] += [each.tool] if each.tool else []
    if users:
        named = [f"{what} (for {listed(tools)})" if tools else what for what, tools in users.items()]
        yield f"No trial ran these changes: {listed(named)}."
    if fields := [f"{each.name} (for {each.tool})" for each in untested if each.kind == "context"]:
        yield f"Tools that did not run are given another context than the baseline's: {listed(fields)}."
    if tools := [each.tool for each in untested if each.kind == "unserved answer"]:
        yield f"The answers of {listed(tools)} changed, but no trial used them: the baseline's are not as recorded."
    if tools := [each.tool for each in untested if each.kind == "unjudged answer"]:
        yield f"The answers of {listed(tools)} changed, and with them replies in a way that no item checks."
    if tools := [each.tool for each in untested if each.kind == "reworded"]:
        yield f"Reworded calls of {listed(tools)} got a recorded answer, since the real tool could not give one."
    if tools := [each.tool for each in untested if each.kind == "other wording"]:
        yield f"The new revision words its calls of {listed(tools)} otherwise, and the real tool did not answer them."
    if any(each.kind == "upgraded reply" for each in untested):
        yield "With the upgraded packages, the same model answers make other replies."
    if any(each.kind == "unread" for each in untested):
        yield "The job did not say what changed in the tools. It needs the server's version of ResolveAI."
