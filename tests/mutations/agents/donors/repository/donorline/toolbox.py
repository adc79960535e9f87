"""Offers the tools to the model and runs them. Each takes the signed-in donor first, which the model never sees."""

import inspect
import json
from typing import get_args

import httpx

from donorline.tools import appointments, care, eligibility

JSON_TYPES = {str: "string", bool: "boolean"}

TOOLS = {
    tool.__name__: tool
    for tool in (
        eligibility.get_record,
        eligibility.check_deferral,
        appointments.list_slots,
        appointments.book_slot,
        appointments.cancel_appointment,
        care.request_nurse_call,
        care.update_contact,
    )
}


def describe(tool):
    _, *parameters = inspect.signature(tool).parameters.values()
    properties = {p.name: {"type": JSON_TYPES[(get_args(p.annotation) or [p.annotation])[0]]} for p in parameters}
    required = [p.name for p in parameters if p.default is p.empty]
    schema = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": tool.__name__, "description": tool.__doc__, "parameters": schema}}


SCHEMAS = [describe(tool) for tool in TOOLS.values()]


def run(donor, call):
    name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
    try:
        result = TOOLS[name](donor, **arguments)
    except httpx.HTTPError:
        result = {"error": "The registry did not answer."}
    return {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}
