"""Spelling out one unit of Python, and noting what it uses."""

import ast
import builtins
import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from releases.changes import registrations
from releases.changes.annotations import checks_in, types_of, undescribed
from releases.changes.log_lines import only_logs
from releases.changes.lookups import field_of, searched_in
from releases.changes.registrations import is_tool_decorator, last_name, text_of
from releases.changes.scopes import ANY_VARIABLE, Function, Import, Scope
from releases.changes.units import FOR_THE_MODEL, Key, Lines, Unit

if TYPE_CHECKING:
    from releases.changes.python import PythonOutline

Code: TypeAlias = Sequence[tuple[Scope, ast.AST]]

_UNREAD = {"ctx", "annotation", "returns", "type_comment", "type_params", "kind", "simple"}
"""Parts of the syntax tree that change nothing in what a body does."""
_SILENT = (ast.Global, ast.Nonlocal, ast.Match)
"""Statements that run no line of their own."""
_DESCRIBED = re.compile(r"^field$|tool|function|agent|schema", re.IGNORECASE)
_MODEL_SETTING = re.compile(rf"(^|_)(model(_name|_id)?|temperature)$|{FOR_THE_MODEL.pattern}", re.IGNORECASE)


class Reader:
    """Spells out one unit's code in a form that only a change of meaning alters, and notes what it uses."""

    def __init__(self, source: "PythonOutline", unit: Unit) -> None:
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
            if self._unit.kind in ("dispatch", "caller"):
                # Its function's variables hold the conversation, and so the prompt, which every trial tests.
                self._inside.add(scope)
            elif node in scope.effects:
                self._unit.uses.update(self._source.calls(scope))
            if isinstance(node, ast.ClassDef):
                self._class(scope.children[node], node)
            else:
                self._node(scope, node)
            if isinstance(node, ast.AnnAssign) and _is_settings(scope.node):
                self._strings |= self._source.resources.settings_for(last_name(node.target))
            if isinstance(node, Function):
                self._unit.span = node.lineno, node.end_lineno or node.lineno
        self._unit.digest, self._unit.spelling = _digest(self._words), self._words
        self._unit.uses |= self._source.resources.named_in(self._strings, self._paths)
        self._unit.uses.update(key for text in self._strings for key in self._source.fields(f"${text}"))
        self._unit.words |= {text for text in self._strings if text.isidentifier()}

    def _class(self, scope: Scope, node: ast.ClassDef) -> None:
        """Its fields and methods are units of their own, so that a prompt beside a tool's setting is not the tool's."""
        self._value(scope, [*node.bases, *node.decorator_list])
        numbered = (each for each in node.body if isinstance(each, ast.Assign) and last_name(each.value) == "auto")
        self._words += (last_name(each.targets[0]) for each in numbered)
        special = [name for name, code in scope.bindings.items() if node.name == "Config" or _is_implicit(name, code)]
        self._unit.uses |= {self._source.binding(scope, name) for name in special}

    def _node(self, scope: Scope, node: ast.AST, parent: ast.AST | None = None) -> None:
        start = len(self._words)
        match node:
            case _ if self._does_nothing(scope, node, parent):
                return
            case ast.Call() if self._unit.kind == "dispatch" and node in self._source.requests:
                self._words.append("a request")
            case ast.Call() if (plain := undescribed(node)) is not node:
                self._node(scope, plain)
            case ast.Call() if last_name(node) == "load_dotenv":  # What is imported before it finds no settings.
                self._value(scope, [self._source.modules.imports_before(scope, node.lineno), node.args, node.keywords])
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._function(scope, node)
                return
            case ast.Name() | ast.Attribute() | ast.Subscript() if self._reference(scope, node, parent):
                return
            case ast.Assign() | ast.Expr() if self._is_registration(scope, node):
                used = set(self._unit.uses)
                self._fields(scope, node)
                self._unit.uses &= used
            case ast.AnnAssign(target, annotation, value):
                self._fields(scope, ast.Assign([target], value or ast.Constant(...)))
                for check in checks_in(annotation) if self._validates(scope) else ():
                    self._node(scope, check)
            case _:
                self._note(scope, node, parent)
                self._fields(scope, node)
        if isinstance(node, ast.stmt) and not hasattr(node, "body") and not isinstance(node, _SILENT):
            self._statement(start, (node.lineno, node.end_lineno or node.lineno))
        elif isinstance(node, ast.expr) and isinstance(parent, ast.If | ast.While | ast.For):
            self._statement(start, (parent.lineno, node.end_lineno or node.lineno))

    def _does_nothing(self, scope: Scope, node: ast.AST, parent: ast.AST | None) -> bool:
        """Nothing, that is, to a tool. A `description` that a function gives to anything else may be sent."""
        match node:
            case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom() | ast.Pass():
                return True
            case ast.Expr():
                return only_logs(scope, node, stdout_is_read=self._source.stdout_is_read)
            case ast.keyword("description"):
                return scope not in self._inside or bool(_DESCRIBED.search(last_name(parent or node)))
            case ast.keyword(str(name)):
                return self._unit.kind == "value" and self._is_for_the_model(name, parent)
        return node in self._descriptions

    def _is_registration(self, scope: Scope, node: ast.AST) -> bool:
        """To be put in a table by a decorator is not to use the rest of that table."""
        return self._unit.kind == "function" and node in scope.effects and self._source.is_registrar(scope)

    def _validates(self, scope: Scope) -> bool:
        bases = (base for each in self._source.lineage(scope) for base in getattr(each.node, "bases", ()))
        return any(last_name(base) in ("BaseModel", "BaseSettings", "SQLModel") for base in bases)

    def _is_for_the_model(self, keyword: str, call: ast.AST | None) -> bool:
        """A field of one of the source's own classes is a unit by itself, and counts where a tool reads it."""
        is_own = call is not None and last_name(call) in self._source.classes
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
        if "validate_call" in map(last_name, node.decorator_list):
            self._value(scope, types_of(node))
        self._value(inner, node.body, node)

    def _note(self, scope: Scope, node: ast.AST, parent: ast.AST | None) -> None:
        is_key = id(node) in self._keys
        if table := searched_in(node):
            self._unit.searched.update(self._origins(scope, table))
        if (outer := field_of(node)) and (inner := field_of(outer.of)):
            self._taken[inner.named_by] = outer.name
        elif outer and isinstance(node, ast.Call) and len(node.args) > 1 and node.args[0] is outer.named_by:
            self._taken[outer.named_by] = text_of(node.args[1]) or ""  # As in `parser.get("model", "name")`.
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
                heirs = (each for each in self._source.heirs[owner] if node.attr in each.bindings)
                self._unit.uses |= {self._source.binding(each, node.attr) for each in heirs}
                return
            self._unit.uses.update(self._source.members(node.attr, scope))
            if isinstance(node.ctx, ast.Load) and scope.takes(root):
                self._unit.uses.update(self._source.fields(f".{node.attr}"))

    def _origins(self, scope: Scope, table: ast.AST, *, is_local: bool = False) -> Iterator[Key]:
        """The units or files that it comes from, directly or by way of one local variable."""
        for part in ast.walk(table) if is_local else [table]:
            yield from ((name, "") for name in self._source.resources.files_named(text_of(part) or ""))
            match self._source.modules.resolve(scope, part) if isinstance(part, ast.expr) else None:
                case (Scope() as owner, str(name)) if owner not in self._inside:
                    yield owner.file, owner.qualified(name)
                case (Scope() as owner, str(name)) if not is_local:
                    values = (getattr(node, "value", node) for _, node in owner.bindings[name])
                    for value in (each for each in values if each and not field_of(each)):
                        yield from self._origins(owner, value, is_local=True)

    def _reference(self, scope: Scope, node: ast.expr, parent: ast.AST | None) -> bool:
        """Spell a name, or a dotted path through modules, as what it stands for. False for any other expression."""
        if isinstance(node, ast.Subscript):
            return self._entry(scope, node)
        found = self._source.modules.resolve(scope, node)
        match found:
            case (Scope() as owner, str(name)) if owner in self._inside and not is_function(owner.bindings[name]):
                self._words.append((self._locals.setdefault(name, len(self._locals)),))
            case (Scope(), str(name)) if isinstance(parent, ast.Tuple) and isinstance(parent.ctx, ast.Store):
                self._words.append(name)
            case (Scope() as owner, str(name)):
                self._words.append(name)
                self._use(owner, name, getattr(parent, "attr", ""))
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

    def _use(self, owner: Scope, name: str, taken: str) -> None:
        """A tool that makes an object may hand all of it on. One that only takes a constant of its class does not."""
        self._unit.uses.add(self._source.binding(owner, name))
        self._unit.uses.update(() if owner.parent else self._source.fields(name))
        classes = (owner.children[node] for _, node in owner.bindings[name] if isinstance(node, ast.ClassDef))
        for named in classes if self._unit.kind == "function" else ():
            is_constant = taken in named.bindings and not is_function(named.bindings[taken])
            for made in () if is_constant else self._source.lineage(named):
                fields = (each for each, code in made.bindings.items() if each == "__init__" or not is_function(code))
                given = (each for each in fields if not (_is_settings(made.node) and _MODEL_SETTING.search(each)))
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


def _digest(words: object) -> str:
    return hashlib.sha256(ascii(words).encode()).hexdigest()


def is_function(code: Code) -> bool:
    return any(isinstance(node, Function) for _, node in code)


def _is_implicit(name: str, code: Code) -> bool:
    """A member of a class that Python or pydantic uses, though no code names it."""
    decorators = (each for _, node in code for each in getattr(node, "decorator_list", ()))
    validates = any(last_name(each).endswith("validator") for each in decorators)
    is_special = name.startswith("__") and name != "__init__"
    return validates or is_special or name in ("model_config", "model_post_init", "Config")


def _is_settings(node: ast.AST) -> bool:
    return isinstance(node, ast.ClassDef) and "BaseSettings" in map(last_name, node.bases)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
