"""The Python modules that an agent's entry point can come to import, and what the names in them stand for."""

import ast
import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TypeAlias

from releases.changes.refactors import Refactors
from releases.changes.resources import Resources
from releases.changes.scopes import Import, Scope
from releases.changes.units import is_test, reached

Referent: TypeAlias = tuple[Scope, str] | Import | str
"""A name in one of the source's scopes, something of a package's, or the file of a module."""

NOT_SERVED = re.compile(r"(^|/)_?(scripts?|examples?|evals?|demos?|docs?|bench\w*|notebooks?)(/|[._])")
MIDDLEWARE = re.compile(r"[mM]iddleware|(before|after)_(app_)?request")
_IMPORT = re.compile(r"^ *(?:from|import) .*", re.MULTILINE)
_FINDS_MODULES = {"import_module", "__import__", "iter_modules", "walk_packages", "spec_from_file_location"}


class Modules:
    def __init__(self, resources: Resources, entry: str, refactors: Refactors) -> None:
        self.scopes: dict[str, Scope] = {}
        self.unreadable: set[str] = set()
        """Files in a syntax that this interpreter does not know."""
        self._resources, self._refactors = resources, refactors
        self.find = functools.cache(self._find)
        self._python = [name for name in resources.files if name.endswith(".py")]
        self._by_dotted: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self._python, key=len):
            parts = PurePosixPath(name.removesuffix(".py").removesuffix("/__init__")).parts
            for first in range(len(parts)):
                self._by_dotted[".".join(parts[first:])].append(name)
        module, _, self.entry_name = entry.partition(":")
        start = resources.files_named(module) or self._by_dotted.get(module, [])[:1]
        self.has_entry = any(name.endswith(".py") for name in start)
        self._load_all(list(start) if self.has_entry else self._all())
        self.own = dict(self.scopes)
        """Those that the entry point imports. The rest are its callers', and hold no tools."""
        self._load_all(self._serving(module) if self.has_entry else [])

    def _serving(self, module: str) -> list[str]:
        """The files that import this one, themselves or through another, or that hold middleware."""
        served = (each for each in self._resources.files.values() if each.name.endswith(".py"))
        texts = {each.name: each.content.decode(errors="replace") for each in served if not is_test(each.name)}
        imports = {file: {*re.findall(r"\w+", " ".join(_IMPORT.findall(text)))} for file, text in texts.items()}

        def importing(name: str) -> Iterator[str]:
            stem = re.split(r"[./]", name.removesuffix(".py").removesuffix("/__init__"))[-1]
            return (file for file in imports if stem in imports[file])

        found = reached(importing(module), importing) | {file for file in texts if MIDDLEWARE.search(texts[file])}
        return sorted(file for file in found if not NOT_SERVED.search(file))

    def _load_all(self, due: list[str]) -> None:
        while due:
            if (file := due.pop()) not in self.scopes and file not in self.unreadable:
                due += self._load(file)

    def imports_before(self, scope: Scope, line: int) -> bool:
        """Whether any of the source's own modules is imported above this line."""
        above = (node for node in scope.module.node.body if isinstance(node, ast.Import | ast.ImportFrom))
        return any(any(self._imported(scope.file, node)) for node in above if node.lineno < line)

    def resolve(self, scope: Scope, node: ast.expr) -> Referent | None:
        if isinstance(node, ast.Name):
            return self._look_up(scope.defining(node.id) or scope.module, node.id)
        if not isinstance(node, ast.Attribute):
            return None
        match self.resolve(scope, node.value):
            case Import(module, _, name):
                dotted = f"{module}.{name}" if name else module
                return self._follow(scope.file, Import(dotted, 0, node.attr))
            case str(file) if file in self.scopes:
                inner = self.find(file, Import(node.attr, 1))
                return self._look_up(self.scopes[file], node.attr) or inner
        return None

    def _look_up(self, scope: Scope, name: str, depth: int = 0) -> Referent | None:
        if name in scope.imports and depth < 20:
            return self._follow(scope.file, scope.imports[name], depth + 1)
        if name in scope.bindings:
            return scope, name
        files = (self.find(scope.file, each) for each in scope.starred if depth < 20)
        modules = filter(None, (self.scopes.get(file or "") for file in files))
        return next(filter(None, (self._look_up(module, name, depth + 1) for module in modules)), None)

    def _follow(self, importer: str, imported: Import, depth: int = 0) -> Referent | None:
        file = self.find(importer, imported)
        if imported.name is None:
            return file or imported
        inner = self.find(importer, Import(f"{imported.module}.{imported.name}".lstrip("."), imported.level))
        if file and file != importer and (module := self.scopes.get(file)):
            return self._look_up(module, imported.name, depth) or inner
        return inner or file or imported

    def _find(self, importer: str, imported: Import) -> str | None:
        """None for a package that is not part of the source."""
        folder = PurePosixPath(importer).parent
        if imported.level:
            base = [folder, *folder.parents][: imported.level][-1].joinpath(*imported.module.split("."))
            options = (f"{base}.py", (base / "__init__.py").as_posix())
            return next((name for name in options if name in self._resources.files), None)
        depth = imported.module.count(".") + 1
        roots = {name: _root(name, depth) for name in self._by_dotted.get(imported.module, ()) if name != importer}
        beside = (name for name, root in roots.items() if root == folder and not self._is_package(root))
        return next(beside, None) or next((name for name, root in roots.items() if not self._is_package(root)), None)

    def _is_package(self, folder: PurePosixPath) -> bool:
        return bool(folder.name) and folder.name != "src" and f"{folder}/__init__.py" in self._resources.files

    def _all(self) -> list[str]:
        """Those that are not due yet."""
        rest, self._python = self._python, []
        return [name for name in rest if not is_test(name)]

    def _load(self, file: str) -> list[str]:
        try:
            node = self._refactors.apply(self._resources.files[file], self._by_dotted)
            self.scopes[file] = Scope.of_module(file, node)
        except (SyntaxError, ValueError, RecursionError):
            self.unreadable.add(file)
            return self._all()
        packages = (f"{folder}/__init__.py" for folder in PurePosixPath(file).parents)
        return [*filter(self._resources.files.__contains__, packages), *filter(None, self._imported(file, node))]

    def _imported(self, file: str, module: ast.AST) -> Iterator[str | None]:
        finds_modules = False
        for node in ast.walk(module):
            match node:
                case ast.Import():
                    yield from (self.find(file, Import(alias.name)) for alias in node.names)
                case ast.ImportFrom():
                    dotted = (f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names)
                    yield from (self.find(file, Import(each, node.level)) for each in (node.module or "", *dotted))
                case ast.Constant(str(text)) if len(text) < 200:
                    self._resources.note([text])
                    # A server of the agent's own is started by its path or, after `-m`, by its name.
                    yield from (name for name in self._resources.files_named(text) if name.endswith(".py"))
                    yield from self._by_dotted.get(text, ()) if "." in text or "server" in text else ()
                case ast.Name(name) | ast.Attribute(attr=name) if name in _FINDS_MODULES:
                    finds_modules = True
        yield from self._all() if finds_modules else ()


def _root(file: str, depth: int) -> PurePosixPath:
    """The folder that must be on the path for `file` to have a name of so many parts."""
    parents = PurePosixPath(file.removesuffix("/__init__.py")).parents
    return parents[min(depth, len(parents)) - 1]
