import json

from lettings import llm
from lettings.registry import InvalidArguments, tools_of

MAX_STEPS = 6


async def answer(desk, message):
    tools = tools_of(desk)
    messages = llm.opening(desk, message)
    for _ in range(MAX_STEPS):
        step = await llm.complete("specialist", messages, tools=[tool.schema() for tool in tools.values()])
        messages.append(step)
        if not step.get("tool_calls"):
            return step["content"]
        for call in step["tool_calls"]:
            tool = tools[call["function"]["name"]]
            try:
                result = await tool.run(**tool.validate(json.loads(call["function"]["arguments"])))
            except InvalidArguments as error:
                result = {"error": str(error)}
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    raise RuntimeError(f"The {desk} desk did not finish.")
