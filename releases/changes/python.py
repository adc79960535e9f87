"""An outline of Python source: its functions and values, and what each of them uses."""

import ast
import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from releases.changes import registrations
from releases.changes.annotations import checks_in, types_of
from releases.changes.answer_path import AnswerPath
from releases.changes.arguments import bind_arguments, set_up_calls
from releases.changes.callers import Callers
from releases.changes.in_place import InPlace
from releases.changes.later_rounds import edges_after_tools, later_rounds
from releases.changes.modules import Modules
from releases.changes.reader import Code, Reader, is_function
from releases.changes.registrations import given_name, is_tool_decorator, last_name, text_of
from releases.changes.resources import Resources
from releases.changes.scopes import Function, Scope
from releases.changes.units import DISPATCH, Key, Kind, Outline, Unit, calls_of, reached, setter_of

_METHOD, _FUNCTION, _REGISTERED = range(3)
"""How strong a unit's claim is to be the tool of its name."""
_COMMON = {name for kind in (dict, list, str, set, Path) for name in dir(kind)}
_COMMON |= {"run", "invoke", "create", "execute", "call", "send", "post", "close"}
"""Methods that libraries' objects have too, so that the name alone says little of whose is meant."""
_MANY = 20
"""More members of one name are used through a unit with no digest, so that the graph grows in step with the source."""
_READS_STDOUT = re.compile(r"\w*(stdout|stdio|subprocess|popen|check_output|mcp)\w*", re.IGNORECASE)
"""With such a name in the source, what is printed may be a tool's answer or break a server's protocol."""


