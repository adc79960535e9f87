"""The parts of TypeScript that a compiler erases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from releases.changes.tokens.lexer import CLOSES, END, OPENS, VARIABLES, Token, closing, end_of

_IN_TYPE_ARGUMENTS = re.compile(r"[][(){},.;:?|&=<]|=>|>+|\w+")


@dataclass
class _Bracket:
    has_keys: bool = True
    """A colon directly inside it may follow a key or a label."""
    questions: int = 0
    """The `?` and `case` that still wait for their colon."""
    leads_to_class: bool = False
    declares: bool = False
    """What stands here is the name or pattern of a variable."""

    def meet(self, text: str, before: str, after: str) -> None:
        self.questions += (text == "case" or (text == "?" and after != ".")) - (text == ":" and self.questions > 0)
        self.leads_to_class |= text == "class"
        self.declares = text in VARIABLES or before in VARIABLES


def untyped(tokens: Sequence[Token]) -> Iterator[Token]:
    """Of an interface or a type alias, only the name is left."""
    texts = [*("text" if each.kind == "string" else each.text for each in tokens), "", ""]
    opened, resume, in_import = [_Bracket()], 0, False
    for at, token in enumerate(tokens):
        if at < resume:
            continue
        before, text, after, inside = texts[at - 1], texts[at], texts[at + 1], opened[-1]
        ends_line = (*tokens[at + 1 : at + 2], END)[0].indent is not None
        if token.indent is not None and len(opened) == 1:
            in_import = text == "import" or (text == "export" and after in ("{", "*"))
        if text == ":" and not inside.questions and (not inside.has_keys or inside.declares or before == ")"):
            resume = _type_end(tokens, texts, at + 1, returned=before == ")")
        elif text in ("as", "satisfies") and not in_import and before != "." and after not in ":=,)(.;":
            resume = _type_end(tokens, texts, at + 1)
        elif text == "<" and tokens[at - 1].kind == "name" and texts[end := _arguments_end(texts, at)] == "(":
            resume = end
        is_mark = (text == "?" and after == ":") or (text == "!" and (after in ".,;:)]}" or ends_line))
        if at < resume or is_mark:
            continue
        yield token
        if token.kind == "name" and before in ("interface", "type"):
            first = tokens[at - 2] if texts[at - 2] == "export" else tokens[at - 1]
            resume = end_of(tokens, at, 0) if first.indent == 0 else resume
        elif text in OPENS:
            opened.append(_Bracket(has_keys=text == "{" and not inside.leads_to_class))
            inside.leads_to_class &= text != "{"
        elif text in CLOSES:
            del opened[max(len(opened) - 1, 1) :]
        elif before != "." and (after != ":" or token.kind):
            inside.meet(text, before, after)


def _type_end(tokens: Sequence[Token], texts: Sequence[str], at: int, *, returned: bool = False) -> int:
    while at < len(tokens):
        at += texts[at] in ("|", "&", "keyof", "typeof", "readonly")
        is_function = texts[at] == "(" and not returned
        at = closing(tokens, at)
        while texts[at] in ("[", "<") and tokens[at].indent is None:
            at = closing(tokens, at) if texts[at] == "[" else max(_arguments_end(texts, at), at + 1)
        if texts[at] not in ("|", "&", ".", "is") and not (is_function and texts[at] == "=>"):
            break
        at += 1
    return at


def _arguments_end(texts: Sequence[str], start: int) -> int:
    """After the `>` that closes this `<`. For a comparison it is `start`."""
    angles = brackets = 0
    for at in range(start, len(texts)):
        brackets += (texts[at] in OPENS) - (texts[at] in CLOSES)
        if brackets < 0 or not _IN_TYPE_ARGUMENTS.fullmatch(texts[at]) or (texts[at] in ";=?:" and not brackets):
            break
        angles += (texts[at] == "<") - texts[at].count(">") * (texts[at] != "=>")
        if angles <= 0:
            return at + 1
    return start
