"""The gateway's own loop: it asks the model, serves the calls that no hook would catch, and asks again."""

import json
import re
from dataclasses import dataclass, field

from kernel.documents import Json
from replay.runner.channel import CutOff
from replay.runner.gateway import sigv4
from replay.runner.gateway.calls import Calls, ModelCall, RequestInfo
from replay.runner.gateway.conversations import ServedRounds, restored
from replay.runner.gateway.provider import Provider
from replay.runner.gateway.server import Client, HttpRequest, HttpResponse, Refusal
from resolveai_sdk.providers.dialects.base import ANY_TOOL, ToolResult, ToolUse
from resolveai_sdk.providers.replies import Reply
from resolveai_sdk.providers.requests import Request
from resolveai_sdk.providers.streams import framing_of

# In any dialect's events, as `json.dumps` spells them. The quotes in a model's own text are escaped, and cannot match.
_TEXT = re.compile(r'"(content|text|delta)": "[^"]')
_CALL = re.compile(r'"tool_calls": \[\{|"(function_call|functionCall|toolUse)": \{|"type": "(\w+_call|tool_use)"')

MAX_ROUNDS = 50
"""The agent's own limit on its loop cannot count the rounds that it never hears of."""

_Results = list[tuple[ToolUse, ToolResult]]


class Relay:
    """Passes a streamed answer on from its first text, and holds back all from its first tool call on."""

    def __init__(self, client: Client) -> None:
        self.begun = False
        self._client, self._read, self._holding = client, 0, False

    def __call__(self, so_far: HttpResponse) -> None:
        if self._holding or so_far.status != 200 or not (framing := framing_of(so_far.content, streaming=True)):
            return
        end = self._read + framing.whole(so_far.content[self._read :])
        events, self._read = json.dumps(framing.events(so_far.content[self._read : end])), end
        self._holding = _CALL.search(events) is not None
        if not self._holding and (self.begun or _TEXT.search(events)):
            self.begun = True
            self._client.begin(so_far._replace(content=so_far.content[:end]))


@dataclass(eq=False)
class Exchange:
    """One request of the agent's, which may take the model several rounds."""

    http: HttpRequest
    request: Request
    info: RequestInfo
    client: Client
    rounds: list[Json] = field(default_factory=list)
    failed: bool = False


class Exchanges:
    """One trial's requests to its models. Any number may be in progress."""

    def __init__(self, provider: Provider, calls: Calls) -> None:
        self.over = False
        self._provider, self._calls, self._lock = provider, calls, calls.lock
        self._served: list[ServedRounds] = []
        self._unfinished: list[Exchange] = []
        self._deferred: list[tuple[ModelCall, _Results]] = []

    def answer(self, exchange: Exchange) -> HttpResponse:
        request, dialect = exchange.request, exchange.request.dialect
        self._resume(exchange)
        self.serve_deferred()
        history = restored(dialect, request.history, tuple(self._served))
        for _ in range(MAX_ROUNDS):
            response, reply = self._ask(exchange, history + exchange.rounds)
            with self._lock:
                if reply.error or not reply.readable or self.over or exchange.client.hung_up():
                    exchange.failed = True
                    # No call of a broken answer may reach the agent, unless it has a hook.
                    kept = [use for use in reply.uses if not self._calls.is_hooked(use.name, exchange.info)]
                    return response._replace(content=reply.without(kept)) if kept else response
                results, passed_on = self._sort(exchange, response, reply.uses)
                if results and not passed_on:
                    exchange.rounds += [*reply.messages, *dialect.with_results(results, [])]
                    continue
                self._unfinished.remove(exchange)
                kept = [use for use in reply.uses if not any(use is each for each in passed_on)]
                if exchange.rounds or kept:
                    served = ServedRounds(
                        dialect, len(request.history), exchange.rounds, reply.messages, results, passed_on
                    )
                    self._served.append(served)
            return response._replace(content=reply.without(kept)) if kept else response
        raise CutOff(f"The model asked for tools {MAX_ROUNDS} times in a row, and gave no answer.")

    def serve_deferred(self) -> None:
        with self._lock:
            while self._deferred:
                call, results = self._deferred.pop(0)
                if result := self._calls.serve(call):
                    results.append((call.use, result))

    def _resume(self, exchange: Exchange) -> None:
        """A client's retry goes on from the round that failed, or the calls before it would be served twice."""
        with self._lock:
            for earlier in self._unfinished:
                if earlier.http.content == exchange.http.content and (earlier.failed or earlier.client.hung_up()):
                    exchange.rounds = list(earlier.rounds)
                    self._unfinished.remove(earlier)
                    break
            self._unfinished.append(exchange)

    def _ask(self, exchange: Exchange, messages: list[Json]) -> tuple[HttpResponse, Reply]:
        http, request, info = exchange.http, exchange.request, exchange.info
        if messages != request.history:
            http = http._replace(content=json.dumps(self._body(exchange, messages)).encode())
            if sigv4.lacks_key(http.headers, self._provider.environment):
                raise Refusal("To serve a tool the gateway must sign for AWS. Give the agent its key in `env`.")
        # Text may lead up to a call that is served here, and it is then no part of the agent's answer.
        relay = Relay(exchange.client) if all(self._calls.is_hooked(tool, info) for tool in request.tools) else None
        response, reply, step = self._provider.ask(http, request, relay)
        with self._lock:
            self._calls.seen[info.number].append(step)
            self._calls.prompts.setdefault(step["prompt"], request.system)
        if response.status < 300 and not (reply.readable or reply.error):
            raise Refusal(f"What {http.where} answered is no model's answer in {request.dialect.name}.")
        for use in reply.uses if relay and relay.begun else ():
            if not self._calls.is_hooked(use.name, info):
                raise Refusal(f"After its first words the model called {use.name}, a tool that it was not offered.")
        return response, reply

    def _body(self, exchange: Exchange, messages: list[Json]) -> Json:
        """A model that must call a tool, and has only those that are served here, would never answer."""
        request = exchange.request
        body = request.body | {request.dialect.history_key: messages}
        demanded = request.tools.keys() if request.forced == ANY_TOOL else {request.forced}
        endless = exchange.rounds and request.forced and demanded <= self._calls.recorded
        return request.dialect.unforced(body) if endless else body

    def _sort(self, exchange: Exchange, response: HttpResponse, uses: list[ToolUse]) -> tuple[_Results, list[ToolUse]]:
        """The calls that are served, and those that go on. One that comes after the latter waits for them."""
        results: _Results = []
        passed_on: list[ToolUse] = []
        for use in uses:
            call = ModelCall(use, exchange.request, exchange.info, response, exchange.client)
            if self._calls.is_hooked(use.name, exchange.info):
                passed_on.append(use)
            elif passed_on and not self._calls.may_go_on(call):
                self._deferred.append((call, results))
            elif result := self._calls.serve(call):
                results.append((use, result))
            else:
                passed_on.append(use)
        return results, passed_on
