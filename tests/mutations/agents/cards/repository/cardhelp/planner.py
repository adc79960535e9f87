import json

from cardhelp import llm
from cardhelp.config import prompt


def plan(text):
    messages = [{"role": "system", "content": prompt("planner")}, {"role": "user", "content": text}]
    return json.loads(llm.complete("planner", messages, response_format={"type": "json_object"})["content"])
