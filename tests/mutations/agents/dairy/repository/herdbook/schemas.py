import inspect
from typing import Literal, get_args, get_origin

JSON_TYPES = {str: "string", int: "integer", float: "number"}


def property_of(annotation):
    if get_origin(annotation) is Literal:
        return {"type": "string", "enum": list(get_args(annotation))}
    return {"type": JSON_TYPES[annotation]}


def describe(name, method):
    properties = {key: property_of(p.annotation) for key, p in inspect.signature(method).parameters.items()}
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "description": method.__doc__, "parameters": parameters}}


def schemas_of(tools):
    return [describe(name, getattr(tools, name)) for name in vars(type(tools)) if not name.startswith("_")]
