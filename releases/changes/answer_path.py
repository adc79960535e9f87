"""The code that carries a model's answer from the request to the tools.

Where the gateway serves the tools, that code only ever sees a final answer. What goes into the request is no part of
it, since every trial tests that, and neither is what makes a reply of the final answer.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from releases.changes.registrations import dispatch_in, last_name, own_nodes, text_of
from releases.changes.scopes import Function
from releases.changes.units import reached

_ADDS = ("append", "extend", "insert", "update", "setdefault", "pop", "remove", "clear")


class _Step(NamedTuple):
    """A statement that gives some variables a value, or changes it."""

    node: ast.AST
    sets: set[str]
    reads: set[str]
    asks: bool


class AnswerPath:
    def __init__(self, functions: Iterable[Function]) -> None:
        self._own = {function: list(own_nodes(function.body)) for function in functions}
        callers, callees = defaultdict(set), defaultdict(set)
        for function, own in self._own.items():
            for name in (last_name(node) for node in own if isinstance(node, ast.Call)):
                callers[name].add(function.name)
                callees[function.name].add(name)
        asking = (each.name for each, own in self._own.items() if any(map(_offers_tools, own)))
        self.askers = reached(asking, callers.__getitem__)
        self._dispatchers = reached((each.name for each in self._own if dispatch_in(each.body)), callers.__getitem__)
        self._asked_for_calls = reached(self.askers & self._dispatchers, callees.__getitem__) - self._dispatchers

    def is_request(self, node: ast.AST) -> bool:
        """A call that asks the model, or of a function that does."""
        if not isinstance(node, ast.Call):
            return False
        spread = last_name(node) == "create" and any(each.arg is None for each in node.keywords)
        offers = any(_offers_tools(each) for given in (*node.args, *node.keywords) for each in ast.walk(given))
        return spread or offers or last_name(node) in self.askers

    def tool_calls_in(self, function: Function) -> list[ast.AST]:
        """Where it hands the model's calls to the tools, itself or through another function."""
        calls = (node for node in self._own[function] if isinstance(node, ast.Call))
        handing = (call for call in calls if last_name(call) in self._dispatchers and not self.is_request(call))
        return [*dispatch_in(function.body), *handing]

    def within(self, function: Function) -> list[ast.AST]:
        """What leads to its tool calls or, in a function that only asks for a caller, to its result."""
        if function.name not in self.askers:
            return []
        own, ends = self._own[function], self.tool_calls_in(function)
        if not (ends or function.name in self._asked_for_calls):
            return []
        steps, answers = self._answers(function)
        returns = [] if ends else [node for node in own if isinstance(node, ast.Return)]
        needed = _closure(self._names([*ends, *returns]) & answers, steps, forward=False) & answers
        found = {step.node for step in steps if (step.asks or step.reads & needed) and step.sets & needed}
        found |= {node.test for node in own if isinstance(node, ast.If) and self._names([node.test]) & needed}
        loops = (node for node in own if isinstance(node, ast.While | ast.For) and set(ends) & set(ast.walk(node)))
        found |= {node.test if isinstance(node, ast.While) else node.iter for node in loops}
        return [node for node in own if node in found or node in returns]

    def context(self, function: Function) -> set[str]:
        """The variables that a loop hands its tools besides the model's answer, such as who is signed in."""
        ends = own_nodes(self.tool_calls_in(function) if function.name in self.askers else [])
        calls = (each for each in ends if isinstance(each, ast.Call) and last_name(each) != "range")
        handing = (call for call in calls if not self.is_request(call))
        given = (self._names([each]) for call in handing for each in (*call.args, *call.keywords))
        return {name for names in given if names.isdisjoint(self._answers(function)[1]) for name in names}

    def _answers(self, function: Function) -> tuple[list[_Step], set[str]]:
        steps = [step for node in self._own[function] for step in self._steps(node)]
        return steps, _closure({name for step in steps if step.asks for name in step.sets}, steps, forward=True)

    def _steps(self, node: ast.AST) -> Iterator[_Step]:
        targets: Sequence[ast.AST]
        match node:
            case ast.Assign(targets, value):
                pass
            case ast.AugAssign(target, _, value) | ast.NamedExpr(target, value):
                targets = [target]
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.withitem(value, ast.expr() as target):
                targets = [target]
            case ast.For(target, value) | ast.AsyncFor(target, value):
                targets, node = [target], value
            case ast.Expr(ast.Call(ast.Attribute(target, method)) as value) if method in _ADDS:
                targets = [target]
            case ast.Delete([value, *_] as targets):
                pass
            case _:
                return
        yield _Step(node, self._names(targets), self._names([value]), any(map(self.is_request, ast.walk(value))))

    def _names(self, nodes: Iterable[ast.AST]) -> set[str]:
        """Outside any request."""
        names, due = set(), list(nodes)
        while due:
            if isinstance(node := due.pop(), ast.Name):
                names.add(node.id)
            elif not self.is_request(node):
                due += ast.iter_child_nodes(node)
        return names


def _offers_tools(node: ast.AST) -> bool:
    if isinstance(node, ast.Dict):
        return any(key and text_of(key) in ("tools", "toolConfig") for key in node.keys)
    return isinstance(node, ast.keyword) and node.arg in ("tools", "toolConfig", "functions")


def _closure(names: set[str], steps: Sequence[_Step], *, forward: bool) -> set[str]:
    """With the variables that are made of these, or that these are made of."""
    pairs = [(step.reads, step.sets) if forward else (step.sets, step.reads) for step in steps]
    while more := {name for given, made in pairs if given & names for name in made} - names:
        names = names | more
    return names
