"""The code of an agent's loop that first matters once a tool has answered.

Where the gateway serves the tools it makes those further rounds itself, so the loop only ever runs its first.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence

from releases.changes.answer_path import AnswerPath
from releases.changes.registrations import last_name, own_nodes, text_of
from releases.changes.scopes import Function

_EXITS = (ast.Return, ast.Break, ast.Raise)


def later_rounds(functions: Sequence[Function], path: AnswerPath) -> dict[Function, list[ast.AST]]:
    """By function: what follows the tool calls in the loop, and what looks at the conversation or the round."""
    found: dict[Function, list[ast.AST]] = defaultdict(list)
    seen: set[tuple[Function, str]] = set()

    def follow(function: Function, body: Sequence[ast.AST], names: set[str]) -> None:
        nodes = list(own_nodes(body))
        found[function] += (node for node in nodes if _looks_at(node, names))
        unused = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for call in (node for node in nodes if isinstance(node, ast.Call) and node not in unused):
            for callee in (each for each in functions if each.name == last_name(call)):
                if new := {name for name in _parameters(callee, call, names) if (callee, name) not in seen}:
                    seen.update((callee, name) for name in new)
                    follow(callee, callee.body, new)

    for function in functions:
        for loop in (node for node in own_nodes(function.body) if isinstance(node, ast.While | ast.For)):
            repeated = [loop.test, *loop.body] if isinstance(loop, ast.While) else loop.body
            inside = list(own_nodes(repeated))
            ends = set(path.tool_calls_in(function))
            if ends.intersection(inside) and any(map(path.is_request, inside)):
                found[function] += _after(loop.body, ends)
                counter = {last_name(loop.target)} if isinstance(loop, ast.For) else set()
                follow(function, repeated, counter | set(filter(None, map(_grown, inside))))
    return found


def edges_after_tools(
    body: Sequence[ast.AST], functions: Sequence[Function], path: AnswerPath
) -> dict[str, list[ast.expr]]:
    """In a graph the loop is made of edges. For each node that calls the tools: where it leads."""
    calls = [node for node in own_nodes(body) if isinstance(node, ast.Call) and node.args]
    nodes = [call.args for call in calls if last_name(call) == "add_node"]
    callers = {each.name for each in functions if path.tool_calls_in(each)} if nodes else set()
    names = (text_of(args[0]) or last_name(args[0]) for args in nodes if last_name(args[-1]) in callers)
    edges = [call.args for call in calls if last_name(call) in ("add_edge", "add_conditional_edges")]
    return {name: [each for start, *rest in edges if text_of(start) == name for each in rest] for name in names}


def _after(body: Sequence[ast.AST], ends: set[ast.AST]) -> Iterator[ast.AST]:
    """When the loop ends once the calls are made. What it then returns is left out, as it may hold the prompt."""
    for at, statement in enumerate(body):
        if statement in ends or not ends.isdisjoint(ast.walk(statement)):
            branches = (statement.body, statement.orelse) if isinstance(statement, ast.If) else ()
            within = [getattr(statement, "body", ())] if not branches and statement not in ends else branches
            yield from (each for part in within for each in _after(part, ends))
            if not any(isinstance(part[-1], ast.Continue) for part in branches if part):
                exits = (each for each in body[at + 1 :] if any(isinstance(part, _EXITS) for part in ast.walk(each)))
                yield from (getattr(each, "test", None) or ast.copy_location(ast.Break(), each) for each in exits)
            return


def _grown(node: ast.AST) -> str:
    """The list that this adds to."""
    match node:
        case ast.Call(ast.Attribute(target, "append" | "extend")) | ast.AugAssign(target):
            return last_name(target)
    return ""


def _looks_at(node: ast.AST, names: set[str]) -> bool:
    match node:
        case ast.Subscript(value) | ast.comprehension(_, value):
            return _name(value) in names
        case ast.Compare():
            return any(_name(part) in names for part in ast.walk(node))
    return False


def _name(node: ast.AST) -> str | None:
    """Of a variable, or of an entry such as `body["messages"]`."""
    return text_of(node.slice) if isinstance(node, ast.Subscript) else last_name(node)


def _parameters(function: Function, call: ast.Call, names: set[str]) -> Iterator[str]:
    """Those that this call gives one of these variables."""
    own = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
    given = [*zip(own, call.args, strict=False), *((each.arg, each.value) for each in call.keywords)]
    return (name for name, value in given if name and not isinstance(value, ast.Call) and last_name(value) in names)
