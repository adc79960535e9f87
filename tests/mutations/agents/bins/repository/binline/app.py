import resolveai_sdk as resolveai
from binline import llm, prompt, sms, tools
from binline.resident import from_contact
from binline.settings import CONFIG

resolveai.declare(read=["get_rounds", "search_guide", "free_dates"])


@resolveai.agent("bins")
def on_text(contact, text):
    resident = from_contact(contact)
    messages = [{"role": "system", "content": prompt.build()}, {"role": "user", "content": text}]
    for _ in range(CONFIG["model"]["max_steps"]):
        message = llm.complete(messages, list(tools.schemas()))
        if not message.get("tool_calls"):
            return sms.render(message["content"])
        messages.append(message)
        for call in message["tool_calls"]:
            result = tools.run(resident, call["function"]["name"], call["function"]["arguments"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return "Sorry, we could not deal with that. Please ring the council."
