from functools import partial

from itdesk import actions, lookups

TEXT = {"type": "string"}


def choice(*values):
    return TEXT | {"enum": list(values)}


def schema(name, description, /, **properties):
    parameters = {"type": "object", "properties": properties}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


SCHEMAS = [
    schema("find_app", "Find an app in the catalogue.", name=TEXT),
    schema("list_devices", "List the employee's devices."),
    schema(
        "grant_access",
        "Give the employee an app, for a duration such as '3 days'.",
        app=TEXT,
        role=choice("viewer", "editor"),
        duration=TEXT,
    ),
    schema(
        "open_ticket",
        "Open a ticket for the IT team.",
        category=choice("hardware", "approval", "other"),
        priority=choice("P1", "P2", "P3"),
        summary=TEXT,
        asset=TEXT,
        approver=TEXT,
    ),
]


def tools_for(employee):
    """The model never says who is asking, so it cannot act for someone else."""
    own = (lookups.list_devices, actions.grant_access, actions.open_ticket)
    return {"find_app": lookups.find_app} | {tool.__name__: partial(tool, employee=employee["id"]) for tool in own}
