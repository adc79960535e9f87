"""An outline of Python source: its functions and values, and what each of them uses."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from releases.changes import registrations
from releases.changes.answer_path import AnswerPath
from releases.changes.arguments import bind_arguments
from releases.changes.later_rounds import edges_after_tools, later_rounds
from releases.changes.modules import Modules
from releases.changes.reader import Code, Reader, is_function
from releases.changes.registrations import given_name, is_tool_decorator, text_of
from releases.changes.resources import Resources
from releases.changes.scopes import Function, Scope
from releases.changes.units import DISPATCH, Key, Kind, Outline, Unit, reached, setter_of

_METHOD, _FUNCTION, _REGISTERED = range(3)
"""How strong a unit's claim is to be the tool of its name."""
_COMMON = {name for kind in (dict, list, str, set, Path) for name in dir(kind)}
_COMMON |= {"run", "invoke", "create", "execute", "call", "send", "post", "close"}
"""Methods that libraries' objects have too, so that the name alone says little of whose is meant."""
_READS_STDOUT = re.compile(r"\w*(stdout|stdio|subprocess|popen|check_output|mcp)\w*", re.IGNORECASE)
"""With such a name in the source, what is printed may be a tool's answer or break a server's protocol."""


class PythonOutline:
    """Starts from all that may be a tool, and reads each further unit once something is found to use it."""

    def __init__(self, modules: Modules, resources: Resources) -> None:
        self.outline, self.modules, self.resources = Outline(), modules, resources
        self._due: list[tuple[Key, Code]] = []
        self._members: dict[str, list[Scope]] = defaultdict(list)
        self._imported = {
            file: {file, *(modules.find(file, each) for each in module.imports.values())}
            for file, module in modules.scopes.items()
        }
        self._fields: dict[str, list[Scope]] = defaultdict(list)
        for module in modules.scopes.values():
            for name in module.fields:
                self._fields[name].append(module)
        scopes = [scope for module in modules.own.values() for scope in module.walk()]
        for scope in scopes:
            for name in scope.bindings if isinstance(scope.node, ast.ClassDef) else ():
                self._members[name].append(scope)
        nodes = (node for module in modules.own.values() for node in ast.walk(module.node))
        self._mentioned = {text_of(node) or registrations.last_name(node) for node in nodes}
        self.stdout_is_read = not modules.has_entry or any(map(_READS_STDOUT.fullmatch, self._mentioned))
        self.classes: dict[str, list[Scope]] = {}
        for scope in scopes:
            if isinstance(scope.node, ast.ClassDef):
                self.classes.setdefault(scope.node.name, []).append(scope)
        functions = [scope.node for scope in scopes if isinstance(scope.node, Function)]
        self._answer_path = AnswerPath(functions)
        self._later_rounds = later_rounds(functions, self._answer_path)
        self.requests: set[ast.AST] = set()
        """Calls of the model on the way to the tools. Every trial tests what they send."""
        bind_arguments(scopes)
        for scope in scopes:
            self._add_roots(scope)
            for name, edges in edges_after_tools(scope.node.body, functions, self._answer_path).items():
                self.unit(
                    (scope.file, f"what follows {name}, {DISPATCH}"), "dispatch", [(scope, each) for each in edges]
                )
            self.outline.counters |= {(scope.file, name) for name in scope.counters()}
        own = ((scope, node) for scope in scopes for node in registrations.own_nodes(scope.node.body))
        self.unit(
            ("", "timeouts"), "value", [(at, each) for at, node in own for each in registrations.time_limits(node)]
        )
        self._read_due()
        while self._add_common_methods():
            self._read_due()

    def _read_due(self) -> None:
        while self._due:
            key, code = self._due.pop()
            Reader(self, self.outline.units[key]).read(code)

    def binding(self, scope: Scope, name: str) -> Key:
        code = scope.bindings[name]
        kind: Kind = "function" if is_function(code) else "value"
        return self.unit((scope.file, scope.qualified(name)), kind, code)

    def unit(self, key: Key, kind: Kind, code: Code) -> Key:
        if key not in self.outline.units:
            self.outline.units[key] = Unit(kind, "")
            self._due.append((key, code))
        return key

    def members(self, name: str, user: Scope) -> Iterator[Key]:
        """What `something.name` may be, where nothing says which class that something is of."""
        for owner in self._members.get(name, ()):
            if name not in _COMMON or owner.file in self._imported[user.file]:
                yield self.binding(owner, name)

    def fields(self, name: str) -> Iterator[Key]:
        """The statements that set it, in any module. `Scope.fields` says how it is named."""
        for module in self._fields.get(name, ()):
            yield self.unit((module.file, setter_of(name)), "value", module.fields[name])

    def _add_common_methods(self) -> bool:
        """`billing.create()` is the source's own where the tool also comes to use that class. True if any is new."""
        units, added = self.outline.units, False
        for key, unit in [each for each in units.items() if not self.outline.tools.isdisjoint(each[1].names)]:
            parts = reached([key], lambda part: units[part].uses & units.keys())
            for name in _COMMON.intersection(word for part in parts for word in units[part].words):
                owners = (owner for owner in self._members.get(name, ()) if (owner.file, owner.name) in parts)
                methods = {self.binding(owner, name) for owner in owners} - parts
                unit.uses |= methods
                added |= bool(methods)
        return added

    def _add_roots(self, scope: Scope) -> None:
        for node in registrations.own_nodes(scope.node.body):
            self.outline.tools.update(registrations.listed_tools(node))
            for name, code, is_tool in registrations.bodies_by_name(node):
                key = self.unit((scope.file, scope.qualified(f"[{name!r}]")), "value", [(scope, each) for each in code])
                self.outline.units[key].names[name] = _REGISTERED if is_tool else _FUNCTION
                self.outline.units[key].uses.update(self._argument_models([node]))
                self.outline.tools.update([name] if is_tool else [])
            if isinstance(node, ast.keyword) and registrations.is_callback(node):
                name = scope.qualified(f"{node.arg}={ast.unparse(node.value)}")
                callback = self.unit((scope.file, name), "value", [(scope, node.value)])
                self.outline.units[self.unit((scope.file, DISPATCH), "dispatch", ())].uses.add(callback)
        if not scope.parent or isinstance(scope.node, ast.Module):
            return
        unit = self.outline.units[self.binding(scope.parent, scope.node.name)]
        unit.names[scope.node.name] = _METHOD if isinstance(scope.parent.node, ast.ClassDef) else _FUNCTION
        if isinstance(scope.node, ast.ClassDef):
            self._add_class(scope, scope.node)
            return
        for decorator in filter(is_tool_decorator, scope.node.decorator_list):
            name = given_name(decorator) or scope.node.name
            unit.names[name] = _REGISTERED
            unit.uses.update(self._argument_models([decorator]))
            if self._registers(decorator, scope) or not self._mentioned.isdisjoint({name, scope.node.name}):
                self.outline.tools.add(name)
        dispatch = registrations.dispatch_in(scope.node.body)
        skipped = {part for node in dispatch for part in ast.walk(node)}
        path = [node for node in self._answer_path.within(scope.node) if node not in skipped]
        if found := [*path, *dispatch, *self._later_rounds.get(scope.node, ())]:
            parts = (part for node in found for part in ast.walk(node))
            self.requests.update(filter(self._answer_path.is_request, parts))
            self.unit((scope.file, f"{scope.name}, {DISPATCH}"), "dispatch", [(scope, node) for node in found])

    def _add_class(self, scope: Scope, node: ast.ClassDef) -> None:
        """A subclass of a framework's tool or retriever is called through methods that the agent never names."""
        if any(registrations.last_name(base).endswith(("Tool", "Retriever")) for base in node.bases):
            named = (text_of(getattr(each, "value", None)) for _, each in scope.bindings.get("name", ()))
            name = next(filter(None, named), node.name)
            methods = [(scope, each) for each in node.body if isinstance(each, Function)]
            unit = self.outline.units[self.unit((scope.file, f"{scope.name}, as a tool"), "value", ())]
            unit.uses |= {self.binding(scope, method.name) for _, method in methods}
            unit.uses.update(self._argument_models(node.body))
            unit.names[name] = _REGISTERED
            self.outline.tools.update([name] if node.name in self._mentioned else [])

    def _argument_models(self, nodes: Sequence[ast.AST]) -> Iterator[Key]:
        """With their bases, and the models that they nest."""

        def named_by(name: str) -> Iterator[str]:
            parts = (part for model in self.classes.get(name, ()) for part in ast.walk(model.node))
            return map(registrations.last_name, parts)

        for name in reached((name for node in nodes for name in registrations.argument_models(node)), named_by):
            for model in self.classes.get(name, ()):
                yield self.binding(model.parent or model, name)
                yield from (self.binding(model, each) for each in tuple(model.bindings))

    def _registers(self, decorator: ast.expr, scope: Scope) -> bool:
        """`@agent.tool` gives the tool to an agent. `@function_tool` leaves that to other code."""
        called = decorator.func if isinstance(decorator, ast.Call) else decorator
        if not (isinstance(called, ast.Attribute) and isinstance(called.value, ast.Name)):
            return False
        found = scope.defining(called.value.id)
        imported = found and found.imports.get(called.value.id)
        return not (found and imported) or self.modules.find(found.file, imported) is not None
