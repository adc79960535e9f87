"""An outline of source that cannot be parsed here, from its tokens and indentation. In doubt a unit takes in more."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename

from kernel.hashes import digest
from releases.changes.resources import Resources
from releases.changes.units import DISPATCH, TOOL_CALL, TURN_LIMIT, Key, Kind, Outline, Unit

SUFFIXES = (
    *(".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"),
    *(".go", ".rb", ".java", ".kt", ".cs", ".rs", ".php", ".swift", ".scala", ".ex", ".sh"),
)

_DECLARES = {"function", "func", "def", "fn", "fun", "const", "let", "var", "val", "class", "static"}
_MAKES_TOOL = re.compile(r"(^t|T)ool$")
_OPENS, _CLOSES = ("(", "[", "{", "${"), (")", "]", "}")
_MAX_BYTES = 2**19
"""Anything larger is a bundle, and counts as one unit."""


class _Token(NamedTuple):
    text: str
    kind: str
    """`name`, `string` or empty."""
    indent: int | None
    """Set on the first of a line."""


_END = _Token("", "", None)


def token_outline(files: Iterable[str], resources: Resources) -> Outline:
    outline = Outline()
    defined: dict[str, list[Key]] = defaultdict(list)
    cut: dict[Key, tuple[Kind, list[_Token]]] = {}
    for file in files:
        if len(resources.files[file].content) > _MAX_BYTES:
            outline.units[file, ""] = Unit("value", resources.files[file].sha256)
            continue
        tokens = _tokens(file, resources.files[file].content.decode(errors="replace"))
        resources.note(token.text for token in tokens if token.kind == "string")
        cut[file, ""] = "value", tokens
        for name, kind, part, shared in _parts(tokens):
            cut.setdefault((file, name), (kind, []))[1].extend(part)
            defined[name] += [(file, name)] if shared and (file, name) not in defined[name] else []
            if any(token.kind == "name" and _MAKES_TOOL.search(token.text) for token in part[1:4]):
                outline.tools.add(name)
    for (file, name), (kind, tokens) in cut.items():
        strings = {token.text for token in tokens if token.kind == "string"}
        spelling = [ascii(token.text) for token in tokens if token.text not in ",;"]
        unit = Unit(kind, digest(spelling), spelling=spelling)
        unit.uses = {key for key in resources.named_in(strings, strings) if not key[0].endswith(SUFFIXES)}
        mentioned = {one.text for one, after in pairwise([*tokens, _END]) if one.kind == "name" and after.text != ":"}
        if kind == "dispatch":  # It adds to the conversation, which holds the prompt.
            mentioned -= {one.text for one, adds in zip(tokens, tokens[2:], strict=False) if adds.text == "push"}
        for keys in (defined.get(each, []) for each in mentioned):
            keys = [key for key in keys if kind != "dispatch" or not _is_answer(cut[key][1])]
            unit.uses.update([key for key in keys if key[0] == file] or keys)
        if name:
            unit.names = {name: 1, re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower(): 1}
        outline.units[file, name] = unit
    return outline


def _tokens(file: str, text: str) -> list[_Token]:
    """Without comments, and without the descriptions that only a model reads."""
    tokens: list[_Token] = []
    indent: int | None = 0
    lexer = get_lexer_for_filename(file.replace(".mts", ".ts").replace(".cts", ".ts"))
    for token_type, value in lexer.get_tokens(text):
        kind = str(token_type).split(".")
        described = [token.text.lower() for token in tokens[-2:]] in (["description", ":"], ["describe", "("])
        if ("String" in kind and "Interpol" not in kind) or (described and value == "+"):
            if (value := value.strip("'\"`")) and not described and "Doc" not in kind:
                tokens.append(_Token(value, "string", indent))
                indent = None
        elif value.isspace() or "Comment" in kind:
            tail = value.rpartition("\n")[2]
            indent = len(tail) if "\n" in value else None if indent is None else indent + len(value)
        else:
            for piece in (
                [value] if "Name" in kind or "Keyword" in kind else re.findall(r"\$\{|[][(){},;]|[^][(){},;\s]+", value)
            ):
                tokens.append(_Token(piece, "name" if "Name" in kind else "", indent))
                indent = None
    return tokens


def _parts(tokens: Sequence[_Token]) -> Iterator[tuple[str, Kind, Sequence[_Token], bool]]:
    """Each with its name, and whether code elsewhere can use it by that name."""
    opened: list[int] = []
    indent = line = 0
    for at, token in enumerate(tokens):
        indent, line = (indent, line) if token.indent is None else (token.indent, at)
        before = [each.text for each in tokens[max(at - 2, 0) : at]]
        after = tokens[at + 1].text if at + 1 < len(tokens) else ""
        if not token.kind and token.text in _OPENS:
            opened.append(at)
        elif not token.kind and token.text in _CLOSES:
            del opened[-1:]
        elif part := _dispatch(tokens, at, line, indent):
            yield DISPATCH, "dispatch", part, False
        elif token.kind == "string" and token.text.isidentifier() and after != ":":
            labels = before in (["name", ":"], ["id", ":"]) or (before[1:] == ["("] and _MAKES_TOOL.search(before[0]))
            if labels and opened:
                part = tokens[max(opened[-1] - 2, 0) : _closing(tokens, opened[-1])]
                if any(each.text in ("=>", "function", "func", "execute") for each in part):
                    yield token.text, "value", part, False
            elif before[1:] in (["=="], ["==="], ["when"]):
                yield token.text, "value", tokens[at : _end(tokens, at, indent)], False
        elif token.kind and token.text.isidentifier():
            declared = bool(before) and before[-1] in _DECLARES and after not in ("of", "in")
            part = tokens[at : _end(tokens, at, indent)] if declared or after in (":", "=", "(") else ()
            if declared or after in (":", "=") or (after == "(" and _has_body(tokens, at + 1)):
                is_function = after == "(" or any(each.text in ("=>", "function") for each in part[:12])
                yield (
                    token.text,
                    "dispatch" if TURN_LIMIT.fullmatch(token.text) else "value",
                    part,
                    not indent or is_function,
                )


def _dispatch(tokens: Sequence[_Token], at: int, line: int, indent: int) -> Sequence[_Token]:
    """The loop over a model's tool calls that begins here, or the statement that takes a call's arguments here."""
    token = tokens[at]
    if token.text == "arguments" and tokens[at - 1].text == ".":
        return tokens[line : _end(tokens, line, indent)]
    if token.text not in ("for", "forEach", "map") or token.kind == "string":
        return ()
    part = tokens[at - 2 if token.kind else at : _end(tokens, at, indent)]
    header = part[: next((place for place, each in enumerate(part) if place and each.indent is not None), None)]
    return part if any(TOOL_CALL.search(each.text) for each in header) else ()


def _is_answer(definition: Sequence[_Token]) -> bool:
    """A variable that holds what the model answered. It leads back to the prompt, which every trial tests."""
    words = [token.text for token in definition]
    is_value = words[1:2] == ["="] and "=>" not in words and "function" not in words[:4]
    return is_value and ("await" in words or any(map(TOOL_CALL.search, words[2:])))


def _has_body(tokens: Sequence[_Token], opening: int) -> bool:
    following = tokens[(end := _closing(tokens, opening)) : end + 1]
    return bool(following) and following[0].indent is None and following[0].text not in (*_CLOSES, *",;.?+")


def _closing(tokens: Sequence[_Token], opening: int) -> int:
    depth = 0
    for at in range(opening, len(tokens)):
        depth += _step(tokens[at])
        if depth <= 0:
            return at + 1
    return len(tokens)


def _end(tokens: Sequence[_Token], start: int, indent: int) -> int:
    """Where what begins here is over: at a comma of its own level, or at a line that is indented no further."""
    depth = 0
    for at in range(start + 1, len(tokens)):
        token = tokens[at]
        dedented = token.indent is not None and token.indent <= indent and token.text != "{"
        if depth <= 0 and (dedented or (token.text == "," and tokens[start + 1].text == ":" and not token.kind)):
            return at
        depth += _step(token)
        if depth < 0 and token.text != ")":
            return at
        depth = max(depth, 0)
    return len(tokens)


def _step(token: _Token) -> int:
    return 0 if token.kind else (token.text in _OPENS) - (token.text in _CLOSES)
