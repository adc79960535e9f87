"""Log lines that can neither fail nor change anything."""

import ast
import logging
import re
from collections.abc import Iterator

from releases.changes.refactors.syntax import blocks_in, names_read, names_set
from releases.changes.registrations import last_name
from releases.changes.scopes import Scope

_LOGS = re.compile(
    r"print|(?i:_?log(ger|fire)?|logging(\.getLogger\([\w.']*\))?)\.(debug|info|warning|error|exception)"
)
_PLAIN = ast.Constant | ast.Name | ast.JoinedStr
_OPTIONS = {"exc_info", "stack_info", "stacklevel", "extra"}
_RESERVED = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_FIXED_POINT = re.compile(r",?(\.\d+[f%])?")
_NUMBER = re.compile(r"int|float|Decimal|round|len|sum|abs|Mult|Div")
_SIZED = re.compile(r"(?i:list|dict|set|tuple)(Comp)?|str|JoinedStr|sorted|split|fetchall")
"""The types, functions and kinds of expression that give such a value."""
_LOOKUP = ast.Attribute | ast.Subscript
_SIMPLE = ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr | ast.Return
_MAY_SKIP = ast.IfExp | ast.BoolOp | ast.Lambda
_BRANCHES = ast.If | ast.For | ast.AsyncFor | ast.While | ast.ExceptHandler | ast.match_case


def only_logs(scope: Scope, statement: ast.Expr, *, stdout_is_read: bool) -> bool:
    """It holds constants, known names, and lookups that the statement before or after it makes anyway."""
    if not _is_log(statement) or not isinstance(call := statement.value, ast.Call):
        return False
    prints = ast.unparse(call.func) == "print"
    if prints and (stdout_is_read or scope.defining("print")):
        return False
    given = (*call.args, *(each.value if each.arg in _OPTIONS else each for each in call.keywords))
    parts = [node for each in given for node in _printed(scope, each)]
    names = {node.id for node in (*parts, *ast.walk(call.func)) if isinstance(node, ast.Name)} - {"__name__", "print"}
    known = all(_has_value(scope, name, statement) for name in names)
    risks = {ast.unparse(node) for node in parts if not isinstance(node, _PLAIN)}
    return known and not (risks and risks - {*_made_beside(scope, statement)})


def _printed(scope: Scope, node: ast.AST) -> Iterator[ast.AST]:
    """Its parts, without the calls and formats that cannot fail."""
    inner: list[ast.expr]
    match node:
        case ast.Call(ast.Name("str" | "repr" | "type" | "bool" as name), [value], []) if not scope.defining(name):
            inner = [value]
        case ast.Call(ast.Name("len"), [value], []) if _is(_SIZED, scope, value):
            inner = [value]
        case ast.FormattedValue(value, _, None):
            inner = [value]
        case ast.FormattedValue(value, -1, ast.JoinedStr([ast.Constant(str(form))])) if _FIXED_POINT.fullmatch(form):
            yield from () if _is(_NUMBER, scope, value) else [node]
            inner = [value]
        case ast.Dict(keys, inner) if all(isinstance(key, ast.Constant) and key.value not in _RESERVED for key in keys):
            pass
        case _:
            yield node
            inner = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    yield from (part for each in inner for part in _printed(scope, each))


def _is(kind: re.Pattern[str], scope: Scope, variable: ast.expr) -> bool:
    """By its annotation, and by each value that the function gives it."""
    name = variable.id if isinstance(variable, ast.Name) else ""
    types = [each.annotation for each in ast.walk(scope.node) if isinstance(each, ast.arg) and each.arg == name]
    makers = [last_name(getattr(each, "value", each)) if each else "" for each in types]
    for node in (node for at, node in scope.bindings.get(name, ()) if at is scope and node not in scope.effects):
        value = node.value if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name) else node
        made = value.value if isinstance(value, ast.Constant) else getattr(value, "op", value)
        makers.append(last_name(value) if isinstance(value, ast.Call) else type(made).__name__)
    return bool(makers) and all(map(kind.fullmatch, makers))


def _has_value(scope: Scope, name: str, statement: ast.stmt) -> bool:
    """A local variable has none before it is set, or after a branch that alone sets it."""
    if name not in scope.bindings or scope.takes(name):
        return scope.defining(name) is not None
    blocks = (
        [node for each in block for node in ast.walk(each)]
        for branch in ast.walk(scope.node)
        if isinstance(branch, _BRANCHES)
        for block in (getattr(branch, part, ()) for part in ("body", "orelse"))
    )
    skipped = {node for block in blocks if statement not in block for node in block}
    tests = {node.test for node in ast.walk(scope.node) if isinstance(node, ast.If)}
    sets = {node for _, node in scope.bindings[name]} - skipped - tests
    return any(getattr(node, "lineno", 0) < statement.lineno for node in sets)


def _is_log(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and _LOGS.fullmatch(ast.unparse(call.func)) is not None


def _made_beside(scope: Scope, statement: ast.stmt) -> Iterator[str]:
    for block in (block for block in blocks_in(scope.node) if statement in block):
        others = [each for each in block if each is statement or not _is_log(each)]
        at = others.index(statement)
        for beside in (*others[max(at - 1, 0) : at], *others[at + 1 : at + 2]):
            parts = list(ast.walk(beside))
            if isinstance(beside, _SIMPLE) and not any(isinstance(each, _MAY_SKIP) for each in parts):
                read = (each for each in parts if isinstance(each, _LOOKUP) and isinstance(each.ctx, ast.Load))
                changed = names_set(beside).keys() if beside.lineno < statement.lineno else set()
                yield from (ast.unparse(each) for each in read if changed.isdisjoint(names_read([each])))
