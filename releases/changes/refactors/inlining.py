"""One spelling for Python functions that differ only in what has a name of its own: a helper, constant or variable.

Whatever might alter the order of effects, a return or the meaning of a name is left as it is, and so still differs.
"""

import ast
from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from itertools import count
from typing import NamedTuple

from releases.changes.refactors.syntax import (
    blocks_in,
    body_of,
    evaluated_first,
    name_of,
    names_read,
    names_set,
    with_names,
    with_parts,
)
from releases.changes.registrations import text_of
from releases.changes.scopes import Definition, Function

_SHARING = ast.Global | ast.Nonlocal
_NOT_INLINED = Definition | _SHARING | ast.Match | ast.Import | ast.ImportFrom | ast.Yield | ast.YieldFrom
_PLAIN = ast.Name | ast.Constant | ast.Dict | ast.Load
_LOOKUP = _PLAIN | ast.Attribute | ast.Subscript
_READ_VARIABLES = {"locals", "vars", "eval", "exec"}
_MOST_CALLS = 50


class Extracted(NamedTuple):
    """What only one of a module's two revisions defines. A method is listed as `self.name`."""

    helpers: Mapping[str, Function]
    constants: Mapping[str, ast.expr]


def spelling(function: Function, extracted: Extracted, variables: set[str]) -> str:
    """`variables` are its own, and those of the functions around it."""
    whole = ast.Module(deepcopy(body_of(function)), [])
    _Inliner(extracted, variables).inline(whole)
    shared = (name for node in ast.walk(function) if isinstance(node, _SHARING) for name in node.names)
    imported = (name for node in ast.walk(function) if isinstance(node, ast.alias) for name in names_set(node))
    own = names_set(whole).keys() - {*names_set(function.args), *shared, *imported}
    if not _READ_VARIABLES.isdisjoint(names_read([whole])):
        return ast.dump(function)
    _fold_variables(whole, own)
    in_order = dict.fromkeys(name for name in map(name_of, ast.walk(whole)) if name in own)
    return ast.dump(with_names(whole, {name: f"#{at}" for at, name in enumerate(in_order)}))


class _Inliner:
    def __init__(self, extracted: Extracted, variables: set[str]) -> None:
        self._constants = {name: value for name, value in extracted.constants.items() if name not in variables}
        self._helpers = {
            name: helper
            for name, helper in extracted.helpers.items()
            if variables.isdisjoint({name, *names_read(helper.body) - names_set(helper).keys()}) and _is_plain(helper)
        }
        self._numbers = count()

    def inline(self, whole: ast.Module) -> None:
        for _ in range(_MOST_CALLS):
            if not (self._inline_expression(whole) or any(map(self._inline_statements, blocks_in(whole)))):
                break
        names = (node for node in ast.walk(whole) if isinstance(node, ast.Name) and node.id in self._constants)
        with_parts(whole, {node: self._constants[node.id] for node in names})
        for call in (node for node in ast.walk(whole) if isinstance(node, ast.Call)):
            call.keywords = [each for keyword in call.keywords for each in _spelt_out(keyword)]

    def _inline_expression(self, whole: ast.Module) -> bool:
        for node in ast.walk(whole):
            match self._opened(node):
                case [ast.Return(ast.expr() as value)]:
                    with_parts(whole, {node: value})
                    return True
        return False

    def _inline_statements(self, block: list[ast.stmt]) -> bool:
        calls = ((at, node) for at, statement in enumerate(block) for node in evaluated_first(statement))
        for at, call in calls:
            if not (body := self._opened(call)):
                continue
            statement, last = block[at], body[-1]
            if isinstance(statement, ast.Return) and statement.value is call:
                block[at : at + 1] = body if isinstance(last, ast.Return | ast.Raise) else [*body, ast.Return()]
                return True
            result, body = (last.value, body[:-1]) if isinstance(last, ast.Return) else (None, body)
            if not any(isinstance(node, ast.Return) for each in body for node in ast.walk(each)):
                is_done = result is None and isinstance(statement, ast.Expr) and statement.value is call
                rest = [] if is_done else [with_parts(statement, {call: result or ast.Constant(None)})]
                block[at : at + 1] = [*body, *rest]
                return True
        return False

    def _opened(self, node: ast.AST) -> list[ast.stmt]:
        """For a call of a helper: the statements that give its parameters their values, and then its own."""
        call = node.value if isinstance(node, ast.Await) else node
        if not (isinstance(call, ast.Call) and (helper := self._helpers.get(ast.unparse(call.func)))):
            return []
        arguments = _arguments(helper, call)
        if arguments is None or isinstance(helper, ast.AsyncFunctionDef) != isinstance(node, ast.Await):
            return []
        whole, number = ast.Module(deepcopy(body_of(helper)), []), next(self._numbers)
        names = {name: f"{name}#{number}" for name in (*arguments, *names_set(whole))}
        with_names(whole, names)
        direct = {names[name]: value for name, value in arguments.items() if _stands_in(value, name, helper)}
        uses = (each for each in ast.walk(whole) if name_of(each) in direct)
        with_parts(whole, {each: deepcopy(direct[name_of(each)]) for each in uses})
        given = (name for name in arguments if names[name] not in direct)
        return [*(ast.Assign([ast.Name(names[name], ast.Store())], arguments[name]) for name in given), *whole.body]


