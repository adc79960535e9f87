from dataclasses import dataclass

JSON_TYPES = {str: "string", bool: "boolean"}
REGISTRY = []


class InvalidArguments(Exception):
    pass


@dataclass(frozen=True)
class Param:
    name: str
    kind: type = str
    choices: tuple = ()
    required: bool = True

    def schema(self):
        return {"type": JSON_TYPES[self.kind]} | ({"enum": list(self.choices)} if self.choices else {})

    def check(self, value):
        if not isinstance(value, self.kind) or (self.choices and value not in self.choices):
            raise InvalidArguments(f"{self.name} cannot be {value!r}")
        return value


class Tool:
    """A subclass registers itself. Its docstring is what the model reads."""

    name: str
    desk: str
    params: tuple = ()

    def __init_subclass__(cls):
        REGISTRY.append(cls())

    def schema(self):
        parameters = {
            "type": "object",
            "properties": {param.name: param.schema() for param in self.params},
            "required": [param.name for param in self.params if param.required],
        }
        function = {"name": self.name, "description": self.__doc__, "parameters": parameters}
        return {"type": "function", "function": function}

    def validate(self, given):
        wanted = [param for param in self.params if param.required or param.name in given]
        return {param.name: param.check(given.get(param.name)) for param in wanted}


def tools_of(desk):
    return {tool.name: tool for tool in REGISTRY if tool.desk == desk}
