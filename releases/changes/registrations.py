"""The ways in which Python source shows a function to be a tool, and where it hands a model's calls to them."""

import ast
import re
from collections.abc import Iterator, Sequence

from releases.changes.units import TIME_LIMIT, TOOL_CALL, TURN_LIMIT

FOR_READERS = re.compile(r"description(_override)?|title|examples|docstring_\w+|tags|strict\w*")
_DECORATOR = re.compile(r"(^|_)tool(_|$)|^context$|^kernel_function$")
_CALLBACK = re.compile(r"(?<![a-z])(before|after|on|pre|post)_tool")
_MIDDLEWARE = re.compile(rf"tool_(call|use|input|output|error|result)|{_CALLBACK.pattern}")
_TAKES_TOOLS = re.compile(r"tools$|^ToolNode$|^FunctionToolset$|^functions$", re.IGNORECASE)
_MAKES_TOOL = re.compile(r"Tool$|^from_(function|defaults)$|^(function_|add_|register_|create_\w+_)?tool$")
_BODIES = ("func", "fn", "async_fn", "function", "coroutine", "on_invoke_tool", "retriever", "partial_params")
_SCHEMA_KEYS = {"parameters", "input_schema", "inputSchema"}
_LOOPS = (ast.For, ast.AsyncFor)


def last_name(node: ast.AST) -> str:
    """`tool`, of `agent.tool(retries=2)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def is_tool_decorator(node: ast.expr) -> bool:
    return bool(_DECORATOR.search(name := last_name(node))) and not _MIDDLEWARE.search(name)


def given_name(node: ast.AST) -> str | None:
    """The name that a decorator or a constructor gives its tool."""
    if not isinstance(node, ast.Call):
        return None
    named = [each.value for each in node.keywords if each.arg in ("name", "name_override")]
    return next((text for each in (*named, *node.args[:1]) if (text := text_of(each)) and " " not in text), None)


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def listed_tools(node: ast.AST) -> Iterator[ast.AST]:
    """The names and functions that it lists as tools: in a schema, in `declare`, or in a list called `tools`."""
    lists: Sequence[ast.AST | None] = ()
    match node:
        case ast.Dict():
            entries = {text_of(key): value for key, value in zip(node.keys, node.values, strict=True)}
            lists = [entries.get("name")] if _SCHEMA_KEYS & entries.keys() and text_of(entries.get("name")) else []
        case ast.Call() if last_name(node) == "declare":
            lists = [each.value for each in node.keywords]
        case ast.Call() if _TAKES_TOOLS.search(last_name(node)) or _MAKES_TOOL.search(last_name(node)):
            lists = node.args[:1]
        case (
            ast.keyword(str(name), value)
            | ast.Assign([ast.Name(name)], value)
            | ast.AnnAssign(ast.Name(name), _, value)
        ):
            if _TAKES_TOOLS.search(name) and isinstance(value, ast.List | ast.Tuple | ast.Dict):
                lists = value.keys if isinstance(value, ast.Dict) else [value]
    for each in filter(None, lists):
        elements = each.elts if isinstance(each, ast.List | ast.Tuple) else [each]
        yield from (one for one in elements if text_of(one) or isinstance(one, ast.Name | ast.Attribute))


def bodies_by_name(node: ast.AST) -> Iterator[tuple[str, list[ast.expr], bool]]:
    """Code that goes by another name than its own, and whether that is surely a tool's.

    It is an entry of a dictionary, alone or in a row, or what a tool's constructor is given.
    """
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if (code := list(filter(_is_code, _row(value) or [value]))) and (name := text_of(key)):
                yield name, code, False
    elif isinstance(node, ast.Call) and _MAKES_TOOL.search(last_name(node)):
        code = [each for each in node.args[:2] if not text_of(each)]
        code += [each.value for word in _BODIES for each in node.keywords if each.arg == word]
        if code and (name := given_name(node) or last_name(code[0])):
            yield name, code, True


def options(node: ast.AST) -> list[ast.keyword]:
    """What a tool's decorator or constructor, or a statement of its class, tells the framework to do round a call."""
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            given = [ast.keyword(name, value)] if re.search("schema|handle_|return_direct", name) else []
        case _:
            given = getattr(node, "keywords", [])
    left_out = (*_BODIES, "name", "name_override")
    return [each for each in given if each.arg not in left_out and not FOR_READERS.fullmatch(each.arg or "")]


