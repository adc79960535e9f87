import resolveai_sdk as resolveai
from donorline import conversation, llm, toolbox
from donorline.config import config

resolveai.declare(read=["get_record", "check_deferral", "list_slots"])


@resolveai.agent("donors")
def reply_to(donor: str, message: str, history: list | None = None) -> str:
    messages = conversation.opening(history or [], message)
    for _ in range(config["model"].getint("max_steps")):
        answer = llm.complete(messages, toolbox.SCHEMAS)
        if not answer.get("tool_calls"):
            return answer["content"]
        messages.append(answer)
        for call in answer["tool_calls"]:
            messages.append(toolbox.run(donor, call))
    return "Sorry, I could not finish that. Please ring us."
