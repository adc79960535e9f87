"""Offers the tools to the model and runs them. The paddle comes from the session, never from the model."""

import inspect
from typing import Literal, get_args, get_origin
from urllib.error import URLError

from saleroom.tools import bidding, catalogue, dispatch

TYPES = {str: "string", int: "integer", int | None: "integer"}

TOOLS = {
    tool.__name__: tool
    for tool in (
        catalogue.get_lot,
        catalogue.condition_report,
        catalogue.check_export,
        catalogue.total_cost,
        bidding.get_account,
        bidding.bidding_steps,
        bidding.place_bid,
        bidding.withdraw_bid,
        bidding.book_phone_line,
        dispatch.get_invoice,
        dispatch.book_shipping,
    )
}


def field(annotation):
    if get_origin(annotation) is Literal:
        return {"type": "string", "enum": list(get_args(annotation))}
    return {"type": TYPES[annotation]}


def schema(name, tool):
    given = [p for p in inspect.signature(tool).parameters.values() if p.name != "paddle"]
    parameters = {
        "type": "object",
        "properties": {p.name: field(p.annotation) for p in given},
        "required": [p.name for p in given if p.default is p.empty],
    }
    return {"type": "function", "function": {"name": name, "description": tool.__doc__, "parameters": parameters}}


SCHEMAS = [schema(name, tool) for name, tool in TOOLS.items()]


def run(paddle, name, arguments):
    tool = TOOLS[name]
    if "paddle" in inspect.signature(tool).parameters:
        arguments = arguments | {"paddle": paddle}
    try:
        return tool(**arguments)
    except URLError:
        return {"error": "The back office could not answer."}
