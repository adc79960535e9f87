"""A Schemathesis hook. A request that is random throughout names nothing that exists, and is turned away at once.

So an endpoint's first request is a sound one, and most later ones are that with a few of the generated fields.
"""

import os
import random
from itertools import count

import httpx
import schemathesis

from tests.faults.load import trace

WHY, AGENT, FIX = {"reason": "Because."}, {"agent": "support"}, {"revision": "right-fix"}
ITEMS = AGENT | {"cases": [{"title": "Again", "input": {"message": "A-1003?"}, "like": "asked-twice"}]}
DISMISSAL = WHY | {"verdict": "false_positive"}
MISS = {"kind": "recording", "reason": "None.", "tool": "get_order", "arguments": {"order": "A-1"}}
STEP = {"name": "create_ticket", "effect": "write", "input": {"order": "A-1"}, "output": {"id": "T-1"}}
RUN = AGENT | {"id": "r", "input": {"message": "Where is A-1?"}, "steps": [STEP], "outcome": {"reply": "Asked."}}
RULE = {"name": "one-ticket", "says": "One ticket.", "tools": ["create_ticket"], "require": "size(calls) < 9"}
BODIES = {
    "agents": {"name": "support", "rules": {"policy": [RULE]}},
    "candidates": ITEMS,
    "candidates/approve": {"ids": [6]},
    "candidates/preview": ITEMS,
    "candidates/sample": AGENT | {"runs": ["refund-paid"]},
    "candidates/withdraw": WHY | {"ids": [7]},
    "dataset-versions/{id}/batches": FIX | {"trials": 1},
    "dataset-versions/{id}/experiments": FIX | {"baseline": "duplicate-ticket", "trials": 1},
    "erasures": WHY | {"runs": ["refund-late"]},
    "evaluators": AGENT | {"name": "tone"},
    "evaluators/{id}/activate": {"version": 1},
    "feedback": {"run": "refund-paid", "name": "stars", "value": 1},
    "gate/baseline": AGENT | WHY | {"revision": "duplicate-ticket"},
    "gate/estimate": AGENT | FIX,
    "gate/policy": AGENT | WHY | {"policy": {"trials": 2}},
    "investigations": WHY | {"run": "asked-once"},
    "investigations/{id}/correct": DISMISSAL,
    "investigations/{id}/review": DISMISSAL,
    "items/{id}/fill": WHY | {"miss": MISS, "result": "Paid"},
    "items/retire": WHY | {"ids": [2]},
    "items/revise": WHY | {"ids": [1], "change": {"add_tags": ["smoke"]}},
    "losses": AGENT | {"id": "a", "runs": 3},
    "labels": {"run": "refund-paid", "failed": False},
    "releases": AGENT | FIX,
    "releases/{id}/lease": {"runner": "job", "limit": 1},
    "releases/{id}/write-backs": {"kind": "rejection"},
    "remediations": FIX | {"investigation": 2, "summary": "Look first."},
    "rules/try": AGENT | {"policy": [RULE]},
    "scenarios": [AGENT | {"name": "posted", "expect": {"outcome": "paid", "actions": [{"name": "refund"}]}}],
    "/v1/logs": {"resourceLogs": []},
    "/v1/traces": trace(1),
}
"""An endpoint that is not listed takes a reason at most."""
IDS = {"investigations/{id}/propose": 2, "releases/{id}/lease": 2, "releases/{id}/transcripts": 2}
"""The confirmed investigation, and the release that waits for a CI job. Any other row's is 1."""
SLOW = ("/batches", "/experiments", "gate/estimate", "gate/baseline", "releases", "remediations", "/verify", "/retry")
"""A sound POST to one of these reads the agent's source or plays trials, and takes as long as fifty others."""
KNOWN = {
    "id": [1, 1, 2, 2, 3],
    "key": ["asked-twice", "refund-paid"],
    "run": ["asked-twice", "refund-paid"],
    "ids": [[1], [2, 3], [5]],
    "agent": ["support"],
    "dataset": ["regressions"],
    "revision": ["right-fix", "over-eager-fix"],
    "tool": ["create_ticket"],
    "model": ["scripted"],
    "case": ["asked-twice"],
    "scenario": ["refund-timeout"],
    "q": ["refund", 'A-1003 "ticket', "退款 NOT*", "a:b & (c"],
}
TERMS = (
    *("args.order", "args", "calls", "input", "reply", "now", "last('list_tickets')", "called('get_refund', args)"),
    *("calls[9].result", "size(calls)", "1 / 0", "'a'", "null", "b'\\xff'", "1e999", "9223372036854775807 + 1"),
    *("calls.exists(c, c.name == 'x')", "{1: args}", "duration('1h')", "reply.matches('(')", "type(args)"),
)
chance, numbers, begun = random.Random(0), count(1), set()


@schemathesis.hook
def before_call(context, case, kwargs):
    path, first = case.path.removeprefix("/api/v1/").removesuffix("/"), case.operation.label not in begun
    begun.add(case.operation.label)
    if isinstance(case.body, dict) and case.body.get("trials") in range(3, 1001):
        case.body["trials"] = 2  # They are really played.
    is_slow = case.method.upper() == "POST" and path.endswith(SLOW)
    if not first and chance.random() < (0.9 if is_slow else 0.1):
        return
    share = 0 if first else chance.choice((0.1, 0.3, 0.6))
    if case.path_parameters:
        sound = {name: "asked-twice" if name == "key" else IDS.get(path, 1) for name in case.path_parameters}
        case.path_parameters = _mixed(sound, case.path_parameters, share)
    required = {each.name: "support" for each in case.operation.query if each.is_required}
    case.query = _mixed(required, case.query, share)
    if case.method.upper() == "POST" and case.operation.body:
        case.media_type, case.body = "application/json", _mixed(_body(path, case, first), case.body, share)


def _body(path, case, first):
    if path == "runs":
        return [RUN | {"id": f"posted-{next(numbers)}"}]
    if path == "agents" and not first:
        return {"name": "support", "rules": {"policy": [RULE | {"require": _condition()}]}}
    if path.endswith("/transcripts"):
        url, headers = f"{case.operation.base_url}/api/v1/releases/2/lease/", f"Bearer {os.environ['TOKEN']}"
        leased = httpx.post(url, json=BODIES["releases/{id}/lease"], headers={"Authorization": headers}).json()
        token = next((each["token"] for each in leased.get("assignments", ())), "none")
        return {"transcripts": [{"token": token, "ending": "finished", "runs": [RUN]}]}
    return BODIES.get(path, {} if path.endswith("/publish") else WHY)


def _condition():
    return f"{chance.choice(TERMS)} {chance.choice(('==', '!=', '<', 'in', '||'))} {chance.choice(TERMS)}"


def _mixed(sound, generated, share):
    """The sound value with about that share of the generated one's fields, at any depth."""
    if isinstance(sound, list) and isinstance(generated, list) and sound and generated:
        return [_mixed(sound[0], generated[0], share)]
    if not (isinstance(sound, dict) and isinstance(generated, dict)):
        return sound
    mixed = dict(sound)
    for name, value in generated.items():
        if chance.random() >= share:
            mixed |= {name: _mixed(sound[name], value, share)} if name in sound else {}
        elif name in KNOWN and type(value) is type(KNOWN[name][0]) and chance.random() < 0.8:
            mixed[name] = chance.choice(KNOWN[name])
        else:
            mixed[name] = value
    return mixed
