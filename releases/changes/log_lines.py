"""Log lines that can neither fail nor change anything."""

import ast
import re
from collections.abc import Iterator

from releases.changes.refactors.syntax import blocks_in, names_read, names_set
from releases.changes.scopes import Scope

_LOGS = re.compile(r"(?i:_?log(ger)?|logging(\.getLogger\([\w.']*\))?)\.(debug|info|warning|error|exception)")
_PLAIN = ast.Constant | ast.Name | ast.Load | ast.JoinedStr | ast.FormattedValue
_OPTIONS = {"exc_info", "stack_info", "stacklevel"}
_LOOKUP = ast.Attribute | ast.Subscript
_SIMPLE = ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr | ast.Return
_MAY_SKIP = ast.IfExp | ast.BoolOp | ast.Lambda


def only_logs(scope: Scope, statement: ast.Expr) -> bool:
    """It holds constants, known names, and lookups that the statement before or after it makes anyway."""
    if not _is_log(statement) or not isinstance(call := statement.value, ast.Call):
        return False
    given = (*call.args, *(each.value if each.arg in _OPTIONS else each for each in call.keywords))
    parts = [node for each in given for node in ast.walk(each)]
    names = [node.id for node in (*parts, *ast.walk(call.func)) if isinstance(node, ast.Name) and node.id != "__name__"]
    plain = all(isinstance(node, _PLAIN | _LOOKUP) and not getattr(node, "format_spec", None) for node in parts)
    lookups = {ast.unparse(node) for node in parts if isinstance(node, _LOOKUP)}
    return plain and all(map(scope.defining, names)) and not (lookups and lookups - {*_made_beside(scope, statement)})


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
