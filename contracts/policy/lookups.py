"""What a conversation had done and learned before one of its calls, as rules ask for it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from contracts.activity import Activity, Call, brief, may_have_acted, text_of
from contracts.policy.language import as_cel
from contracts.run import ASSISTANT_MESSAGE, USER_MESSAGE, Step
from contracts.turns import told
from kernel.documents import Json

BUDGET = 200_000
"""How many calls and records one rule may look through in one run."""

_ROLES = {USER_MESSAGE: "customer", ASSISTANT_MESSAGE: "agent"}


class NotKnown(LookupError):
    """CEL makes an error value of it, which `&&` and `||` pass over where the other side decides."""


class Lookups:
    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._calls = list(filter(_counts, activity.calls))
        self._by_name: dict[str, list[Call]] = defaultdict(list)
        for call in self._calls:
            self._by_name[call.name].append(call)
        self._records: dict[int, list[dict[str, Json]]] = {}
        self._shown: dict[int, dict[str, Json]] = {}
        self.before, self.budget = 0, BUDGET
        """The position of the call that is being judged, and what the rule has left to spend."""
        self.read_another_run = False
        """Whether this ruling looked into an earlier run. That can be erased or held out alone, so is never quoted."""

    def called(self, tool: str, arguments: Mapping[str, Json] = {}) -> bool:
        found = next(self._matching(tool, arguments), None) is not None
        if not found:
            self._require_all_calls(tool)
        return found

    def count(self, tool: str, arguments: Mapping[str, Json] = {}) -> int:
        self._require_all_calls(tool)
        return sum(1 for _ in self._matching(tool, arguments))

    def last(self, tool: str, arguments: Mapping[str, Json] = {}) -> Json:
        call = next(self._matching(tool, arguments), None)
        if call is None or call.step.unanswered:
            raise NotKnown(f"The run has no result of {tool}{f' for {brief(arguments)}' if arguments else ''}")
        return self.shown(call)["result"]

    def seen(self, fields: Mapping[str, Json]) -> Json:
        """The newest record with these fields, at any depth of any result: a write's result is newer than a read's."""
        for call in self._newest_first(self._calls):
            records = self._records_of(call)
            self.spend(1 + len(records))
            for record in records:
                if fields.items() <= record.items():
                    return as_cel(record)
        raise NotKnown(f"No result holds a record with {brief(fields)}")

    def earlier(self) -> list[dict[str, Json]]:
        calls = [call for call in self._newest_first(self._calls) if call.step.error is None][::-1]
        self.spend(10 * len(calls))
        return [self.shown(call) for call in calls]

    def shown(self, call: Call) -> dict[str, Json]:
        """What the run does not know of a call is left out, so that a rule that reads it is undecided."""
        if call.position not in self._shown:
            step = call.step
            known = {"name": step.name, "args": step.input, "result": step.output}
            unknown = {"args": step.input is None, "result": step.unanswered}
            self._shown[call.position] = {key: as_cel(each) for key, each in known.items() if not unknown.get(key)}
        return self._shown[call.position]

    def messages(self) -> list[dict[str, Json]]:
        self.spend(len(self._messages))
        self.read_another_run = bool(self._activity.earlier.runs)
        return [each for each in self._messages if each["step"] < self.before]

    def is_incomplete(self, name: str = "") -> bool:
        """Whether more may have come before than is known. `calls` also lacks any write that got no answer."""
        in_doubt = name == "calls" and any(call.step.error is not None for call in self._newest_first(self._calls))
        return in_doubt or self._activity.earlier.partial or self._activity.may_lack_calls

    def spend(self, cost: int) -> None:
        self.budget -= cost
        if self.budget < 0:
            raise NotKnown("The run is too long for this rule")

    def _require_all_calls(self, tool: str) -> None:
        if self.is_incomplete():
            raise NotKnown(f"An earlier turn or a missing part of the run may have called {tool}")

    def _matching(self, tool: str, arguments: Mapping[str, Json]) -> Iterator[Call]:
        for call in self._newest_first(self._by_name[tool]):
            self.spend(1)
            if call.name != tool:
                continue
            if arguments and call.step.input is None:
                raise NotKnown(f"The arguments of {tool} were not captured")
            if not arguments or (isinstance(call.step.input, dict) and arguments.items() <= call.step.input.items()):
                if call.step.error is not None:
                    raise NotKnown(f"An earlier call of {tool} got no answer, and may have taken effect")
                yield call

    def _newest_first(self, own: list[Call]) -> Iterator[Call]:
        """Earlier turns may take a query, so they are read only once the run's own calls have not answered."""
        for index in reversed(range(bisect_left(own, self.before, key=lambda call: call.position))):
            yield own[index]
        self.read_another_run = bool(self._activity.earlier.runs)
        for position, step in reversed(self._earlier_steps):
            if step.layer == "tool" and _counts(call := Call(position, step, self._activity.effect(step) == "write")):
                yield call

    @cached_property
    def _earlier_steps(self) -> list[tuple[int, Step]]:
        """At positions below zero. The input stands for the customer's message, in a run that has none."""
        activity = self._activity
        steps = (*activity.earlier.steps, *(() if activity.heard else told(activity.run)[:1]))
        return list(enumerate(steps, -len(steps)))

    @cached_property
    def _messages(self) -> list[dict[str, Json]]:
        steps = (*self._earlier_steps, *enumerate(self._activity.steps))
        said = ((at, step) for at, step in steps if step.layer != "tool" and step.name in _ROLES)
        return [{"step": at, "role": _ROLES[step.name], "text": as_cel(text_of(step.output))} for at, step in said]

    def _records_of(self, call: Call) -> list[dict[str, Json]]:
        if call.position not in self._records:
            self._records[call.position] = records_in(call.step.output)
        return self._records[call.position]


def _counts(call: Call) -> bool:
    """A call that ended in an error did nothing, unless it is a write that got no answer."""
    return call.step.error is None or (call.writes and may_have_acted(call.step.error))


def records_in(value: Json) -> list[dict[str, Json]]:
    """Every object in a value, the outermost first."""
    nodes = [value] if isinstance(value, (dict, list)) else []
    for node in nodes:
        members = node.values() if isinstance(node, dict) else node
        nodes += [each for each in members if isinstance(each, (dict, list))]
    return [node for node in nodes if isinstance(node, dict)]
