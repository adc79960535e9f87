"""What a function or a constructor is called with. The tools that it makes or calls go on using that."""

import ast
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product

from releases.changes.registrations import is_tool_decorator, last_name, own_nodes
from releases.changes.scopes import Scope, name_for
from releases.changes.units import FOR_THE_MODEL, SETS_UP


def bind_arguments(scopes: Sequence[Scope], askers: Collection[str]) -> None:
    """Add each call's arguments to the values of the parameters that outlive it, or go on to an object or a loop."""
    calls: dict[str, list[tuple[Scope, ast.Call]]] = defaultdict(list)
    for scope in scopes:
        for node in own_nodes(scope.node.body):
            if isinstance(node, ast.Call):
                calls[last_name(node)].append((scope, node))
    for scope in scopes:
        for base in getattr(scope.node, "bases", ()):  # A subclass hands its arguments on, or some of its own.
            inits = (each for each in scope.children.values() if each.name.endswith(".__init__"))
            made = [(init, node) for init in inits for node in ast.walk(init.node) if isinstance(node, ast.Call)]
            handed = [(init, node) for init, node in made if last_name(node) == "__init__"]
            given = handed or calls[getattr(scope.node, "name", "")]
            calls[last_name(base)] = [*dict.fromkeys(calls[last_name(base)] + given)]
    classes = {scope.node.name for scope in scopes if isinstance(scope.node, ast.ClassDef)}
    makers = {caller for name in classes for caller, _ in calls[name]}
    for scope in scopes:
        name, parameters = _signature(scope)
        lasts, hands_on = scope.children or name in classes, scope in makers or name in askers
        for caller, call in calls[name] if name else ():
            for parameter, value in _arguments(call, parameters) if lasts or (hands_on and caller.parent) else ():
                scope.bindings[parameter].append((caller, value))


def set_up_calls(scopes: Sequence[Scope]) -> dict[str, list[tuple[Scope, ast.AST]]]:
    """By function: where it is called for its effect alone, and after `@`, what it decorates."""
    found: dict[str, list[tuple[Scope, ast.AST]]] = defaultdict(list)
    for scope in sorted(scopes, key=lambda each: each.file):
        at_start = not scope.parent or scope.name.endswith(".__init__")
        for node in (each.value for each in own_nodes(scope.node.body) if isinstance(each, ast.Expr)):
            call = node.value if isinstance(node, ast.Await) else node
            if isinstance(call, ast.Call) and (at_start or SETS_UP.match(last_name(call))):
                found[last_name(call)].append((scope, ast.Call(ast.Constant(None), call.args, call.keywords)))
        if scope.parent and not isinstance(scope.node, ast.Module):
            for each in (each for each in scope.node.decorator_list if not is_tool_decorator(each)):
                found[f"@{last_name(each)}"] += [(scope.parent, each), (scope.parent, name_for(scope.node))]
    return found


def _signature(scope: Scope) -> tuple[str, list[str]]:
    """The name that it is called by, and its parameters."""
    node, owner = scope.node, scope.parent and scope.parent.node
    if isinstance(node, ast.ClassDef):
        fields = [last_name(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]
        return "" if "__init__" in scope.bindings else node.name, fields
    return getattr(owner if scope.name.endswith(".__init__") else node, "name", ""), scope.parameters


def _arguments(call: ast.Call, parameters: Sequence[str]) -> list[tuple[str, ast.expr]]:
    """One that is spread, as in `**settings`, may give any parameter. A message's `content` is the model's."""
    spread = [each.value for each in call.keywords if each.arg is None]
    spread += [each.value for each in call.args if isinstance(each, ast.Starred)]
    named = [(each.arg, each.value) for each in call.keywords if each.arg and each.arg in parameters]
    given = *zip(parameters, call.args, strict=False), *named, *product(parameters, spread)
    return [(name, value) for name, value in given if name != "content" and not FOR_THE_MODEL.search(name)]
