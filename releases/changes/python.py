"""An outline of Python source: its functions and values, and what each of them uses."""

import ast
import builtins
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from releases.changes import registrations
from releases.changes.answer_path import AnswerPath
from releases.changes.arguments import bind_arguments
from releases.changes.later_rounds import later_rounds
from releases.changes.log_lines import only_logs
from releases.changes.modules import Modules
from releases.changes.registrations import given_name, is_tool_decorator, text_of
from releases.changes.resources import Resources
from releases.changes.scopes import ANY_VARIABLE, Function, Import, Scope
from releases.changes.units import DISPATCH, FOR_THE_MODEL, Key, Kind, Lines, Outline, Unit, reached, setter_of

Code: TypeAlias = Sequence[tuple[Scope, ast.AST]]

_METHOD, _FUNCTION, _REGISTERED = range(3)
"""How strong a unit's claim is to be the tool of its name."""
_COMMON = {name for kind in (dict, list, str, set, Path) for name in dir(kind)}
_COMMON |= {"run", "invoke", "create", "execute", "call", "send", "post", "close"}
"""Methods that libraries' objects have too, so that the name alone says little of whose is meant."""
_UNREAD = {"ctx", "annotation", "returns", "type_comment", "type_params", "kind", "simple"}
"""Parts of the syntax tree that change nothing in what a body does."""
_SILENT = (ast.Global, ast.Nonlocal, ast.Match)
"""Statements that run no line of their own."""
_READS_STDOUT = re.compile(r"\w*(stdout|stdio|subprocess|popen|check_output|mcp)\w*", re.IGNORECASE)
"""With such a name in the source, what is printed may be a tool's answer or break a server's protocol."""
_MODEL_SETTING = re.compile(rf"(^|_)(model(_name|_id)?|temperature)$|{FOR_THE_MODEL.pattern}", re.IGNORECASE)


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
        scopes = [scope for module in modules.scopes.values() for scope in module.walk()]
        for scope in scopes:
            for name in scope.bindings if isinstance(scope.node, ast.ClassDef) else ():
                self._members[name].append(scope)
        nodes = (node for module in modules.scopes.values() for node in ast.walk(module.node))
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
            _Reader(self, self.outline.units[key]).read(code)

    def binding(self, scope: Scope, name: str) -> Key:
        code = scope.bindings[name]
        kind: Kind = "function" if _is_function(code) else "value"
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


