"""A first guess at what a tool does, from its name. In doubt it is a write; a QA owner has the last word.

No replay runs a tool's body on the strength of a guess.
"""

import re
from collections.abc import Iterable

from contracts.activity import NAME_WORD
from contracts.run import Effect, RunDocument

_PURE = {"calculate", "calculator", "think"}
_READS = {
    *("check", "count", "describe", "fetch", "find", "get", "inspect", "list", "look", "lookup"),
    *("read", "retrieve", "search", "show", "view"),
}
_ANSWERS = (["final", "answer"], ["final", "result"])
"""Frameworks have the model give its reply through a tool of this name."""
_SECOND_VERB = {"and", "or", "then", "n"}
_ACTS = {
    *("ack", "acknowledge", "activate", "add", "append", "apply", "approve", "assign", "buy", "cancel", "clean"),
    *("clear", "close", "commit", "confirm", "consume", "create", "deactivate", "delete", "deploy", "destroy"),
    *("disable", "drop", "edit", "enable", "erase", "escalate", "execute", "fix", "flush", "grant", "increment"),
    *("insert", "kill", "lock", "mark", "merge", "modify", "move", "notify", "overwrite", "patch", "pay", "pop"),
    *("prune", "publish", "purge", "push", "put", "redeem", "reject", "remove", "rename", "renew", "replace"),
    *("reserve", "reset", "restart", "revoke", "rewrite", "rotate", "save", "sell", "send", "submit", "substitute"),
    *("swap", "sync", "truncate", "unlock", "update", "upload", "upsert", "wipe", "write"),
}
"""Verbs that change something, and that are seldom the name of what is read."""


def names_a_change(tool: str) -> bool:
    return not _ACTS.isdisjoint(_words(tool))


def guess_effect(tool: str) -> Effect:
    words = _words(tool)
    checks_in = words[:2] in (["check", "in"], ["check", "out"], ["check", "off"])
    if not words or checks_in or not (_SECOND_VERB | _ACTS).isdisjoint(words):
        return "write"
    if words[0] in _PURE or words in _ANSWERS:
        return "pure"
    # Handing the conversation over changes who answers, and no record.
    hands_over = words[:2] == ["transfer", "to"] and words[-1] in ("human", "agent", "agents")
    return "read" if words[0] in _READS or words == ["web", "search"] or hands_over else "write"


def guess_effects(runs: Iterable[RunDocument]) -> dict[str, Effect]:
    """For each tool whose steps declare no effect."""
    tools = {step.name for run in runs for step in run.steps if step.layer == "tool" and not step.effect}
    return {tool: guess_effect(tool) for tool in sorted(tools) if tool.isprintable() and 0 < len(tool) <= 200}


def _words(tool: str) -> list[str]:
    return [word.lower() for word in NAME_WORD.findall(re.split(r"\.|/|__", tool)[-1])]
