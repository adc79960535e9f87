"""The Python code that calls the entry point, such as a web route and its middleware. No trial runs it.

Every statement counts, unless it plainly cannot alter the input, the reply, or whether and how often the agent runs.
"""

import ast
import re
from collections.abc import Iterator
from typing import Any

from releases.changes.in_place import InPlace
from releases.changes.modules import MIDDLEWARE, NOT_SERVED, Modules
from releases.changes.refactors.syntax import names_read, names_set
from releases.changes.registrations import last_name, own_nodes
from releases.changes.scopes import Scope
from releases.changes.units import reached

_ROUTES = re.compile(r"get|post|put|\w*route|websocket|api_view|csrf_exempt|command|wraps")
_OBSERVES = re.compile(
    r"debug|info|warning|error|exception|critical|observe|inc(r|rement)?|timer?|instrument|set_(attribute|tag)s?"
    r"|(log|audit|track|capture|trace)(_\w+)?|\w*span"
)
_NOTES = re.compile(r"print\((f'.*, |['\"])|resp\w*\.headers\[|\w+(\.\w+)+ = .*\b(time|perf_counter|monotonic)\(\)")
"""Statements that print a remark, set a header of the response, or note the time on the request."""
_INNER = r"(call_next|get_response|fn?|func\w*|view|handler)"
_FORWARDS = re.compile(rf"((\w+ =|return)( await)? {_INNER}\([\w*, ]*\)\s?)?(return \w+)?")
_ENVELOPE = ("headers", "status_code", "media_type", "content_type")
_BLOCK = ast.stmt | ast.ExceptHandler | ast.match_case
_STOPS = ast.Return | ast.Raise | ast.Break | ast.Continue | ast.Assert


