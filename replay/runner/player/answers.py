"""Answering one trial's tool calls from its item. This runs in the worker, never in the agent's process."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from msgspec import UNSET
from msgspec.structs import replace

from contracts.activity import brief, may_have_acted
from contracts.arguments import Signature, essential, is_free_text, with_defaults
from contracts.contract import Action
from contracts.matchers import departures, matches, options
from contracts.run import Effect
from kernel.documents import Json, plain
from replay.items.recordings import fingerprint_of
from replay.items.spec import Recording, Script, Write
from replay.items.templates import fill, restated
from replay.runner.player.history import History, Question
from replay.runner.player.searches import rewording, with_recorded_limit
from replay.runner.transcript import Answerer, Miss, NearRecording, ServedCall
from resolveai_sdk.faults import ERRORS
from resolveai_sdk.replay.protocol import Called

_NEAREST_SHOWN = 3


class Player:
    def __init__(self, script: Script, guessed: Collection[str] = ()) -> None:
        self.calls: list[ServedCall] = []
        self.misses: list[Miss] = []
        self._script = script
        self._history = History(script)
        self._served: set[int] = set()
        self._asked: Counter[str] = Counter()
        self._unused: dict[str, list[Action]] = defaultdict(list)
        for action in sorted(script.stated, key=lambda action: -len(action.arguments)):
            for name in {option.name for option in options(action)}:
                self._unused[name].append(action)
        self._guessed = set(guessed)
        self._harmless = {write.tool for write in script.writes if script.effects.get(write.tool, "write") != "write"}
        self._history.skip(self._harmless)

    def learn(self, declared: Mapping[str, Effect | None]) -> None:
        """Where the item knows no effect it assumed a write. If the agent's code says otherwise, history skips it."""
        if settled := {tool: effect for tool, effect in declared.items() if effect and tool in self._guessed}:
            self._guessed -= settled.keys()
            self._script = replace(self._script, effects=self._script.effects | settled)
        unknown = declared.keys() - self._script.effects.keys()
        if found := {tool for tool in (*unknown, *settled) if declared[tool] in ("read", "pure")}:
            self._harmless |= found
            self._history.skip(found)

    def is_guessed(self, tool: str) -> bool:
        return tool in self._guessed

    def effect(self, asked: Called) -> Effect:
        """A revision can make a tool a write, but cannot talk one down to a read."""
        known = self._script.effects.get(asked.tool)
        return "write" if asked.effect == "write" else known or asked.effect or "write"

    def override(self, asked: Called) -> ServedCall | None:
        """An injected fault or a static result, which come before any other policy."""
        served = partial(ServedCall, asked.tool, asked.arguments, self.effect(asked))
        self._asked[asked.tool] += 1
        for fault in self._script.faults:
            if fault.tool == asked.tool and (fault.times is None or self._asked[asked.tool] <= fault.times):
                return self._log(asked, served("fault", error=ERRORS[fault.kind]))
        if asked.tool in self._script.static:
            return self.note(asked, served("static", fill(self._script.static[asked.tool], asked.arguments)))
        return None

    def answer(self, asked: Called) -> ServedCall:
        """Answer by the default policy: the recording for this history, else a stated result, else a miss."""
        if asked.tool not in self._harmless:
            self.learn({asked.tool: asked.effect})
        effect = self.effect(asked)
        if effect == "pure" and asked.effect in ("pure", None) and asked.tool not in self._guessed:
            return self.note(asked, ServedCall(asked.tool, asked.arguments, effect, "pure"))
        if served := self._recorded(asked, effect) or self._stated(asked, effect):
            return self.note(asked, served)
        near = _nearest(
            asked.arguments, self._recordings_of(asked), self._history.nodes, self._signature(asked).volatile
        )
        undeclared = {write.tool for write in self._script.writes} - self._script.effects.keys() - self._harmless
        reason = _explain(asked.tool, asked.arguments, near, undeclared)
        earlier = writes_among(self.calls)
        wrong = self._departure(asked) if effect == "write" else None
        miss = Miss("recording", wrong or reason, asked.tool, asked.arguments, earlier, near, effect == "write")
        self.misses.append(replace(miss, is_wrong=wrong is not None))
        return self._log(asked, ServedCall(asked.tool, asked.arguments, effect, "miss"))

    def answer_reworded(self, missed: ServedCall, ruled_out: Callable[[ServedCall, Recording], bool]) -> ServedCall:
        """Give a search that missed the answer of the nearest recording that asks the same, if just one is nearest."""
        script, signature = self._script, Signature(missed.defaults, missed.volatile)
        said = [script.input, *script.history, plain(script.customer)]

        def distance(each: Recording) -> int | None:
            old, new = (essential(with_defaults(call.arguments, signature), missed.volatile) for call in (each, missed))
            new = with_recorded_limit(old, new, each.output)
            same = fingerprint_of(old) == fingerprint_of(new)
            return 0 if same else rewording(missed.tool, old, new, [said, each.output])

        here = (each for each in script.recordings if each.tool == missed.tool and each.after in self._history.nodes)
        found = [(words, each) for each in here if each.error is None and (words := distance(each)) is not None]
        fewest = min((words for words, _ in found), default=0)
        nearest = [each for words, each in found if words == fewest]
        if not nearest or any(each.output != nearest[0].output or ruled_out(missed, each) for each in nearest):
            return missed
        asked = missed.tool, missed.arguments
        self.misses.remove(next(miss for miss in reversed(self.misses) if (miss.tool, miss.arguments) == asked))
        by: Answerer = "reworded" if fewest else nearest[0].origin
        served = replace(missed, by=by, output=nearest[0].output, types=nearest[0].types, reworded=fewest)
        self.calls[self.calls.index(missed)] = served
        return served

    def note(self, asked: Called, served: ServedCall) -> ServedCall:
        """Take in a call that was answered, by whatever policy: its stated effects, and its place in history."""
        question = self._question(asked)
        if served.error is None and (action := self._action(asked)):
            served = replace(served, sets=fill(action.sets, asked.arguments) | served.sets)
            if served.effect == "write":
                # One expected write vouches for one call. A duplicate has to miss.
                for name in {option.name for option in options(action)}:
                    self._unused[name].remove(action)
        if _changes_world(served):
            self._history.write(question)
        return self._log(asked, served)

    def _log(self, asked: Called, served: ServedCall) -> ServedCall:
        """With its signature, so that the checks take it for the same call as the player did."""
        defaults, volatile = self._signature(asked)
        self.calls.append(replace(served, defaults=dict(defaults), volatile=tuple(volatile)))
        return self.calls[-1]

    def _recorded(self, asked: Called, effect: Effect) -> ServedCall | None:
        """Identical calls get their results in order. The last one repeats, unless it was a write that acted."""
        question, recordings = self._question(asked), self._script.recordings
        found = self._history.recordings(question)
        if not found:
            return None
        found = [index for index in found if recordings[index].origin == recordings[found[0]].origin]
        index = next((index for index in found if index not in self._served), found[-1])
        each = recordings[index]
        if index in self._served and effect == "write" and may_have_acted(each.error):
            return None
        # What differs is a default or wording. Where a write's result repeats the wording, it must be the new one.
        output = restated(each.output, each.arguments, asked.arguments) if question.is_write else each.output
        self._served.add(index)
        sets = each.sets if each.during is None or self._history.would_settle(question) else {}
        result = each.output if output is UNSET else output, each.error, each.types, sets, each.unsettles
        return ServedCall(asked.tool, asked.arguments, effect, each.origin, *result)

    def _stated(self, asked: Called, effect: Effect) -> ServedCall | None:
        if asked.tool in self._harmless and self._recordings_of(asked):
            return None  # Its result was drafted as a write's, from a recording of some other moment.
        action = self._action(asked)
        if action and action.result is not UNSET:
            return ServedCall(asked.tool, asked.arguments, effect, "stated", fill(action.result, asked.arguments))
        return self._borrowed(asked) if action and effect == "write" else None

    def _borrowed(self, asked: Called) -> ServedCall:
        """The result of the tool's nearest recording, if it can be made to agree with the arguments."""
        served = partial(ServedCall, asked.tool, asked.arguments, "write")
        examples = [each for each in self._recordings_of(asked) if each.error is None]
        for near in _nearest(asked.arguments, examples, self._history.nodes, self._signature(asked).volatile):
            if (output := restated(near.output, near.arguments, asked.arguments)) is not UNSET:
                return served(
                    "stated", output, types=next(each.types for each in examples if each.output is near.output)
                )
        return served("assumed", {"status": "ok"} | (asked.arguments if isinstance(asked.arguments, dict) else {}))

    def _action(self, asked: Called) -> Action | None:
        """The one that pins most."""
        signature = self._signature(asked)
        return next(
            (each for each in self._unused[asked.tool] if matches(each, asked.tool, asked.arguments, signature)), None
        )

    def _departure(self, asked: Called) -> str | None:
        """How a write departs from the nearest that the contract still expects of its tool."""
        due = (option for action in self._unused[asked.tool] for option in options(action) if option.name == asked.tool)
        found = (departures(option, asked.arguments, self._signature(asked)) for option in due)
        if not (wrong := min(found, key=len, default=None)):
            return None
        argument, expected, actual = wrong[0]
        return f"{asked.tool} was called with {argument} = {brief(actual)}, where the contract has {brief(expected)}."

    def _question(self, asked: Called) -> Question:
        signature = self._signature(asked)
        if (action := self._action(asked)) and action.exact:
            signature = signature._replace(volatile=(*signature.volatile, *action.volatile))
        is_write = "write" in (asked.effect, self._script.effects.get(asked.tool)) or bool(action and action.exact)
        return Question(asked.tool, asked.arguments, signature, is_write)

    def _signature(self, asked: Called) -> Signature:
        return Signature(asked.defaults, (*asked.volatile, *self._script.volatile.get(asked.tool, ())))

    def _recordings_of(self, asked: Called) -> list[Recording]:
        return [each for each in self._script.recordings if each.tool == asked.tool]


