import json

from openai import OpenAI

import resolveai_sdk as resolveai
from vegbox.registry import TOOLS, call_function
from vegbox.settings import INSTRUCTIONS, SETTINGS

client = OpenAI()
resolveai.declare(read=["get_member", "list_deliveries", "find_product"])


@resolveai.agent("vegbox")
def respond(member: str, message: str) -> str:
    input_list = [{"role": "user", "content": message}]
    for _ in range(SETTINGS["max_turns"]):
        response = client.responses.create(
            model=SETTINGS["model"],
            instructions=INSTRUCTIONS,
            input=input_list,
            tools=TOOLS,
            temperature=SETTINGS["temperature"],
            store=False,
        )
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        input_list += response.output
        for call in calls:
            result = call_function(member, call.name, call.arguments)
            input_list.append({"type": "function_call_output", "call_id": call.call_id, "output": json.dumps(result)})
    return "Sorry, I could not finish that. Please ring the farm."
