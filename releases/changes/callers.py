"""The Python code that calls the entry point, such as a web route. No trial runs it.

Only what it does to the input and to the reply counts, and not how it receives or sends them.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from releases.changes.refactors.syntax import Parse, parsed
from releases.changes.registrations import last_name, own_nodes
from releases.changes.scopes import Function
from releases.changes.units import is_test
from replay.sources.loader import Loaded

_NOT_SERVED = re.compile(r"(^|/)_?(scripts?|examples?|evals?|demos?|docs?|bench\w*|notebooks?)(/|[._])")
_EDITS_TEXT = re.compile(r"(re|textwrap|html|unicodedata)\.\w+")
_LOGS = ("debug", "info", "warning", "error", "exception", "critical")
_HARMLESS_METHODS = {"strip", "lstrip", "rstrip", "encode", "decode", "get", "json", "read", "model_dump", "dict"}


def callers_of(revision: Loaded, parse: Parse) -> Mapping[str, set[str]]:
    """The files that call the entry point, each with what it does to the input and the reply."""
    with suppress(RecursionError):
        return _Callers(revision, parse).edits()
    return {}


class _Callers:
    def __init__(self, revision: Loaded, parse: Parse) -> None:
        module, _, self._entry = (revision.source.entry or "").partition(":")
        self._module = re.split(r"[./]", module.removesuffix(".py"))[-1]
        self._files, self._parse = {file.name: file for file in revision.tree.files if not is_test(file.name)}, parse

    def edits(self) -> Mapping[str, set[str]]:
        found: dict[str, set[str]] = {}
        for file, module in self._holding(self._entry) if self._entry else ():
            if self._module.encode() in file.encode() + self._files[file].content and not _NOT_SERVED.search(file):
                for scope in (module, *(node for node in ast.walk(module) if isinstance(node, Function))):
                    own = list(own_nodes(scope.body))
                    if getattr(scope, "name", "") != self._entry and any(map(self._calls_entry, own)):
                        found.setdefault(file, set()).update(self._edits_in(own))
        return found

    def _edits_in(self, nodes: list[ast.AST]) -> Iterator[str]:
        given = {name for node in filter(self._calls_entry, nodes) for name in _variables(node)}
        replies: set[str] = set()

        def holds(node: ast.AST, names: set[str]) -> bool:
            return any(self._calls_entry(each) or getattr(each, "id", None) in names for each in ast.walk(node))

        for assignment in (node for node in nodes if isinstance(node, ast.Assign)):
            replies.update(_variables(*assignment.targets) if holds(assignment.value, replies) else ())
        logged = {part for node in nodes if _only_reports(node) for part in ast.walk(node)}
        for node in (node for node in nodes if node not in logged):
            match node:
                case ast.Subscript(value, ast.Slice()) | ast.BinOp(value) if holds(value, given | replies):
                    yield _spelling(node)
                case ast.Assign(targets, ast.Dict() as built) if _variables(*targets) & given:
                    yield _spelling(built)
                case ast.Call() if self._calls_entry(node):
                    yield from (_spelling(each) for each in ast.walk(node) if isinstance(each, ast.Dict))
                case ast.Call(ast.Attribute(value, method)) if holds(value, given | replies):
                    yield from () if method in _HARMLESS_METHODS else [_spelling(node)]
                case ast.Call(function) if holds(node, given | replies):
                    yield from [_spelling(node)] if _EDITS_TEXT.fullmatch(ast.unparse(function)) else ()
                    yield from self._helper(node) if not _is_statement(node, nodes) else ()

    def _helper(self, call: ast.Call) -> Iterator[str]:
        """The source's own functions of that name."""
        for _, module in self._holding(f"def {last_name(call)}("):
            for node in module.body:
                if isinstance(node, Function) and node.name == last_name(call):
                    yield from map(_spelling, node.body[bool(ast.get_docstring(node)) :])

    def _calls_entry(self, node: ast.AST) -> bool:
        """Directly, or as `asyncio.to_thread(handle, message)` does."""
        return isinstance(node, ast.Call) and any(
            last_name(each) == self._entry and (isinstance(each, ast.Name) or last_name(each.value) == self._module)
            for each in (node.func, *node.args[:2])
            if isinstance(each, ast.Name | ast.Attribute)
        )

    def _holding(self, text: str) -> Iterator[tuple[str, ast.Module]]:
        return parsed((file for file in self._files.values() if text.encode() in file.content), self._parse)


def _variables(*nodes: ast.AST) -> set[str]:
    """Not the names of the functions and modules that are called."""
    parts = [part for node in nodes for part in ast.walk(node)]
    called = {id(each) for part in parts if isinstance(part, ast.Call) for each in ast.walk(part.func)}
    return {part.id for part in parts if isinstance(part, ast.Name) and id(part) not in called}


def _is_statement(call: ast.Call, nodes: list[ast.AST]) -> bool:
    """Its result is not used, as that of a log line is not."""
    return any(
        isinstance(node, ast.Expr) and call in (node.value, getattr(node.value, "value", None)) for node in nodes
    )


def _only_reports(node: ast.AST) -> bool:
    """A log line. Printing the reply alone may be how it is sent."""
    if not isinstance(node, ast.Call):
        return False
    return last_name(node) in _LOGS or (last_name(node) == "print" and len(node.args) > 1)


def _spelling(node: ast.AST) -> str:
    """Renaming a variable changes nothing."""
    return re.sub(r"Name\(id='\w+'", "Name(", ast.dump(node))
