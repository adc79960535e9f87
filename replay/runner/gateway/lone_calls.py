"""Running a read that has no hook. A second copy of the agent is told that its model asks for just that call.

Its own loop runs the tool inside the sandbox, and its next request shows the result. No model is asked, and the
trial itself hears nothing of it, so a tool that fails there costs the agent nothing.
"""

import json
from itertools import takewhile

from kernel.documents import Json
from replay.items.recordings import fingerprint_of
from replay.runner.gateway.calls import ModelCall
from replay.runner.gateway.server import Halt, HttpResponse
from resolveai_sdk.interception import Answer
from resolveai_sdk.providers.dialects.base import as_text
from resolveai_sdk.providers.replies import Reply
from resolveai_sdk.providers.requests import Request

_ARGUMENT_KEYS = ("arguments", "input", "args")


class LoneCall:
    def __init__(self, call: ModelCall, arguments: Json) -> None:
        """`arguments` replace the call's own."""
        self.result: Answer | None = None
        self._call, self._arguments, self._asked = call, arguments, False

    def respond(self, request: Request) -> HttpResponse | None:
        """None for a request that the model must answer: one that leads up to the tool, or the tool's own."""
        if not self._asked:
            self._asked = self._call.use.name in request.tools
            return self._answer() if self._asked else None
        self.result = self.result or self._result_in(request)
        if self.result or self._call.use.name in request.tools:
            raise Halt("This copy of the agent was started to run one tool, and its work is done.")
        return None

    def _answer(self) -> HttpResponse:
        """The model's own answer, cut down to the call. So it has whatever form the agent's client expects."""
        call, dialect = self._call, self._call.request.dialect
        reply = Reply(dialect, call.response.status, call.response.content)
        use = next(each for each in reply.uses if each == call.use)
        if self._arguments != use.arguments:
            parts = (each for each in (use.node, *use.node.values()) if isinstance(each, dict))
            named = next((each for each in parts if each.get("name") == use.name), use.node)
            for key in named.keys() & _ARGUMENT_KEYS:
                named[key] = json.dumps(self._arguments) if isinstance(named[key], str) else self._arguments
        content = reply.without([each for each in reply.uses if each is not use])
        asked = [fingerprint_of(each.arguments) for each in Reply(dialect, call.response.status, content).uses]
        if asked != [fingerprint_of(self._arguments)]:
            raise Halt(f"The model's call of {use.name} cannot be given other arguments.")
        return call.response._replace(content=content)

    def _result_in(self, request: Request) -> Answer | None:
        dialect, use = request.dialect, self._call.use
        latest = takewhile(lambda message: not dialect.is_models(message), reversed(request.history))
        for result in (result for message in latest for result in dialect.results(message)):
            if use.id in (None, result.id) or result.name == use.name:
                return Answer(error=as_text(result.output)) if result.failed else Answer(result.output)
        return None
