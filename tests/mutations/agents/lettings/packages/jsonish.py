import json


def loads(text):
    return json.loads(text.strip().removeprefix("```json").removesuffix("```"))
