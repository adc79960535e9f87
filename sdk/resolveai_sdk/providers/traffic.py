"""The tool calls that a live run's model traffic shows, for the tools that no hook saw."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from resolveai_sdk import hooks
from resolveai_sdk.providers.dialects.base import ToolResult, ToolUse, as_text, value_of
from resolveai_sdk.providers.requests import Request
from resolveai_sdk.run import Document, Run
from resolveai_sdk.tools import declared_call
from resolveai_sdk.values import Json, plain


@dataclass
class _SeenCall:
    use: ToolUse
    steers: bool
    demanded: bool
    system: str
    result: ToolResult | None = None


class Traffic:
    """A model's answer shows a call, and a later request shows its result. They become steps when the run ends."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._asked: dict[int, list[_SeenCall]] = {}
        """By the `id` of the provider step."""
        self._waiting: list[_SeenCall] = []
        self._reports: list[Callable[[], None]] = []

    def answered(self, step: Document, request: Request, uses: list[ToolUse]) -> None:
        """A stream is reported again as more of it is read."""
        stale = set(map(id, self._asked.get(id(step), ())))
        asked = self._asked[id(step)] = [
            _SeenCall(use, request.steers(use), request.demands(use), request.system) for use in uses
        ]
        self._waiting = [each for each in self._waiting if id(each) not in stale] + asked

    def requested(self, request: Request, kept: int, report: Callable[[], None]) -> None:
        """The first `kept` messages were in the request before it.

        `report` takes in what has been read of its answer, since not every client says when that is done.
        """
        self._catch_up()
        self._reports.append(report)
        dialect = request.dialect
        added = request.history[kept:] if self._waiting else []
        latest = list(itertools.takewhile(lambda each: not dialect.is_models(each), reversed(added)))
        for result in (result for message in reversed(latest) for result in dialect.results(message)):
            by_id = (each for each in self._waiting if each.use.id and each.use.id == result.id)
            by_name = (each for each in self._waiting if each.use.name == result.name)
            if asked := next(itertools.chain(by_id, by_name), None):
                asked.result = result
                # Other instructions and other tools: another agent has taken over.
                if request.system != asked.system and request.tools and asked.use.name not in request.tools:
                    asked.steers = True
                self._waiting = [each for each in self._waiting if each is not asked]

    def complete(self, steps: list[Document]) -> list[Document]:
        """The steps, with each call that no hook recorded after the answer that asked for it."""
        self._catch_up()
        starts = [index for index, step in enumerate(steps) if self._asked.get(id(step))]
        completed = steps[: starts[0] if starts else None]
        for start, end in itertools.pairwise([*starts, len(steps)]):
            completed += [steps[start], *self._among(self._asked[id(steps[start])], steps[start + 1 : end])]
        return completed

    def _among(self, asked: list[_SeenCall], steps: list[Document]) -> list[Document]:
        """Calls that the model put before any hooked one come first, and the rest last, as the gateway serves them."""
        names = {each.use.name for each in asked}
        calls = {place: step for place, step in enumerate(steps) if step["layer"] == "tool"}
        others = [step for step in calls.values() if step["name"] not in names]
        seen = {step["name"] for step in calls.values()}
        first: list[Document] = []
        last: list[Document] = []
        unseen = first
        for each in asked:
            if each.use.name in seen or hooks.reach(each.use.name) == "hooked":
                unseen = last
            else:
                unseen.append(self._step(each, others))
        end = max((place + 1 for place, step in calls.items() if step["name"] in names), default=0)
        return [*first, *steps[:end], *last, *steps[end:]]

    def _catch_up(self) -> None:
        for report in tuple(self._reports):
            report()

    def _step(self, asked: _SeenCall, others: list[Document]) -> Document:
        use, result = asked.use, asked.result
        wraps = hooks.reach(use.name) == "wrapper" or any(_passes_on(asked, step) for step in others)
        answers = not result and (asked.demanded or self._is_reply(use.arguments))
        call = declared_call(use.name, use.arguments, "pure" if asked.steers or wraps or answers else None)
        step: Document = {"layer": "tool", "name": use.name, "input": call.arguments}
        step["attributes"] = {"seen_in": "model_traffic"} | ({"volatile": list(call.volatile)} if call.volatile else {})
        if call.effect:
            step["effect"] = call.effect
        if result is None:
            return step | {"unanswered": not answers}
        return step | ({"error": as_text(result.output)} if result.failed else {"output": plain(result.output)})

    def _is_reply(self, arguments: dict[str, Json]) -> bool:
        reply = self._run.outcome.get("reply")
        return reply is not None and value_of(reply) in (arguments, *arguments.values())


def _passes_on(asked: _SeenCall, hooked: Document) -> bool:
    """Whether a hooked call that the model did not ask for by name is this call, under the name of its function."""
    given = list(hooked["input"].values()) if isinstance(hooked.get("input"), dict) else []
    same_input = all(value in given for value in asked.use.arguments.values())
    same_output = asked.result is not None and value_of(hooked.get("output")) == asked.result.output
    return same_input and (same_output or (bool(asked.use.arguments) and hooked.get("effect", "write") == "write"))