class PythonOutline:
    """Starts from all that may be a tool, and reads each further unit once something is found to use it."""

    def __init__(self, modules: Modules, resources: Resources) -> None:
        self.outline, self.modules, self.resources = Outline(), modules, resources
        self._due: list[tuple[Key, Code]] = []
        self._owners: dict[str | tuple[str | None, str], list[Scope]] = defaultdict(list)
        """The classes that have a member, by its name and by their file with that."""
        self._imported = {
            file: {file, *(modules.find(file, each) for each in module.imports.values())}
            for file, module in modules.scopes.items()
        }
        self._fields: dict[str, list[Scope]] = defaultdict(list)
        for module in modules.scopes.values():
            for name in module.fields:
                self._fields[name].append(module)
        scopes = [scope for module in modules.own.values() for scope in module.walk()]
        loaded = [scope for module in modules.scopes.values() for scope in module.walk()]
        self.classes: dict[str, list[Scope]] = {}
        for scope in (scope for scope in loaded if isinstance(scope.node, ast.ClassDef)):
            self.classes.setdefault(scope.name.rpartition(".")[2], []).append(scope)
            for name in scope.bindings:
                self._owners[name].append(scope)
                self._owners[scope.file, name].append(scope)
        nodes = (node for module in modules.own.values() for node in ast.walk(module.node))
        self._mentioned = {text_of(node) or last_name(node) for node in nodes}
        self.stdout_is_read = not modules.has_entry or any(map(_READS_STDOUT.fullmatch, self._mentioned))
        self.lineage = functools.cache(self._lineage)
        self.heirs: dict[Scope, list[Scope]] = defaultdict(list)
        for scope in loaded:
            for ancestor in self.lineage(scope):
                self.heirs[ancestor].append(scope)
        functions = [scope.node for scope in scopes if isinstance(scope.node, Function)]
        self._answer_path = AnswerPath(functions)
        self._later_rounds = later_rounds(functions, self._answer_path)
        self.requests: set[ast.AST] = set()
        """Calls of the model on the way to the tools. Every trial tests what they send."""
        bind_arguments(scopes, self._answer_path.askers)
        (in_place := InPlace(loaded)).bind(scopes)
        callers = Callers(modules, in_place)
        for scope in callers.scopes:
            self.unit((scope.file, f"{scope.name}, as a caller"), "caller", list(callers.code(scope)))
            self.outline.callers.add((scope.file, scope.name))
        self.outline.entry = {(scope.file, scope.name or modules.entry_name) for scope in callers.entry}
        self._calls = set_up_calls(scopes)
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

    def members(self, name: str, user: Scope) -> list[Key]:
        """What `something.name` may be, where nothing says which class that something is of."""
        owners = self._owners.get(name, [])
        if name in _COMMON:
            owners = [owner for file in self._imported[user.file] for owner in self._owners.get((file, name), ())]
        elif len(owners) > _MANY:
            if (key := ("", f"any {name}")) not in self.outline.units:
                self.outline.units[key] = Unit("function", "", {self.binding(owner, name) for owner in owners})
            return [key]
        return [self.binding(owner, name) for owner in owners]

    def fields(self, name: str) -> Iterator[Key]:
        """The statements that set it, in any module. `Scope.fields` says how it is named."""
        for module in self._fields.get(name, ()):
            yield self.unit((module.file, setter_of(name)), "value", module.fields[name])

    def calls(self, scope: Scope) -> Iterator[Key]:
        """Those of a function that sets something up."""
        path = scope.name.split(".") if scope.parent else []
        for name in (*path[-1:], *(f"@{each}" for each in path if scope.registers)):
            if name in self._calls and name not in _COMMON:
                yield self.unit((scope.file, calls_of(name)), "value", self._calls[name])

    def is_registrar(self, scope: Scope) -> bool:
        return scope.registers and any(f"@{name}" in self._calls for name in scope.name.split("."))

    def _lineage(self, owner: Scope) -> set[Scope]:
        """A class and those of its ancestors that are the source's own."""
        return reached([owner], lambda each: self._classes_in(getattr(each.node, "bases", ())))

    def _classes_in(self, nodes: Iterable[ast.AST]) -> Iterator[Scope]:
        names = (text_of(part) or last_name(part) for node in nodes for part in ast.walk(node))
        return (each for name in names for each in self.classes.get(name, ()))

    def _add_common_methods(self) -> bool:
        """`billing.create()` is the source's own where the tool also comes to use that class. True if any is new."""
        units, added = self.outline.units, False
        for key, unit in [each for each in units.items() if not self.outline.tools.isdisjoint(each[1].names)]:
            parts = reached([key], lambda part: units[part].uses & units.keys())
            for name in _COMMON.intersection(word for part in parts for word in units[part].words):
                owners = (owner for owner in self._owners.get(name, ()) if (owner.file, owner.name) in parts)
                methods = {self.binding(owner, name) for owner in owners} - parts
                unit.uses |= methods
                added |= bool(methods)
        return added

    def _add_roots(self, scope: Scope) -> None:
        for node in registrations.own_nodes(scope.node.body):
            for listed in registrations.listed_tools(node):
                self.outline.tools.add(text_of(listed) or last_name(listed))
                self._add_checks(self._functions(scope, [listed]))
            for name, code, is_tool in registrations.bodies_by_name(node):
                key = self.unit((scope.file, scope.qualified(f"[{name!r}]")), "value", [(scope, each) for each in code])
                self.outline.units[key].names[name] = _REGISTERED if is_tool else _FUNCTION
                if is_tool:
                    self.outline.tools.add(name)
                    self.outline.units[key].uses.add(self._options(name, scope, [node]))
                    self._add_checks(self._functions(scope, code))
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
            if self._registers(decorator, scope) or not self._mentioned.isdisjoint({name, scope.node.name}):
                self.outline.tools.add(name)
                self._add_checks([scope])
            unit.uses.add(self._options(name, scope.parent, [decorator]))
        dispatch = registrations.dispatch_in(scope.node.body)
        skipped = {part for node in dispatch for part in ast.walk(node)}
        path = [node for node in self._answer_path.within(scope.node) if node not in skipped]
        if found := [*path, *dispatch, *self._later_rounds.get(scope.node, ())]:
            parts = (part for node in found for part in ast.walk(node))
            self.requests.update(filter(self._answer_path.is_request, parts))
            key = self.unit((scope.file, f"{scope.name}, {DISPATCH}"), "dispatch", [(scope, node) for node in found])
            context = self._answer_path.context(scope.node) & scope.bindings.keys()
            self.outline.units[key].uses |= {self.binding(scope, name) for name in context}

    def _add_class(self, scope: Scope, node: ast.ClassDef) -> None:
        """A subclass of a framework's tool or retriever is called through methods that the agent never names."""
        if any(last_name(base).endswith(("Tool", "Retriever")) for base in node.bases):
            named = (text_of(getattr(each, "value", None)) for _, each in scope.bindings.get("name", ()))
            name = next(filter(None, named), node.name)
            methods = [(scope, each) for each in node.body if isinstance(each, Function)]
            unit = self.outline.units[self.unit((scope.file, f"{scope.name}, as a tool"), "value", ())]
            unit.uses |= {self.binding(scope, method.name) for _, method in methods}
            unit.names[name] = _REGISTERED
            if node.name in self._mentioned:
                self.outline.tools.add(name)
                self._add_checks([scope.children[each] for _, each in methods if each.name.endswith("run")])
            unit.uses.add(self._options(name, scope, node.body))

    def _functions(self, scope: Scope, nodes: Iterable[ast.AST]) -> Iterator[Scope]:
        for node in (node for node in nodes if isinstance(node, ast.Name | ast.Attribute)):
            match self.modules.resolve(scope, node):
                case (Scope() as owner, str(name)):
                    owners = [owner]
                case _:
                    owners = self._owners.get(name := last_name(node), [])
            yield from (at.children[each] for at in owners for _, each in at.bindings[name] if each in at.children)

    def _options(self, name: str, scope: Scope, nodes: Sequence[ast.AST]) -> Key:
        given = sorted((each for node in nodes for each in registrations.options(node)), key=ast.dump)
        return self._checks((scope.file, f"the options of {name}"), [(scope, each) for each in given])

    def _add_checks(self, functions: Iterable[Scope]) -> None:
        """A framework checks and converts a call's arguments by their annotations, unless the gateway serves it."""
        for scope in functions:
            code = [(scope.parent or scope, each) for each in types_of(scope.node)]
            types = self._checks((scope.file, f"the argument types of {scope.name}"), code)
            self.outline.units[self.unit((scope.file, f"the call of {scope.name}"), "dispatch", ())].uses.add(types)

    def _checks(self, key: Key, code: Code) -> Key:
        """With the models that it names, their bases, and the models that they nest."""
        models = reached(self._classes_in(node for _, node in code), lambda model: self._classes_in([model.node]))
        ordered = sorted(models, key=lambda model: (model.name, model.file))
        fields = ((model, each) for model in ordered for each in model.node.body if isinstance(each, ast.AnnAssign))
        types = [(model, ast.List([*checks_in(field.annotation)])) for model, field in fields]
        members = ((model, name) for model in ordered for name, each in model.bindings.items() if not is_function(each))
        self.outline.units[self.unit(key, "value", [*code, *types])].uses |= {self.binding(*each) for each in members}
        return key

    def _registers(self, decorator: ast.expr, scope: Scope) -> bool:
        """`@agent.tool` gives the tool to an agent. `@function_tool` leaves that to other code."""
        called = decorator.func if isinstance(decorator, ast.Call) else decorator
        if not (isinstance(called, ast.Attribute) and isinstance(called.value, ast.Name)):
            return False
        found = scope.defining(called.value.id)
        imported = found and found.imports.get(called.value.id)
        return not (found and imported) or self.modules.find(found.file, imported) is not None
