"""Works one note. Tools are named in text, so that any model will do."""

import inspect
import json
import re

from rounds.clients import complete
from rounds.settings import HOTEL, prompt
from rounds.tools import TOOLS

ACTION = re.compile(r"^Action: (\w+) (\{.*\})$", re.MULTILINE)
MENU = "\n".join(f"- {name}{inspect.signature(tool)}: {tool.__doc__}" for name, tool in TOOLS.items())


def observe(name, arguments):
    try:
        return TOOLS[name](**json.loads(arguments))
    except (OSError, LookupError, TypeError, ValueError) as error:
        return {"error": repr(error)}


def work(note, day):
    messages = [
        {"role": "system", "content": prompt("note", day=day, tools=MENU)},
        {"role": "user", "content": f"Room {note.room}: {note.text}"},
    ]
    for _ in range(HOTEL["max_steps"]):
        answer = complete("note", messages)
        action = ACTION.search(answer)
        if not action:
            return answer.rpartition("Final:")[2].strip()
        observation = json.dumps({action[1]: observe(*action.groups())})
        messages.append({"role": "assistant", "content": answer})
        messages.append({"role": "user", "content": f"Observation: {observation}"})
    return "Not finished. Please check this room."
