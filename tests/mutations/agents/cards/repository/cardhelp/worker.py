import inspect
import json

from cardhelp import llm, tools
from cardhelp.config import SETTINGS, prompt

TYPES = {str: "string", bool: "boolean"}


def schema(tool):
    given = inspect.signature(tool).parameters
    properties = {name: {"type": TYPES[value.annotation]} for name, value in given.items() if name != "customer"}
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    function = {"name": tool.__name__, "description": tool.__doc__, "parameters": parameters}
    return {"type": "function", "function": function}


def run(tool, arguments, customer):
    """The session says who the customer is. The model never does."""
    if "customer" in inspect.signature(tool).parameters:
        arguments["customer"] = customer["id"]
    return tool(**arguments)


def work(topic, request):
    customer, policy = request["customer"], SETTINGS["policy"]
    offered = {name: getattr(tools, name) for name in SETTINGS["tools"][topic]}
    playbook = prompt(f"playbooks/{topic}").format(**policy)
    system = prompt("worker").format(today=request["sent"], plan=customer["plan"], topic=topic, playbook=playbook)
    messages = [{"role": "system", "content": system}, {"role": "user", "content": request["text"]}]
    for _ in range(policy["max_steps"]):
        step = llm.complete("worker", messages, tools=[schema(tool) for tool in offered.values()])
        if not step.get("tool_calls"):
            return step["content"]
        messages.append(step)
        for call in step["tool_calls"]:
            result = run(offered[call["function"]["name"]], json.loads(call["function"]["arguments"]), customer)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return "I could not finish that. Please call the number on your card."
