"""The generated pages of the reference. `python -m tests.docs.reference` writes them."""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path

import click
from msgspec import inspect as types

import resolveai_sdk
from contracts.contract import Truth
from contracts.rules import AgentRules
from contracts.run import RunDocument
from kernel.documents import Document, plain
from releases.gate.conditions import CONDITIONS
from releases.gate.policy import GatePolicy
from replay.config import AgentSettings
from resolveai.cli import main, start_django

start_django()

from datasets.services.item_changes import ItemChange  # noqa: E402
from datasets.written_items import WrittenItem  # noqa: E402
from evaluation.evaluators.functions import FunctionSettings  # noqa: E402
from investigations.services.reviews import Decision  # noqa: E402
from runs.search.filters import RunFilter  # noqa: E402

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "docs" / "reference"
NOTE = "<!-- Written by `make docs`. Edit the source, not this page. -->"
_SETTING_A_POLICY = """\
`resolveai release policy --agent A` prints the policy as YAML. With a file and `--reason`, it sets the next version, in
which whatever the file leaves out takes the default below. [Conditions](conditions.md) says where each is used."""
_READING_CONDITIONS = """\
A condition is `pass`, `fail`, `inconclusive` or `not_required`. Both `fail` and `inconclusive` block the release, name
their items and give a next step. A trial that could not be judged counts as not passing, on both sides. Capability and
quarantined items are run and reported, and never block. Thresholds are set in the [gate policy](policy.md)."""
_OTHER_SETTINGS = """\
Settings are environment variables, and none is needed on one machine. An empty one is unset, and a wrong value stops
the process with an error. Those for the [data folder](../operations.md), [redaction](../ingest.md#redaction)
and [the SDK](../agents.md#sending) are described with their subjects."""
_FINDING_THE_TOML = """\
Each command and worker reads `./resolveai.toml`, or the file that `RESOLVEAI_TOML` names. Relative paths start from its
folder. [Replay](../replay.md#resolveaitoml) has an example."""
_READING_FIELDS = """\
These are the documents that files and the API hold. [Formats](../formats.md) has examples, and `GET /api/v1/schema/`
has the JSON Schema. An unknown field is an error. Names and ids have 1 to 200 characters."""
_USING_THE_SDK = """\
These are the names in `resolveai_sdk`. The decorators take functions, methods, coroutines and generators. Outside a
run, a tool just runs, and `step`, `outcome` and `annotate` do nothing. [Recording an agent](../agents.md) has more."""
_SETTINGS_MODULES = {
    "storage": "Database",
    "workers": "Workers",
    "web": "Web server",
    "apps": "Models, limits and retention",
    "sign_in": "OpenID Connect",
    "mail": "Mail",
    "logs": "Logs",
}
_NOT_FOR_USERS = {(AgentSettings, "name"), (AgentSettings, "file")}
_TYPE_NAMES = {
    types.AnyType: "any value",
    types.BoolType: "boolean",
    types.DateTimeType: "time",
    types.DictType: "object",
    types.FloatType: "number",
    types.IntType: "integer",
    types.StrType: "text",
}


def commands():
    context = click.Context(main, info_name="resolveai")
    lines = [
        "# Commands",
        "",
        NOTE,
        "",
        "[The reference](../reference.md) has the exit statuses and other conventions.",
    ]
    for name in main.list_commands(context):
        lines += command_lines(main.get_command(context, name), name, context, "##")
    return "\n".join(lines) + "\n"


def command_lines(command, name, parent, level):
    context = click.Context(command, parent, info_name=name, max_content_width=1000)
    text = inspect.cleandoc(command.help or "").replace("\b\n", "")
    lines = ["", f"{level} {context.command_path.removeprefix('resolveai ')}", "", text]
    if isinstance(command, click.Group):
        for each, inner in command.commands.items():
            lines += command_lines(inner, each, context, "###")
        return lines
    lines += ["", f"    {context.command_path} {' '.join(command.collect_usage_pieces(context))}"]
    records = [
        record for each in command.params if isinstance(each, click.Option) if (record := each.get_help_record(context))
    ]
    options = [f"- `{option}`{': ' if meaning else ''}{' '.join(meaning.split())}" for option, meaning in records]
    return [*lines, "", *options] if options else lines


def policy():
    meanings = field_docstrings(GatePolicy)
    settings = (f"- `{name}: {json.dumps(default)}`: {meanings[name]}" for name, default in plain(GatePolicy()).items())
    return page("Gate policy", _SETTING_A_POLICY, "\n".join(settings))


def conditions():
    lines = (f"- `{name}`: {one_line(check.__doc__)}" for name, check in CONDITIONS.items())
    return page("Gate conditions", _READING_CONDITIONS, "\n".join(lines))


