"""A damaged MCP session, through a trial's gateway and tool server, and on to the transcript and its verdict."""

import json
from types import SimpleNamespace
from unittest.mock import patch

import httpx

from contracts.assessment import Criteria, assess
from contracts.revision import RevisionSource
from contracts.run import parse_run
from kernel.documents import dumps, loads, parse
from replay.batches.verdicts import replayed_run
from replay.config import AgentSettings, ToolSettings
from replay.runner.gateway import upstream
from replay.runner.gateway.server import HttpRequest
from replay.runner.player.reads import ReadOptions
from replay.runner.transcript import Assignment, Transcript
from replay.runner.trial import TrialRunner
from tests.faults.fuzzing.damage import damage_values, damaged_bytes
from tests.faults.fuzzing.models import HOST, ORDER
from tests.replay.items import failed, item, read, run, write

SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}}
LISTING = [
    {"name": "look_up", "inputSchema": SCHEMA, "outputSchema": SCHEMA, "annotations": {"readOnlyHint": True}},
    {"name": "refund", "inputSchema": SCHEMA},
]
SESSION = [
    ("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}}),
    ("tools/list", {}),
    ("resources/read", {"uri": "shop://policy"}),
    ("prompts/get", {"name": "greet", "arguments": ORDER}),
    *(("tools/call", {"name": name, "arguments": ORDER}) for name in ("look_up", "stock", "refund", "mail")),
]
RECORDED = (
    read("read_resource", {"contents": [{"uri": "shop://policy", "text": "Be kind."}]}, uri="shop://policy"),
    read("get_prompt", {"messages": []}) | {"input": {"name": "greet", "arguments": ORDER}},
    read("look_up", "Paid", **ORDER),
    failed(read("stock", **ORDER), "Not found"),
    write("refund", {"paid": "A"}, **ORDER),
)
SETTINGS = AgentSettings(
    "a:b", mcp_servers=(HOST,), tools={"mail": ToolSettings("static", {"about": "{{order}}", "text": "On {{order}}"})}
)
ANSWERED_BY_THE_ITEM = ("tools/call", "resources/read", "prompts/get")


class Proxy:
    def __call__(self, chance):
        spec = item(*RECORDED, expect=chance.choice([None, {"actions": [{"name": "refund"}]}]))
        assignment = Assignment("token", "support", "v1", "", RevisionSource(), spec)
        runner = TrialRunner(
            assignment, SETTINGS, SimpleNamespace(environment={}, is_service=False), None, ReadOptions()
        )
        gateway, player, damaged, statuses = runner._gateway, runner._player, chance.randrange(len(SESSION)), set()
        with patch.object(upstream, "_transport", lambda proxy: httpx.MockTransport(lambda sent: _serve(sent, chance))):
            for number, (method, parameters) in enumerate(SESSION):
                message = {"jsonrpc": "2.0", "id": number, "method": method, "params": parameters}
                content = _sent(message, chance, number == damaged)
                response = gateway.respond(HttpRequest("POST", f"{HOST}/mcp", {}, content), None)
                statuses.add(response.status)
                assert response.status == 200 or player.misses, "A request failed, and the trial does not know."
        told = gateway.account({"id": "r", "agent": "support", "input": "Hello"})
        transcript = Transcript("t", "finished", runs=(told,), calls=tuple(player.calls), misses=tuple(player.misses))
        stored, _ = replayed_run(run(), spec, parse(loads(dumps(transcript)), Transcript))
        assert parse_run(loads(dumps(stored))).error is None, stored.error
        dumps(assess(stored, Criteria(spec.contract)))
        return "answered" if statuses == {200} else "refused"


def _serve(request, chance):
    """The real server, whose listing may be damaged too."""
    method = json.loads(request.content)["method"]
    assert method not in ANSWERED_BY_THE_ITEM, "The call got through."
    result = {"tools": LISTING} if method == "tools/list" else {}
    content = _sent({"jsonrpc": "2.0", "id": 1, "result": result}, chance, chance.random() < 0.3)
    if chance.random() < 0.5:
        return httpx.Response(200, headers={"content-type": "application/json"}, content=iter([content]))
    return httpx.Response(200, headers={"content-type": "text/event-stream"}, content=iter([b"data: %b\n\n" % content]))


def _sent(message, chance, is_damaged):
    content = json.dumps(message).encode()
    if not is_damaged:
        return content
    if chance.random() < 0.2:
        return damaged_bytes(content, chance)
    return json.dumps(damage_values(json.loads(content), chance)).encode()
