"""A run against its agent's policy: one check for each rule that applied."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from contracts.activity import Activity, Call, brief, may_have_acted
from contracts.checks import OWN_NAMES
from contracts.findings import Check, Status
from contracts.policy.language import VARIABLES, Failure, Scope, as_cel, compiled, lookup_functions
from contracts.policy.lookups import BUDGET, Lookups, NotKnown
from contracts.rules import Rule
from kernel.documents import Json, plain
from kernel.errors import Invalid
from kernel.hashes import digest

_NAME = re.compile(r"(?<![\w.'\"])([A-Za-z_]\w*)((?:\.[A-Za-z_]\w*\b(?!\())*)")
"""A variable with the fields that are selected from it."""
_UNBOUND = re.compile(r'No value with name "(\w+)"')
_LISTS = frozenset({"calls", "messages", "customer_said"})
_COST_OF_A_CALL = 100
_MAX_VALUES = 8
_MAX_LET_LENGTH = 2**20


class _Ruling(NamedTuple):
    status: Status
    detail: str = ""
    values: dict[str, str] | None = None


def require_valid(rules: Sequence[Rule]) -> None:
    for name, times in Counter(rule.name for rule in rules).items():
        if times > 1 or name in OWN_NAMES:
            raise Invalid("invalid_rule", f"The name `{name}` is taken. Give each rule a name of its own.")
    for rule in rules:
        if taken := rule.let.keys() & VARIABLES:
            raise Invalid("invalid_rule", f"Rule `{rule.name}`: `{min(taken)}` is built in. Choose another name.")
        for field, expression, names in _expressions(rule):
            if isinstance(program := compiled(expression, names), Failure):
                raise Invalid("invalid_rule", f"Rule `{rule.name}`, in `{field}`: {program.message}.")
            used = _variables(expression) & {"tool", "args", "result"}
            if used and not rule.tools:
                raise Invalid("invalid_rule", f"Rule `{rule.name}` reads `{min(used)}`, so it must name its `tools`.")


def policy_checks(activity: Activity, rules: Sequence[Rule]) -> Iterator[Check]:
    judge = _Judge(activity)
    for rule in rules:
        if check := judge.check(rule):
            yield check


class _Judge:
    def __init__(self, activity: Activity) -> None:
        self._activity, self._lookups = activity, Lookups(activity)
        self._tools = {call.name for call in activity.calls}

    def check(self, rule: Rule) -> Check | None:
        """The first call that broke it, or else the first that left it undecided. None if it did not apply."""
        found: dict[Status, tuple[Call | None, _Ruling]] = {}
        self._lookups.budget = BUDGET
        for call in self._subjects(rule):
            if ruling := self._rule_on(rule, call):
                found.setdefault(ruling.status, (call, ruling))
            if "fail" in found or self._lookups.budget < 0:
                break
        if rule.tools and self._activity.may_lack_calls:
            found.setdefault("unknown", (None, _Ruling("unknown", "Part of the run is missing")))
        worst = found.get("fail") or found.get("unknown") or found.get("pass")
        return _as_check(rule, *worst) if worst else None

    def _subjects(self, rule: Rule) -> Sequence[Call | None]:
        """A refused call did nothing, but one that timed out may have. A rule without tools is about the whole run."""
        if not rule.tools:
            return [None]
        calls = self._activity.calls if not self._tools.isdisjoint(rule.tools) else ()
        calls = [call for call in calls if call.name in rule.tools and may_have_acted(call.step.error)]
        return [call for call in calls if call.step.error is None or "result" not in _variables_of(rule)]

    def _rule_on(self, rule: Rule, call: Call | None) -> _Ruling | None:
        self._lookups.before = call.position if call else len(self._activity.steps)
        self._lookups.read_another_run = False
        try:
            self._lookups.spend(_COST_OF_A_CALL)
            values = self._values(call, _variables_of(rule))
        except NotKnown as error:
            return _Ruling("unknown", str(error))
        ruling = self._evaluate(rule, dict(values))
        lists = sorted(filter(self._lookups.is_incomplete, values.keys() & _LISTS))
        if not lists or (ruling and ruling.status == "unknown"):
            return ruling
        # The rule is kept only if it is kept also with one more entry, of which nothing is known.
        longer: dict[str, Json] = values | {name: [{}, *values[name]] for name in lists}
        if (ruling is None or ruling.status == "pass") and self._evaluate(rule, longer) == ruling:
            return ruling
        return _Ruling("unknown", f"It reads `{lists[0]}`, which lacks a turn, a part of the run or a write's answer")

    def _evaluate(self, rule: Rule, values: dict[str, Json]) -> _Ruling | None:
        missing = {name: f"The run does not give `{name}`" for name in VARIABLES if name not in values}
        names = tuple(rule.let)
        for index, (name, expression) in enumerate(rule.let.items()):
            value = Scope(names[:index], values, self._functions).evaluate(expression)
            if isinstance(value, Failure):
                missing[name] = _cause(value, missing)
            elif isinstance(value, (str, list, dict)) and len(str(value)) > _MAX_LET_LENGTH:
                missing[name] = f"`{name}` is too large"
            else:
                values[name] = as_cel(value)
        scope = Scope(names, values, self._functions)
        applies = scope.evaluate(rule.when) if rule.when else True
        if applies is False:
            return None
        holds = scope.evaluate(rule.require)
        if holds is True:
            return _Ruling("pass")
        if applies is not True or holds is not False:
            failure = next((each for each in (applies, holds) if isinstance(each, Failure)), None)
            if failure and self._lookups.read_another_run:
                return _Ruling("unknown", "It lacks a fact or has an error, whose text could quote an earlier turn")
            return _Ruling("unknown", _cause(failure, missing) if failure else "It gives neither true nor false")
        quotable = {*VARIABLES, *(() if self._lookups.read_another_run else rule.let)} - _LISTS
        return _Ruling("fail", values=_values_read(rule, scope, quotable))

    def _values(self, call: Call | None, used: set[str]) -> dict[str, Json]:
        """Only those that the rule reads, since handing one over takes time."""
        activity, shown = self._activity, self._lookups.shown(call) if call else {}
        values = {"tool" if name == "name" else name: value for name, value in shown.items()}
        if "calls" in used:
            values["calls"] = self._lookups.earlier()
        if "messages" in used:
            values["messages"] = self._lookups.messages()
        if "customer_said" in used:
            values["customer_said"] = [each["text"] for each in self._lookups.messages() if each["role"] == "customer"]
        of_the_run = {"input": activity.run.input, "reply": activity.reply, "now": activity.run.started_at}
        return values | {name: as_cel(each) for name, each in of_the_run.items() if name in used and each is not None}

    @cached_property
    def _functions(self) -> list[object]:
        return lookup_functions(partial(getattr, self._lookups))


def _expressions(rule: Rule) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Each with its field, and the rule's own variables that it can read."""
    names = tuple(rule.let)
    yield from ((name, expression, names[:index]) for index, (name, expression) in enumerate(rule.let.items()))
    yield from ((field, each, names) for field, each in (("when", rule.when), ("require", rule.require)) if each)