def _is_plain(helper: Function) -> bool:
    inner = (node for statement in helper.body for node in ast.walk(statement))
    return not (helper.decorator_list or helper.args.vararg or any(isinstance(node, _NOT_INLINED) for node in inner))


def _arguments(helper: Function, call: ast.Call) -> dict[str, ast.expr] | None:
    """By parameter. None for a call that would fail, or that spreads its arguments."""
    takes = helper.args
    positional = [each.arg for each in (*takes.posonlyargs, *takes.args)]
    by_name = {each.arg for each in (*takes.args, *takes.kwonlyargs)}
    values = [*([call.func.value] if isinstance(call.func, ast.Attribute) else []), *call.args]
    found, named = dict(zip(positional, values, strict=False)), {each.arg or "": each.value for each in call.keywords}
    further = {name: value for name, value in named.items() if name not in by_name}
    is_spread = "" in named or any(isinstance(each, ast.Starred) for each in values)
    if is_spread or len(values) > len(positional) or found.keys() & named.keys() or (further and not takes.kwarg):
        return None
    found |= {name: value for name, value in named.items() if name in by_name}
    if takes.kwarg:
        found[takes.kwarg.arg] = ast.Dict([ast.Constant(name) for name in further], list(further.values()))
    keyword_only = zip((each.arg for each in takes.kwonlyargs), takes.kw_defaults, strict=True)
    for name, default in (*zip(reversed(positional), reversed(takes.defaults), strict=False), *keyword_only):
        if isinstance(default, ast.Constant):
            found.setdefault(name, default)
    return found if found.keys() >= {*positional, *by_name} else None


def _stands_in(argument: ast.expr, parameter: str, helper: Function) -> bool:
    """Whether it can be written in each use. A lookup may raise, and a statement may change what it finds."""
    parts = list(ast.walk(argument))
    if names_set(helper)[parameter] > 1 or parameter not in {"self", *names_read(helper.body)}:
        return False
    if isinstance(argument, ast.Dict) and sum(name_of(each) == parameter for each in ast.walk(helper)) > 2:
        return False  # Each use would get a dictionary of its own.
    match body_of(helper):
        case [ast.Return() as only] if parameter in map(name_of, evaluated_first(only)):
            return all(isinstance(each, _LOOKUP) for each in parts)
    return all(isinstance(each, _PLAIN) for each in parts)


def _spelt_out(keyword: ast.keyword) -> list[ast.keyword]:
    """`**{"a": 1}` is `a=1`."""
    match keyword:
        case ast.keyword(None, ast.Dict(keys, values)) if all(map(text_of, keys)):
            return [ast.keyword(text_of(key), value) for key, value in zip(keys, values, strict=True)]
    return [keyword]


def _fold_variables(whole: ast.Module, own: set[str]) -> None:
    """Write a variable's value in its one use, where nothing happens in between."""
    mentions = Counter(map(name_of, ast.walk(whole)))
    for block in blocks_in(whole):
        for at in reversed(range(len(block) - 1)):
            match block[at]:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    use = next((each for each in evaluated_first(block[at + 1]) if name_of(each) == name), None)
                    if use and name in own and mentions[name] == 2:
                        block[at : at + 2] = [with_parts(block[at + 1], {use: value})]
