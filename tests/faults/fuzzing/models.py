"""Damaged model traffic in every dialect, streamed and not: through a trial's gateway, and into a recorded run."""

import json
import re
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from unittest.mock import patch

import httpx

import resolveai_sdk as resolveai
from contracts.run import parse_run
from kernel.documents import dumps, loads
from replay.runner.gateway import upstream
from replay.runner.gateway.hooks import HOOK_URL
from replay.runner.gateway.server import HttpRequest
from resolveai_sdk.providers.attempts import Outgoing
from resolveai_sdk.providers.dialects import dialect_of
from resolveai_sdk.providers.replies import Reply
from resolveai_sdk.providers.requests import MALFORMED
from resolveai_sdk.providers.routes import HEADER
from resolveai_sdk.providers.streams import AWS_EVENTS
from tests.faults.fuzzing.damage import damage_values, damaged_bytes
from tests.replay.gateways import Trial
from tests.replay.items import read, write
from tests.sdk.scripted_model import SPEAKERS, ollama
from tests.sdk.tool_loops import ENDPOINTS, first_request, told

HOST = "http://127.0.0.1:9"
"""Only a name: the transport is replaced, and nothing is sent."""
ORDER = {"order": "A"}
TURNS = [[("look_up", ORDER)], [("note", {"text": "Hi"}), ("refund", ORDER)], "Done"]
TOOLS = ("look_up", "note", "refund")


class Conversation:
    """Three answers of a model, and the requests between them. One of those messages is damaged."""

    def __init__(self, chance):
        self.chance, self.api, self.stream = chance, chance.choice(list(ENDPOINTS)), chance.random() < 0.6
        self.path = ENDPOINTS[self.api][self.stream]
        self.dialect = dialect_of("POST", self.path.partition("?")[0])
        self.body = first_request(self.api, "Hello", TOOLS) | {"stream": self.stream}
        self.turns, self.until_damage = iter(TURNS), chance.randrange(5)

    def request(self):
        return self._sent(self.body, lambda body: json.dumps(body).encode())

    def answer(self):
        turn = next(self.turns, "Done")
        text, calls = (turn, []) if isinstance(turn, str) else (None, [(f"id-{name}", name, it) for name, it in turn])
        speak = next(speak for ending, speak in SPEAKERS.items() if re.search(ending, self.path))
        whole, events = speak(text, calls)
        if not self.stream:
            return self._sent(whole, lambda body: json.dumps(body).encode())
        if self.path.endswith("-stream"):
            return self._sent(events, _as_aws_events)
        line = "{}\n" if speak is ollama else "data: {}\n\n"
        return self._sent(events, lambda each: "".join(line.format(json.dumps(event)) for event in each).encode())

    def goes_on(self, content):
        """As an agent would: it runs the tools, and asks again."""
        reply = Reply(self.dialect, 200, content)
        with suppress(*MALFORMED):
            self.body[self.dialect.history_key] += [*reply.messages, *told(self.api, [(u, "Ok") for u in reply.uses])]
        return bool(reply.uses)

    def _sent(self, value, encode):
        self.until_damage -= 1
        if self.until_damage != -1:
            return encode(value)
        if self.chance.random() < 0.25:
            return damaged_bytes(encode(value), self.chance)
        return encode(damage_values(json.loads(json.dumps(value)), self.chance))


class Gateway:
    def __call__(self, chance):
        talk, hooked = Conversation(chance), chance.choice([(), ("note",), TOOLS])
        header = {HEADER.lower(): json.dumps({"tools": {name: {"reach": "hooked"} for name in hooked}, "hooked": True})}
        client = SimpleNamespace(hung_up=lambda: False, begin=lambda start: None)
        with ExitStack() as stack:
            transport = httpx.MockTransport(lambda _: _in_pieces(talk))
            stack.enter_context(patch.object(upstream, "_transport", lambda proxy: transport))
            recorded = read("look_up", "Paid", **ORDER), read("note", "Ok", text="Hi"), write("refund", "Ok", **ORDER)
            gateway = Trial(SimpleNamespace(url=HOST), stack, recorded).gateway
            for _ in TURNS:
                response = gateway.respond(HttpRequest("POST", HOST + talk.path, header, talk.request()), client)
                assert hooked == TOOLS or "refund" not in _calls_in(talk.dialect, response), "The write got through."
                if response.status != 200 or not talk.goes_on(response.content):
                    break
            call = damage_values({"tool": "look_up", "arguments": dict(ORDER), "effect": "read"}, chance)
            gateway.respond(HttpRequest("POST", HOOK_URL, {}, json.dumps(call).encode()), client)
            parse_run(loads(dumps(gateway.account({"id": "r", "agent": "support", "input": "Hello"}))))
        return "answered" if response.status == 200 else "refused"


class Recording:
    def __call__(self, chance):
        talk = Conversation(chance)

        @resolveai.agent("support")
        def handle(message):
            for _ in TURNS:
                attempt, content = Outgoing("POST", HOST + talk.path, {}, talk.request()).attempt, talk.answer()
                if attempt:
                    attempt.responded(200)
                    attempt.received(content)
                    attempt.report()
                if not talk.goes_on(content):
                    break

        with resolveai.capture() as runs:
            handle("Hello")
        [run] = runs
        parse_run(loads(dumps(run)))
        return "recorded"


def _in_pieces(talk):
    content, size = talk.answer(), talk.chance.choice((7, 100, 10_000))
    pieces = (content[start : start + size] for start in range(0, len(content), size))
    kind = "text/event-stream" if talk.stream else "application/json"
    return httpx.Response(200, headers={"content-type": kind}, content=pieces)


def _as_aws_events(events):
    """Without those that are too damaged to be written."""
    written = b""
    for event in events:
        with suppress(*MALFORMED):
            written += AWS_EVENTS.write([event])
    return written


def _calls_in(dialect, response):
    """As a client sees them that skips what it cannot read of a stream."""
    readable = []
    for part in re.split(rb"(?<=\n\n)|(?<=}\n)(?={)", response.content):
        if Reply(dialect, 200, b"".join([*readable, part])).readable and _is_json(part.removeprefix(b"data:")):
            readable.append(part)
    bodies = (response.content, b"".join(readable))
    return [use.name for body in bodies for use in Reply(dialect, 200, body).uses]


def _is_json(text):
    with suppress(*MALFORMED):
        return bool(json.loads(text))
    return False
