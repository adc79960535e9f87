"""What an agent's source shows of how it is started and of what its entry point takes, read without running it."""

import ast
import json
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from kernel.documents import Json
from replay.config import Launcher, ServiceRequest
from replay.sources.trees import Tree

_FUNCTION = ast.FunctionDef, ast.AsyncFunctionDef
_SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx")
_NOT_THE_AGENT = re.compile(r"(^|/)(tests?/|test_|conftest|dist/)|\.(test|spec|d)\.")
_SAID = {"message", "messages", "user_message", "user_input", "question", "prompt", "query"}
_SERVES = re.compile(r"\.listen\(|\bserve\(|\b(uvicorn|gunicorn|flask run|next start)\b|HTTPServer\(|\$PORT")
_ROUTE = re.compile(r"""(?:\.post\(|\.route\(|(?:url|path|pathname) *[!=]==? *)["'](/[\w/-]*)["']""")
_BODIES = {
    r"convertToModelMessages|UIMessage\b": {"messages": "{{ui_messages}}"},
    r"\{ *messages\b[^}]*\} *= *(await|JSON|req)|body\.messages": {"messages": "{{messages}}"},
    r"\{ *prompt\b[^}]*\} *= *(await|JSON|req)|body\.prompt": {"prompt": "{{message}}"},
}

_TYPES: dict[str, type] = {"str": str, "int": int, "float": float, "bool": bool, "dict": dict, "list": list}
_TYPES |= {"mapping": dict, "sequence": list, "tuple": list, "set": list, "decimal": float}


class Parameter(NamedTuple):
    kind: type | None = None
    """The JSON type that it takes, where that is known."""
    required: bool = False


class Parameters(NamedTuple):
    named: dict[str, Parameter]
    closed: bool
    """It takes no others."""


def code_of(tree: Tree) -> dict[str, str]:
    """The deepest files first, so that the one nearest the top has the last word."""
    files = sorted(tree.files, key=lambda file: -file.name.count("/"))
    return {
        file.name: file.content.decode("utf-8-sig", "replace")
        for file in files
        if file.name.endswith((".py", "package.json", *_SCRIPTS)) and not _NOT_THE_AGENT.search(file.name)
    }


def decorated_agents(code: Mapping[str, str]) -> dict[str, str]:
    """Each agent's name, and its entry point."""
    return {
        agent: f"{_module(name)}:{function}"
        for name, text in code.items()
        if name.endswith(".py") and "resolveai_sdk" in text
        for agent, function in _decorated(_statements(text))
    }


def likely_launchers(code: Mapping[str, str]) -> list[Launcher]:
    """Ways to start an agent that has no line of ours: a package's `start`, a script, or a Python function."""
    start = _scripts(code).get("start")
    scripts = [name for name, text in code.items() if name.endswith(_SCRIPTS) and re.search(r"stdin|\.listen\(", text)]
    if start:
        return [program(code, ["npm", "start", "--silent"] if re.search(r"[&|;=$]", start) else shlex.split(start))]
    if scripts:
        return [program(code, ["node" if name.endswith("js") else "tsx", name]) for name in scripts]
    return [
        Launcher(f"{_module(name)}:{node.name}")
        for name, text in code.items()
        for node in (_statements(text) if name.endswith(".py") else ())
        if isinstance(node, _FUNCTION) and not node.decorator_list
        if node.args.args and node.args.args[0].arg in _SAID and not node.name.startswith("_")
    ]


def program(code: Mapping[str, str], command: list[str], path: str | None = None) -> Launcher:
    """The command, with what its source shows of a build step, a route and the body that it takes."""
    stems = {PurePosixPath(word).stem for word in command}
    named = [text for name, text in code.items() if PurePosixPath(name).stem in stems]
    text = "\n".join((shlex.join(command), *(named or code.values())))
    build = ("npm", "run", "build") if "build" in _scripts(code) and code.keys().isdisjoint(command) else ()
    body = next((body for sign, body in _BODIES.items() if re.search(sign, text)), None)
    launcher = Launcher(command=tuple(command), build=build, input=body)
    if not path and not _SERVES.search(text):
        return launcher
    files = (found[1] for name in code if (found := re.search(r"app(/api/[\w/-]+)/route\.", name)))
    routes = sorted((*_ROUTE.findall(text), *files), key=lambda route: not re.search("chat|agent|ask", route))
    return replace(launcher, request=ServiceRequest(path or next(iter(routes), "/")))


def _scripts(code: Mapping[str, str]) -> dict[str, Json]:
    with suppress(KeyError, TypeError, ValueError):
        return dict(json.loads(code["package.json"])["scripts"])
    return {}


def _statements(source: str | bytes) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError):
        return ast.parse(source).body
    return []


def _module(file: str) -> str:
    parts = PurePosixPath(file.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")).parts
    return ".".join(parts) if all(part.isidentifier() for part in parts) else file


def _decorated(body: list[ast.stmt]) -> Iterator[tuple[str, str]]:
    constants = {
        ast.unparse(node.targets[0]): node.value.value
        for node in body
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    }
    for function in (node for node in body if isinstance(node, _FUNCTION)):
        for decorator in function.decorator_list:
            called, arguments = (decorator.func, decorator.args) if isinstance(decorator, ast.Call) else (decorator, [])
            if ast.unparse(called).rpartition(".")[2] != "agent":
                continue
            if not arguments:
                yield function.name, function.name
            elif isinstance(name := constants.get(ast.unparse(arguments[0]), getattr(arguments[0], "value", 0)), str):
                yield name, function.name


def entry_parameters(source: Path, entry: str) -> Parameters | None:
    """The entry point's parameters. None unless it is a function that its module defines."""
    module, _, name = entry.partition(":")
    stem = module.removesuffix(".py") if module.endswith(".py") else module.replace(".", "/")
    files = (root / f"{stem}{end}" for root in (source, source / "src") for end in (".py", "/__init__.py"))
    try:
        body = _statements(next(filter(Path.is_file, files)).read_bytes())
    except (StopIteration, OSError):
        return None
    functions = {node.name: node for node in body if isinstance(node, _FUNCTION)}
    return _parameters(functions[name].args) if name in functions else None


def _parameters(arguments: ast.arguments) -> Parameters:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    named = {}
    for argument, default in zip([*positional, *arguments.kwonlyargs], defaults, strict=True):
        kind = _kind(argument.annotation, default)
        # One of another type may be a client or a context, which a replay supplies.
        named[argument.arg] = Parameter(kind, required=default is None and kind is not None)
    return Parameters(named, closed=arguments.kwarg is None)


def _kind(annotation: ast.expr | None, default: ast.expr | None) -> type | None:
    if annotation is None:
        return _TYPES.get(type(default.value).__name__) if isinstance(default, ast.Constant) else None
    words = re.findall(r"\w+", ast.unparse(annotation).lower())
    named = (word for word in words if word not in ("typing", "optional", "annotated", "union", "none"))
    return _TYPES.get(next(named, ""))
