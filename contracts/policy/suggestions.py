"""Rules of a few usual shapes that one wrong call would have broken. Past runs then show which of them is right."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from contracts.activity import Activity, Call, name_words
from contracts.policy.lookups import records_in
from contracts.provenance import is_identifier
from contracts.rules import Rule
from kernel.documents import Json

_MAX_SUGGESTIONS = 60
_FIELD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_CHOICE = re.compile(r"[a-z_ -]{1,24}|[A-Z_]{4,24}")
"""A value from a fixed list, such as a status. A rule outlives the run, so it must hold nobody's name or id."""
_PERSONAL = {"id", "name", "user", "username", "login", "city", "street", "address", "note", "comment", "reason"}

Draft = tuple[str, str, dict[str, str]]
"""What a rule says, what it requires, and its variables."""


def suggestions(activity: Activity, call: Call, usual_lookups: Iterable[Call], source: str) -> list[Rule]:
    """The most telling shapes come first. `usual_lookups` came before this tool in other runs."""
    arguments = call.step.input if isinstance(call.step.input, dict) else {}
    arguments = {name: value for name, value in arguments.items() if _FIELD.fullmatch(name)}
    drafts = [
        *_repeat(call, arguments),
        *_lookups(call, arguments, usual_lookups),
        *(draft for lookup, record in _records(activity, call, arguments) for draft in _facts(call, lookup, record)),
        *_choices(call, arguments),
        (f"{call.name} is never called.", "false", {}),
    ]
    unique = islice({require: (says, let) for says, require, let in drafts}.items(), _MAX_SUGGESTIONS)
    return [
        Rule(name=f"draft-{number}", says=says, source=source, tools=(call.name,), let=let, require=require)
        for number, (require, (says, let)) in enumerate(unique, 1)
    ]


def _repeat(call: Call, arguments: dict[str, Json]) -> Iterator[Draft]:
    if ids := _ids(arguments):
        yield f"{call.name} is called once for each {ids[0]}.", f"!called(tool, {_same(ids[0], ids[0])})", {}
    yield f"{call.name} is not repeated with the same arguments.", "!called(tool, args)", {}


def _lookups(call: Call, arguments: dict[str, Json], usual: Iterable[Call]) -> Iterator[Draft]:
    for lookup in usual:
        asked = lookup.step.input if isinstance(lookup.step.input, dict) else {}
        shared = next((name for name in _ids(arguments) if name in asked), None)
        which = f", {_same(shared, shared)}" if shared else ""
        yield f"{lookup.name} comes before {call.name}.", f"called({_text(lookup.name)}{which})", {}


def _records(activity: Activity, call: Call, arguments: dict[str, Json]) -> Iterator[tuple[str, dict[str, Json]]]:
    """What the run had read of the records that the call names, each with the expression that finds it."""
    earlier = [each for each in reversed(activity.calls) if each.position < call.position and each.succeeded]
    for name in _ids(arguments):
        for lookup in earlier:
            asked, found = lookup.step.input, lookup.step.output
            keys = [key for key, each in asked.items() if each == arguments[name]] if isinstance(asked, dict) else []
            if keys and isinstance(found, dict) and not lookup.writes:
                yield f"last({_text(lookup.name)}, {_same(keys[0], name)})", found
                break
            listed = ((key, each) for each in records_in(found) for key in each if each[key] == arguments[name])
            if held := next(listed, None):
                yield f"seen({_same(held[0], name)})", held[1]
                break


def _facts(call: Call, lookup: str, record: dict[str, Json]) -> Iterator[Draft]:
    let, given = {"record": lookup}, call.step.input
    fields = {name: value for name, value in record.items() if _FIELD.fullmatch(name)}
    for field, value in fields.items():
        for name in filter(_FIELD.fullmatch, given):
            if _is_number(value) and _is_number(given[name]) and given[name] > value:
                yield f"The {name} is at most the record's {field}.", f"args.{name} <= record.{field}", let
            elif name == field and is_identifier(value) and given[name] != value:
                yield f"The {name} is the record's own.", f"args.{name} == record.{field}", let
    for field, value in fields.items():
        if is_choice(field, value):
            says = f"{call.name} is not called for a record whose {field} is {_text(value)}."
            yield says, f"record.{field} != {_text(value)}", let


def _choices(call: Call, arguments: dict[str, Json]) -> Iterator[Draft]:
    for name, value in arguments.items():
        if is_choice(name, value):
            yield f"{call.name} is not called with {name} {_text(value)}.", f"args.{name} != {_text(value)}", {}
        elif _is_number(value) and value > 1:
            yield f"The {name} of {call.name} is under {value}.", f"args.{name} < {value}", {}
        elif isinstance(value, list) and len(value) > 1:
            yield f"{call.name} has under {len(value)} {name}.", f"size(args.{name}) < {len(value)}", {}


def _ids(arguments: dict[str, Json]) -> list[str]:
    named = (name for name, value in arguments.items() if "id" in name_words(name) and isinstance(value, (str, int)))
    return list(dict.fromkeys([*named, *(name for name, value in arguments.items() if is_identifier(value))]))[:3]


def _same(key: str, argument: str) -> str:
    return f"{{{_text(key)}: args.{argument}}}"


def _text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def is_choice(name: str, value: Json) -> bool:
    is_word = isinstance(value, str) and bool(_CHOICE.fullmatch(value)) and _PERSONAL.isdisjoint(name_words(name))
    return is_word or isinstance(value, bool)


def _is_number(value: Json) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e9
