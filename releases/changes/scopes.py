"""A Python module's scopes, and the statements that give each name and field its value."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
Definition: TypeAlias = Function | ast.ClassDef

ANY_VARIABLE = "the environment"

MUTATOR = re.compile(
    r"append|extend|update|insert|upsert|setdefault|register|sort|reverse|(set|pop|clear|discard|mount)$"
    r"|(add|load|remove)(_|$)"
)
_NO_SET_UP = re.compile(
    r"run|main|serve|start|listen|debug|info|warn|error|basicConfig|setLevel|addHandler|instrument|invoke"
)
"""Any other method that is called at import, for no result, is taken to change its object."""


class Import(NamedTuple):
    module: str
    level: int = 0
    name: str | None = None


class Scope:
    """A module, class or function."""

    def __init__(self, file: str, node: ast.Module | Definition, parent: "Scope | None" = None) -> None:
        self.file, self.node, self.parent = file, node, parent
        self.module: Scope = parent.module if parent else self
        self.name = "" if isinstance(node, ast.Module) or not parent else parent.qualified(node.name)
        self.children: dict[ast.AST, Scope] = {}
        self.bindings: dict[str, list[tuple[Scope, ast.AST]]] = defaultdict(list)
        self.imports: dict[str, Import] = {}
        self.starred: list[Import] = []
        self.fields: dict[str, list[tuple[Scope, ast.AST]]] = defaultdict(list)
        """Of a module: what it sets beyond its own names. `.name` is a field of some object other than `self`,
        `$NAME` an environment variable, and a bare name something that it imports."""
        self.effects: set[ast.AST] = set()
        """Of a function: the statements whose effect outlives its call."""
        self._changes: list[tuple[ast.expr, Sequence[ast.AST]]] = []
        self._outer: set[str] = set()
        self._parameters: list[str] = []
        if isinstance(node, Function):
            self._bind_parameters(node.args)
        self._read(node.body, ())

    @classmethod
    def of_module(cls, file: str, node: ast.Module) -> "Scope":
        module = cls(file, node)
        for scope in module.walk():
            for target, nodes in scope._changes:
                scope._note_change(target, [(scope, each) for each in nodes])
        return module

    @property
    def owner(self) -> "Scope | None":
        """The class that `self` is of."""
        return self.parent and (self.parent if isinstance(self.parent.node, ast.ClassDef) else self.parent.owner)

    def qualified(self, name: str) -> str:
        return f"{self.name}.{name}" if self.name else name

    def walk(self) -> Iterator["Scope"]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def defining(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope:
            visible = scope is self or not isinstance(scope.node, ast.ClassDef)
            if visible and (name in scope.bindings or name in scope.imports):
                return scope
            scope = scope.parent
        return None

    def counters(self) -> set[str]:
        """Of a function: the globals that it counts up or down and tests, and that no function resets."""
        nodes = list(ast.walk(self.node)) if self._outer and isinstance(self.node, Function) else []
        counted = {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
        tests = (node.test for node in nodes if isinstance(node, ast.If | ast.While))
        tested = {each.id for test in tests for each in ast.walk(test) if isinstance(each, ast.Name)}
        sets = (
            (name, scope, node) for name in self._outer & counted for scope, node in self.module.bindings.get(name, ())
        )
        reset = {name for name, scope, node in sets if scope.parent and isinstance(node, ast.Assign)}
        return (self._outer & counted & tested & self.module.bindings.keys()) - reset

    def takes(self, name: str) -> bool:
        """Whether it is a function with this parameter."""
        return name in self._parameters

    @cached_property
    def registers(self) -> bool:
        """Whether it returns what it is given, as a decorator does that only puts a function in a table."""
        results = (each.value for each in self.node.body if isinstance(each, ast.Return))
        return any(isinstance(each, ast.Name) and self.takes(each.id) for each in results)

    @property
    def parameters(self) -> list[str]:
        return [name for name in self._parameters if name not in ("self", "cls")]

    def _bind_parameters(self, given: ast.arguments) -> None:
        self._parameters = [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]
        for each in filter(None, (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg)):
            self.bindings[each.arg] = []
        positional = zip(reversed([*given.posonlyargs, *given.args]), reversed(given.defaults), strict=False)
        for each, default in (*positional, *zip(given.kwonlyargs, given.kw_defaults, strict=True)):
            self.bindings[each.arg] = [(self, default)] if default else []

    def _read(self, body: Sequence[ast.AST], conditions: tuple[ast.AST, ...]) -> None:
        for node in body:
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    self.children[node] = Scope(self.file, node, self)
                    self.bindings[node.name].append((self, node))
                    for each in node.decorator_list:
                        self._changes += [(target, (each, name_for(node))) for target in _registered_with(each)]
                case ast.Import():
                    for alias in node.names:
                        top = alias.name.partition(".")[0]
                        self.imports[alias.asname or top] = Import(alias.name if alias.asname else top)
                case ast.ImportFrom():
                    for alias in node.names:
                        self.imports[alias.asname or alias.name] = Import(node.module or "", node.level, alias.name)
                    self.starred += [self.imports.pop("*")] if "*" in self.imports else []
                case ast.Global() | ast.Nonlocal():
                    self._outer.update(node.names)
                case ast.If(test=ast.Compare(left=ast.Name("__name__"))):
                    pass
                case _:
                    self._read_statement(node, conditions)

    def _read_statement(self, node: ast.AST, conditions: tuple[ast.AST, ...]) -> None:
        match node:
            case ast.Assign():
                self._assign(node.targets, (*conditions, node))
            case ast.AugAssign() | ast.AnnAssign():
                self._assign([node.target], (*conditions, node))
            case ast.For() | ast.AsyncFor():
                self._assign([node.target], (node.iter,))
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    self._assign([item.optional_vars] if item.optional_vars else [], (item.context_expr,))
            case ast.Expr(ast.Call(ast.Attribute(value, "setdefault" | "pop"), [key, *_])) if _is_environment(value):
                self._changes.append((ast.Subscript(value, key), (*conditions, node)))
            case ast.Delete():
                self._changes += [(target, (*conditions, node)) for target in node.targets]
            case ast.Expr(ast.Call(ast.Name("setattr"), [value, ast.Constant(str(field)), given])):
                self._changes.append((ast.Attribute(value, field), (*conditions, given)))
            case ast.Expr(ast.Call(ast.Name("load_dotenv") | ast.Attribute(_, "load_dotenv"))):
                self._changes.append((ast.Name("environ"), (*conditions, node)))
            case ast.Expr(ast.Call(ast.Attribute(value, method))):
                if MUTATOR.match(method) or not (self.parent or _NO_SET_UP.match(method)):
                    self._changes.append((value, (*conditions, node)))
        inner = [each for each in ast.iter_child_nodes(node) if isinstance(each, _BLOCKS)]
        self._read(inner, (*conditions, node.test) if isinstance(node, ast.If) else conditions)

    def _assign(self, targets: Sequence[ast.expr], nodes: Sequence[ast.AST]) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                values = getattr(getattr(nodes[-1], "value", None), "elts", ())
                for at, each in enumerate(target.elts):
                    self._assign([each], (*nodes[:-1], values[at]) if len(values) == len(target.elts) else nodes)
            elif isinstance(target, ast.Name) and target.id not in self._outer:
                self.bindings[target.id] += [(self, node) for node in nodes]
            else:
                self._changes.append((target, nodes))

    def _note_change(self, target: ast.expr, nodes: list[tuple["Scope", ast.AST]]) -> None:
        """An assignment through another name: to a global, an item or a field."""
        self.effects.update(node for _, node in nodes)
        if _is_environment(table := target.value if isinstance(target, ast.Subscript) else target):
            key = getattr(target, "slice", None) if table is not target else None
            self.module.fields[f"${key.value!s}" if isinstance(key, ast.Constant) else ANY_VARIABLE] += nodes
            return
        fields = []
        while isinstance(target, ast.Attribute | ast.Subscript) or (isinstance(target, ast.Call) and not self.parent):
            fields += [target.attr] if isinstance(target, ast.Attribute) else []
            target = target.func if isinstance(target, ast.Call) else target.value
        if not isinstance(target, ast.Name):
            return
        if target.id == "self" and self.owner and fields:
            self.owner.bindings[fields[-1]] += nodes
            return
        scope = self.defining(target.id) or (self.module if target.id in self._outer else None)
        if scope and not scope.takes(target.id) and target.id not in scope.imports:
            scope.bindings[target.id] += nodes
        if scope and (imported := scope.imports.get(target.id)):
            for name in {imported.name or "", imported.module.partition(".")[0], *fields[-1:]} - {""}:
                self.module.fields[name] += nodes
        elif fields:
            self.module.fields[f".{fields[0]}"] += nodes


def name_for(node: Definition) -> ast.Name:
    return ast.copy_location(ast.Name(node.name), node)


def _registered_with(decorator: ast.expr) -> list[ast.expr]:
    """The objects that will call what it decorates, as with `@rules.register` or `@listens_for(engine, "connect")`."""
    match decorator:
        case ast.Call(ast.Name("listens_for" | "receiver") | ast.Attribute(_, "listens_for"), given, named):
            return [*given, *(each.value for each in named)]
        case ast.Attribute(value, method) | ast.Call(ast.Attribute(value, method)) if MUTATOR.match(method):
            return [] if "tool" in method else [value]
    return []


def _is_environment(node: ast.expr) -> bool:
    return "environ" in (getattr(node, "attr", None), getattr(node, "id", None))


_BLOCKS = (ast.stmt, ast.ExceptHandler, ast.match_case)