def _variables_of(rule: Rule) -> set[str]:
    return {name for _, expression, _ in _expressions(rule) for name in _variables(expression)}


@lru_cache(maxsize=4096)
def _variables(expression: str) -> frozenset[str]:
    return frozenset(name for name, _ in _NAME.findall(_without_texts(expression)))


def _without_texts(expression: str) -> str:
    return re.sub(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", "''", expression)


def _cause(failure: Failure, missing: dict[str, str]) -> str:
    unbound = _UNBOUND.search(failure.message)
    return missing.get(unbound[1], failure.message) if unbound else failure.message


def _values_read(rule: Rule, scope: Scope, quotable: set[str]) -> dict[str, str]:
    found = _NAME.findall(_without_texts(f"{rule.when or ''} {rule.require}"))
    paths = list(dict.fromkeys(name + fields for name, fields in found if name in quotable))[:_MAX_VALUES]
    values = {path: scope.evaluate(path) for path in paths}
    return {path: brief(plain(value), 120) for path, value in values.items() if not isinstance(value, Failure)}


def _as_check(rule: Rule, call: Call | None, ruling: _Ruling) -> Check:
    says, source = " ".join(rule.says.split()), f" Source: {rule.source}." if rule.source else ""
    check = partial(Check, rule.name, "rule", ruling.status, version=digest(rule)[:8])
    if ruling.status == "pass":
        return check(explanation=says)
    if ruling.status == "fail":
        values = ", ".join(f"{path} = {value}" for path, value in (ruling.values or {}).items())
        finding = f"{call.name if call else 'The run'} broke this{f', with {values}' if values else ''}."
    else:
        finding = f"This cannot be decided. {ruling.detail}."
    step, tool = (call.position, call.name) if call else (None, None)
    return check(explanation=f"{says} {finding}{source}", step=step, tool=tool)
