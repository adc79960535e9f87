import json

import resolveai_sdk as resolveai
from saleroom import llm, notices, toolkit
from saleroom.prompt import SYSTEM
from saleroom.settings import CHAT


@resolveai.agent("saleroom")
def handle(paddle: str, message: str, history: list | None = None) -> dict:
    recent = (history or [])[-CHAT["history_messages"] :]
    messages = [{"role": "system", "content": SYSTEM}, *recent, {"role": "user", "content": message}]
    used = []
    for _ in range(CHAT["max_steps"]):
        answer = llm.complete(messages, toolkit.SCHEMAS)
        calls = answer.get("tool_calls")
        if not calls:
            return {"text": answer["content"], "notices": notices.due(used)}
        messages.append(answer)
        for call in calls:
            name = call["function"]["name"]
            result = toolkit.run(paddle, name, json.loads(call["function"]["arguments"]))
            used.append(name)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return {"text": "I could not finish that. Please ring the bids office.", "notices": notices.due(used)}