class _Reader:
    """Spells out one unit's code in a form that only a change of meaning alters, and notes what it uses."""

    def __init__(self, source: PythonOutline, unit: Unit) -> None:
        self._source, self._unit = source, unit
        self._words: list[str | tuple[int]] = []
        """A local variable is its number."""
        self._locals: dict[str, int] = {}
        self._inside: set[Scope] = set()
        self._strings: set[str] = set()
        self._paths: set[str] = set()
        self._keys: set[int] = set()
        self._descriptions: set[ast.AST] = set()
        self._taken: dict[ast.AST, str] = {}
        """For what names a field, the entry that is then taken of that."""

    def read(self, code: Code) -> None:
        for scope, node in code:
            if self._unit.kind == "dispatch":
                # Its function's variables hold the conversation, and so the prompt, which every trial tests.
                self._inside.add(scope)
            if isinstance(node, ast.ClassDef):
                self._class(scope.children[node], node)
            else:
                self._node(scope, node)
            if isinstance(node, ast.AnnAssign) and _is_settings(scope.node):
                self._strings |= self._source.resources.settings_for(registrations.last_name(node.target))
            if isinstance(node, Function):
                self._unit.span = node.lineno, node.end_lineno or node.lineno
        self._unit.digest, self._unit.spelling = _digest(self._words), self._words
        self._unit.uses |= self._source.resources.named_in(self._strings, self._paths)
        self._unit.uses.update(key for text in self._strings for key in self._source.fields(f"${text}"))
        self._unit.words |= {text for text in self._strings if text.isidentifier()}

    def _class(self, scope: Scope, node: ast.ClassDef) -> None:
        """Its fields and methods are units of their own, so that a prompt beside a tool's setting is not the tool's."""
        self._value(scope, [*node.bases, *node.decorator_list])
        special = [name for name, code in scope.bindings.items() if node.name == "Config" or _is_implicit(name, code)]
        self._unit.uses |= {self._source.binding(scope, name) for name in special}

    def _node(self, scope: Scope, node: ast.AST, parent: ast.AST | None = None) -> None:
        start = len(self._words)
        match node:
            case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom() | ast.Pass():
                return
            case ast.Call() if self._unit.kind == "dispatch" and node in self._source.requests:
                self._words.append("a request")
            case ast.Expr() if only_logs(scope, node, stdout_is_read=self._source.stdout_is_read):
                return
            case ast.keyword("description"):
                return
            case ast.Constant() if node in self._descriptions:
                return
            case ast.keyword(str(name)) if self._unit.kind == "value" and self._is_for_the_model(name, parent):
                return
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._function(scope, node)
                return
            case ast.Name() | ast.Attribute() | ast.Subscript() if self._reference(scope, node):
                return
            case ast.AnnAssign(target, _, value):
                self._fields(scope, ast.Assign([target], value or ast.Constant(None)))
            case _:
                self._note(scope, node, parent)
                self._fields(scope, node)
        if isinstance(node, ast.stmt) and not hasattr(node, "body") and not isinstance(node, _SILENT):
            self._statement(start, (node.lineno, node.end_lineno or node.lineno))
        elif isinstance(node, ast.expr) and isinstance(parent, ast.If | ast.While | ast.For):
            self._statement(start, (parent.lineno, node.end_lineno or node.lineno))

    def _is_for_the_model(self, keyword: str, call: ast.AST | None) -> bool:
        """A field of one of the source's own classes is a unit by itself, and counts where a tool reads it."""
        is_own = call is not None and registrations.last_name(call) in self._source.classes
        return bool(FOR_THE_MODEL.search(keyword)) or (is_own and keyword in ("model", "temperature"))

    def _fields(self, scope: Scope, node: ast.AST) -> None:
        self._words.append(type(node).__name__)
        for name, value in ast.iter_fields(node):
            if name not in _UNREAD:
                self._value(scope, value, node)

    def _value(self, scope: Scope, value: object, parent: ast.AST | None = None) -> None:
        if isinstance(value, ast.AST):
            self._node(scope, value, parent)
        elif isinstance(value, list):
            for each in value:
                self._value(scope, each, parent)
            self._words.append("]")
        else:
            self._words.append(ascii(value))

    def _statement(self, start: int, lines: Lines) -> None:
        words = [word if isinstance(word, str) else "_" for word in self._words[start:]]
        self._unit.statements.append((_digest(words), lines))

    def _function(self, scope: Scope, node: Function) -> None:
        inner = scope.children.get(node, scope)
        self._inside.add(inner)
        self._value(scope, [each for each in node.decorator_list if not is_tool_decorator(each)])
        self._value(scope, node.args)
        self._value(inner, node.body, node)

    def _note(self, scope: Scope, node: ast.AST, parent: ast.AST | None) -> None:
        is_key = id(node) in self._keys
        if (outer := _field(node)) and (inner := _field(outer.of)):
            self._taken[inner.named_by] = outer.name
        if name := getattr(node, "attr", None) or (not is_key and text_of(node)):
            self._unit.entries.setdefault(name.casefold(), set()).add(self._taken.get(node, "").casefold())
        if (text := text_of(node)) and len(text) < 200 and not is_key:
            self._strings.add(text)
            self._paths.update([] if isinstance(parent, ast.Dict | ast.Subscript | ast.Compare) else [text])
        elif isinstance(node, ast.Dict):  # To write a key is not to read it.
            self._keys.update(map(id, node.keys))
            self._descriptions.update(registrations.descriptions_in(node))
        elif isinstance(node, ast.arg):
            self._unit.words.add(node.arg)
        elif isinstance(node, ast.Attribute):
            self._unit.words.add(node.attr)
            root = _root(node)
            owner = scope.owner if isinstance(node.value, ast.Name) and root == "self" else None
            if owner and node.attr in owner.bindings:
                self._unit.uses.add(self._source.binding(owner, node.attr))
                return
            self._unit.uses.update(self._source.members(node.attr, scope))
            if isinstance(node.ctx, ast.Load) and scope.takes(root):
                self._unit.uses.update(self._source.fields(f".{node.attr}"))

    def _reference(self, scope: Scope, node: ast.expr) -> bool:
        """Spell a name, or a dotted path through modules, as what it stands for. False for any other expression."""
        if isinstance(node, ast.Subscript):
            return self._entry(scope, node)
        found = self._source.modules.resolve(scope, node)
        match found:
            case (Scope() as owner, str(name)) if owner in self._inside and not _is_function(owner.bindings[name]):
                self._words.append((self._locals.setdefault(name, len(self._locals)),))
            case (Scope() as owner, str(name)):
                self._words.append(name)
                self._use(owner, name)
                if scope in self._inside:
                    self._unit.mentions.setdefault(self._source.binding(owner, name), []).append(node.lineno)
            case Import(module, _, name):
                self._words.append(f"{module}.{name}" if name else module)
                self._unit.uses |= self._source.resources.package(module.partition(".")[0])
                is_environment = name in ("environ", "getenv") or "environ" in module
                self._unit.uses.update(
                    self._source.fields(ANY_VARIABLE if is_environment else module.partition(".")[0])
                )
            case str(file):
                self._use_module(file)
            case None if isinstance(node, ast.Name):  # A built-in, or a comprehension's or lambda's own variable.
                builtin = hasattr(builtins, node.id)
                self._words.append(node.id if builtin else (self._locals.setdefault(node.id, len(self._locals)),))
            case _:
                return False
        return True

    def _use(self, owner: Scope, name: str) -> None:
        self._unit.uses.add(self._source.binding(owner, name))
        self._unit.uses.update(() if owner.parent else self._source.fields(name))
        for _, node in owner.bindings[name]:
            # A tool that makes an object may hand all of it on.
            if isinstance(node, ast.ClassDef) and self._unit.kind == "function":
                made = owner.children[node]
                fields = (each for each, code in made.bindings.items() if each == "__init__" or not _is_function(code))
                given = (each for each in fields if not (_is_settings(node) and _MODEL_SETTING.search(each)))
                self._unit.uses |= {self._source.binding(made, each) for each in given}

    def _use_module(self, file: str) -> None:
        """As a whole, as `getattr(tools, name)` does."""
        self._words.append("module")
        if module := self._source.modules.scopes.get(file):
            self._unit.uses |= {
                self._source.binding(module, each.node.name)
                for each in module.children.values()
                if isinstance(each.node, Function)
            }
        else:
            self._unit.uses.add((file, ""))

    def _entry(self, scope: Scope, node: ast.Subscript) -> bool:
        """`SETTINGS["limit"]` uses one entry of a constant dictionary, and not the prompt beside it."""
        match self._source.modules.resolve(scope, node.value), text_of(node.slice):
            case (Scope() as owner, str(name)), str(key) if not owner.parent and len(code := owner.bindings[name]) == 1:
                if isinstance(table := getattr(code[0][1], "value", None), ast.Dict):
                    values = [
                        (owner, value)
                        for each, value in zip(table.keys, table.values, strict=True)
                        if text_of(each) == key
                    ]
                    if values:
                        self._unit.words.add(key)
                        self._words.append(entry := f"{name}[{key!r}]")
                        self._unit.uses.add(self._source.unit((owner.file, entry), "value", values))
                        return True
        return False


class _Field(NamedTuple):
    of: ast.AST
    name: str
    named_by: ast.AST


def _field(node: ast.AST) -> _Field | None:
    """`of["name"]`, `of.get("name")` or `of.name`."""
    match node:
        case ast.Subscript(of, key) | ast.Call(ast.Attribute(of, "get"), [key, *_]) if name := text_of(key):
            return _Field(of, name, key)
        case ast.Attribute(of, attribute) if attribute != "get":
            return _Field(of, attribute, node)
    return None


def _digest(words: object) -> str:
    return hashlib.sha256(ascii(words).encode()).hexdigest()


def _is_function(code: Code) -> bool:
    return any(isinstance(node, Function) for _, node in code)


def _is_implicit(name: str, code: Code) -> bool:
    """A member of a class that Python or pydantic uses, though no code names it."""
    decorators = (each for _, node in code for each in getattr(node, "decorator_list", ()))
    validates = any(registrations.last_name(each).endswith("validator") for each in decorators)
    is_special = name.startswith("__") and name != "__init__"
    return validates or is_special or name in ("model_config", "model_post_init", "Config")


def _is_settings(node: ast.AST) -> bool:
    return isinstance(node, ast.ClassDef) and "BaseSettings" in map(registrations.last_name, node.bases)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