def settings():
    subjects = (f"## {title}\n\n" + "\n".join(variables(module)) for module, title in _SETTINGS_MODULES.items())
    return page("Settings", _OTHER_SETTINGS, *subjects)


def variables(module):
    """Each environment variable that a settings module reads, with its default and the docstring below it."""
    body = ast.parse((ROOT / "resolveai" / "settings" / f"{module}.py").read_text()).body
    for statement, following in pairwise([*body, None]):
        for call in ast.walk(statement):
            match call:
                case ast.Call(ast.Name("text" | "words" | "choice" | "number" | "address" as reader), [name, *rest]):
                    has_default = rest and reader != "address" and isinstance(rest[0], ast.Constant)
                    default = f" (default `{rest[0].value}`)" if has_default else ""
                    yield entry(f"`{name.value}`{default}", docstring(following))


def toml():
    tables = {AgentSettings: "`[agents.NAME]`", FunctionSettings: "`[evaluators.NAME]`"}
    return page("resolveai.toml", _FINDING_THE_TOML, *sections(tables))


def fields():
    documents = {
        RunDocument: "Run",
        Truth: "Scenario",
        AgentRules: "Agent rules",
        Decision: "Review",
        WrittenItem: "Written item",
        ItemChange: "Item change",
        RunFilter: "Run filter",
    }
    return page("Fields", _READING_FIELDS, *sections(documents))


def sections(titles):
    """One for each of these types, followed by those of the types that it holds."""
    found = {}
    for kind in titles:
        collect(types.type_info(kind), found)
    for kind, struct in found.items():
        meanings = {name: text for each in kind.__mro__[::-1] for name, text in field_docstrings(each).items()}
        shown = (each for each in struct.fields if (kind, each.name) not in _NOT_FOR_USERS)
        lines = (entry(f"`{each.name}` ({described(each)})", meanings.get(each.name)) for each in shown)
        yield from filter(None, (f"## {titles.get(kind, kind.__name__)}", one_line(kind.__doc__), "\n".join(lines)))


def collect(kind, found):
    match kind:
        case types.StructType() if kind.cls not in found:
            found[kind.cls] = kind
            parts = [each.type for each in kind.fields]
        case types.UnionType(parts):
            pass
        case types.VarTupleType(part) | types.DictType(value_type=part):
            parts = [part]
        case _:
            parts = []
    for each in parts:
        collect(each, found)


def described(field):
    if field.required:
        return f"{type_name(field.type)}; required"
    has_default = isinstance(field.default, (str, int, float)) and field.default not in ("", False)
    return type_name(field.type) + (f"; default `{json.dumps(field.default)}`" if has_default else "")


def type_name(kind):
    match kind:
        case types.UnionType(parts):
            return " or ".join(type_name(each) for each in parts if not isinstance(each, types.NoneType))
        case types.LiteralType(values):
            return ", ".join(f"`{each}`" for each in values)
        case types.EnumType(values):
            return ", ".join(f"`{each.value}`" for each in values)
        case types.VarTupleType(part):
            return f"list of {type_name(part)}"
        case types.DictType(value_type=types.StructType() as part):
            return f"{type_name(part)} by name"
        case types.StructType(struct):
            return f"[{struct.__name__}](#{struct.__name__.lower()})"
    return _TYPE_NAMES[type(kind)]


def sdk():
    return page("SDK", _USING_THE_SDK, *map(function_section, resolveai_sdk.__all__))


def function_section(name):
    function = getattr(resolveai_sdk, name)
    if inspect.isclass(function):
        return f"## {name}\n\n{inspect.getdoc(function)}"
    untyped = [each.replace(annotation=each.empty) for each in inspect.signature(function).parameters.values()]
    return f"## {name}\n\n`{name}{inspect.Signature(untyped)}`\n\n{inspect.getdoc(function)}"


def page(title, *paragraphs):
    return "\n\n".join([f"# {title}", NOTE, *paragraphs]) + "\n"


def entry(name, meaning):
    return f"- {name}: {meaning}" if meaning else f"- {name}"


def one_line(text):
    return " ".join((text or "").split())


def docstring(node):
    match node:
        case ast.Expr(ast.Constant(str(text))):
            return one_line(text)
    return ""


def field_docstrings(kind):
    if not issubclass(kind, Document):
        return {}
    [definition] = ast.parse(inspect.getsource(kind)).body
    return {a.target.id: docstring(b) for a, b in pairwise(definition.body) if isinstance(a, ast.AnnAssign)}


PAGES = {f"{write.__name__}.md": write for write in (commands, settings, toml, fields, sdk, policy, conditions)}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (FOLDER / name).write_text(write())