def writes_among(calls: Iterable[ServedCall]) -> tuple[Write, ...]:
    return tuple(Write(call.tool, call.arguments) for call in calls if _changes_world(call))


def _changes_world(call: ServedCall) -> bool:
    return call.effect == "write" and call.by not in ("miss", "fault") and may_have_acted(call.error)


def _nearest(
    arguments: Json, recordings: Iterable[Recording], here: Collection[int | None], volatile: Collection[str]
) -> tuple[NearRecording, ...]:
    """The recordings that came nearest to a call. `here` holds the ends of the histories that equal the trial's."""
    compared = (
        NearRecording(
            each.arguments, each.output, _differs(arguments, each.arguments, volatile), each.after not in here
        )
        for each in recordings
    )
    return tuple(heapq.nsmallest(_NEAREST_SHOWN, compared, key=lambda each: (len(each.differs), each.other_writes)))


def _explain(tool: str, arguments: Json, near: tuple[NearRecording, ...], undeclared: Collection[str]) -> str:
    """Why a call missed. `undeclared` are the tools that count as writes only because no effect is stated."""
    if not near:
        return f"No call of {tool} was recorded."
    if near[0].differs:
        reason = f"No recording of {tool} has these arguments. The nearest differs in {', '.join(near[0].differs)}."
        if isinstance(arguments, dict) and all(is_free_text(name, arguments.get(name)) for name in near[0].differs):
            reason += f" If the wording does not change the result, list it under `tools.{tool}.volatile`."
        return reason
    reason = f"This call of {tool} was recorded, but not after the writes that this trial made."
    if undeclared:
        reason += f" With no declared effect, these count as writes: {', '.join(sorted(undeclared))}."
        reason += " Name any that only read in the agent's `resolveai.declare(read=[...])`."
    return reason


def _differs(asked: Json, recorded: Json, volatile: Collection[str]) -> tuple[str, ...]:
    one, other = (value if isinstance(value, dict) else {"input": value} for value in (asked, recorded))

    def part(arguments: dict[str, Json], name: str) -> bytes:
        return fingerprint_of({name: arguments[name]} if name in arguments else {}, volatile)

    return tuple(name for name in sorted(one.keys() | other.keys()) if part(one, name) != part(other, name))