def is_callback(node: ast.keyword) -> bool:
    """It gives a framework code to run around each tool call."""
    return bool(_CALLBACK.match(node.arg or "")) or node.arg == "handle_tool_errors"


def descriptions_in(table: ast.Dict) -> Iterator[ast.expr]:
    """The texts in rows such as `"refund": (pay, "Pays an order back.", {...})`, which only a model reads."""
    return (each for value in table.values for each in _row(value) if " " in (text_of(each) or ""))


def dispatch_in(body: Sequence[ast.AST]) -> list[ast.AST]:
    """The innermost loops over a model's tool calls or, with none, the statements that take a call's arguments."""
    own = list(own_nodes(body))
    loops = [node for node in own if isinstance(node, _LOOPS) and last_name(node.iter) != "range" and _handles(node)]
    if innermost := [node for node in loops if not any(each in loops for each in own_nodes(node.body))]:
        # The gateway makes the model's further turns, so the limit on them is not met either.
        outer = (node for node in own if isinstance(node, ast.While | ast.For) and node not in innermost)
        around = [node for node in outer if any(each in innermost for each in own_nodes(node.body))]
        return [*innermost, *(node.test if isinstance(node, ast.While) else node.iter for node in around)]
    simple = (node for node in own if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return))
    limits = (node for node in own if isinstance(node, ast.keyword) and TURN_LIMIT.fullmatch(node.arg or ""))
    return [*(node for node in simple if _maps_calls(node) or _takes_arguments(node)), *limits]


def time_limits(node: ast.AST) -> list[ast.AST]:
    """The seconds that this node allows for something."""
    if isinstance(node, ast.keyword):
        return [node.value] if TIME_LIMIT.search(node.arg or "") else []
    return [*node.args[-1:]] if isinstance(node, ast.Call) and TIME_LIMIT.search(last_name(node)) else []


def own_nodes(body: Sequence[ast.AST]) -> Iterator[ast.AST]:
    due = list(reversed(body))
    while due:
        if not isinstance(node := due.pop(), ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node
            due += reversed(list(ast.iter_child_nodes(node)))


def _row(node: ast.expr) -> list[ast.expr]:
    """The parts of a tool's row in a table, which has a function and a schema. Empty for anything else."""
    parts = node.elts if isinstance(node, ast.Tuple | ast.List) else []
    return parts if any(map(_is_code, parts)) and any(isinstance(each, ast.Dict) for each in parts) else []


def _is_code(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Attribute | ast.Lambda) or last_name(node) == "partial"


def _handles(loop: ast.For | ast.AsyncFor) -> bool:
    """A loop over whole turns mentions tool calls too, and asks the model."""
    asks = any(isinstance(each, ast.keyword) and each.arg in ("tools", "messages") for each in ast.walk(loop))
    return _mentions_call(loop) and not asks


def _maps_calls(node: ast.AST) -> bool:
    return any(isinstance(each, ast.comprehension) and _mentions_call(each.iter) for each in ast.walk(node))


def _takes_arguments(node: ast.AST) -> bool:
    return any((text_of(each) or last_name(each)) == "arguments" for each in ast.walk(node))


def _mentions_call(node: ast.AST) -> bool:
    words = (text_of(each) or last_name(each) for each in ast.walk(node))
    return any(word.isidentifier() and TOOL_CALL.search(word) for word in words)