class Callers:
    def __init__(self, modules: Modules, in_place: InPlace) -> None:
        self._modules, self._in_place = modules, in_place
        scopes = [at for file, top in modules.scopes.items() if not NOT_SERVED.search(file) for at in top.walk()]
        self.entry = {at for top in modules.own.values() for at in self._named(top, ast.Name(modules.entry_name))}
        calls = {at: {each for node in own_nodes(at.node.body) for each in self._called(at, node)} for at in scopes}
        self.scopes = reached(self.entry, lambda callee: (at for at in scopes if callee in calls[at])) - self.entry
        self._middleware = [at for at in scopes if _is_middleware(at) and not self._only_forwards(at)]

    def code(self, caller: Scope) -> Iterator[tuple[Scope, ast.AST]]:
        """With what a framework does before it: middleware, decorators, dependencies and the request's model."""
        for scope in (caller, *self._middleware):
            yield from ((scope, each) for each in self._body(scope))
            for each in getattr(scope.node, "decorator_list", ()):
                needs = [given for given in getattr(each, "keywords", ()) if given.arg == "dependencies"]
                yield from ((scope, node) for node in (needs if self._is_plain(scope, each) else [each]))
            if given := getattr(scope.node, "args", None):
                types = (each.annotation for each in ast.walk(given) if isinstance(each, ast.arg) and each.annotation)
                checked = (each for each in types if self._named(scope, each) or "(" in ast.unparse(each))
                yield from ((scope, each) for each in (*checked, *given.defaults, *filter(None, given.kw_defaults)))
                yield scope, ast.Constant(str(scope.parameters))

    def _named(self, scope: Scope, node: ast.AST) -> list[Scope]:
        """The source's function or class of this name, or such a method of a class that the scope knows."""
        match self._modules.resolve(scope, node) if isinstance(node, ast.expr) else None:
            case (Scope() as owner, str(name)):
                found = [at.children[each] for at, each in owner.bindings[name] if each in at.children]
                # An entry point that is a variable has no scope, so its module stands for it.
                return found or ([owner] if name == self._modules.entry_name and not owner.parent else [])
        methods = self._in_place.functions.get(getattr(node, "attr", ""), ())
        return [at for at in methods if at.owner and scope.defining(at.owner.name)]

    def _called(self, scope: Scope, node: ast.AST) -> list[Scope]:
        """Directly, or as `asyncio.to_thread(handle, message)` does. A call with only constants serves nobody."""
        if not isinstance(node, ast.Call) or (node.args and not names_read([*node.args, *node.keywords])):
            return []
        return [at for each in (node.func, *node.args[:2]) for at in self._named(scope, each)]

    def _is_plain(self, scope: Scope, decorator: ast.expr) -> bool:
        if own := self._named(scope, getattr(decorator, "func", decorator)):
            return all(self._only_forwards(at) for made in own for at in made.walk() if not at.children)
        return any(known.fullmatch(last_name(decorator)) for known in (_ROUTES, _OBSERVES, MIDDLEWARE))

    def _only_forwards(self, scope: Scope) -> bool:
        return bool(_FORWARDS.fullmatch("\n".join(map(ast.unparse, self._body(scope)))))

    def _body(self, scope: Scope) -> list[ast.AST]:
        """A copy of the statements that count."""
        blocks: list[ast.AST] = [node for node in own_nodes(scope.node.body) if isinstance(node, _BLOCK)]
        heads = {node: [each for each in ast.iter_child_nodes(node) if not isinstance(each, _BLOCK)] for node in blocks}
        changed, leading = self._in_place.changes(scope), self.scopes | self.entry
        live, kept = {"request", "g"}, set[ast.AST]()

        def counts(node: ast.AST) -> bool:
            asks = any(leading.intersection(self._called(scope, each)) for each in own_nodes(heads[node]))
            if asks or isinstance(node, _STOPS) or kept.intersection(ast.iter_child_nodes(node)):
                return True
            sets = {name for at, name, _ in changed if at is node}.union(*map(names_set, heads[node]))
            value = getattr(node.value, "value", node.value) if isinstance(node, ast.Expr) else None  # Past an `await`.
            acts = isinstance(value, ast.AST) and not _OBSERVES.fullmatch(last_name(value))
            is_set_up = not scope.parent and node in scope.node.body
            return bool(sets & live or (acts and not is_set_up)) and not _NOTES.match(ast.unparse(node))

        while more := set(filter(counts, heads.keys() - kept)):
            kept |= more
            live |= names_read(each for node in more if not _is_timer(node) for each in heads[node])
        return [*_pruned(scope.node.body, kept)]


def _pruned(value: Any, kept: set[ast.AST]) -> Any:
    """Also without a timer's `with`, a `try` that only raises again, `strip()` and a response's headers."""
    match value:
        case list():
            parts = (_pruned(each, kept) for each in value if each in kept or not isinstance(each, _BLOCK))
            return [each for part in parts for each in (part if isinstance(part, list) else [part])]
        case ast.Call(ast.Attribute(text, "strip"), [], []):
            return _pruned(text, kept)
        case ast.AST():
            fields = (_pruned(getattr(value, each, None), kept) for each in value._fields)
            node: Any = ast.copy_location(type(value)(*fields), value)
            if isinstance(node, ast.Call) and last_name(node).endswith("Response"):
                node.keywords = [each for each in node.keywords if each.arg not in _ENVELOPE]
            is_plain = isinstance(node, ast.Try) and not node.orelse + node.finalbody
            raises = is_plain and all([*map(ast.unparse, each.body)] == ["raise"] for each in node.handlers)
            return node.body if raises or _is_timer(node) else node
    return value


def _is_timer(node: ast.AST) -> bool:
    return isinstance(node, ast.With) and all(_OBSERVES.fullmatch(last_name(each.context_expr)) for each in node.items)


def _is_middleware(scope: Scope) -> bool:
    is_hook = scope.parent and re.search(r"\.(dispatch|__call__|process_\w+|middleware)$", scope.name)
    bases = getattr(scope.parent.node, "bases", ()) if scope.parent and is_hook else ()
    names = map(last_name, (*bases, *getattr(scope.node, "decorator_list", ())))
    return any(map(MIDDLEWARE.search, (*names, scope.name if is_hook else "")))
