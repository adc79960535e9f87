import json

import mrkdwn

import resolveai_sdk as resolveai
from itdesk import knowledge, llm, lookups, prompts, toolbox
from itdesk.settings import SETTINGS

MAX_STEPS = 5


def converse(system, text, tools):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": text}]
    for _ in range(MAX_STEPS):
        message = llm.complete(messages, toolbox.SCHEMAS)
        if "tool_calls" not in message:
            return message["content"]
        messages.append(message)
        for call in message["tool_calls"]:
            try:
                result = tools[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            except OSError as error:
                result = {"error": str(error)}
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return "I could not finish that. Please write to the IT desk."


@resolveai.agent("itdesk")
def on_message(user: str, text: str) -> str:
    employee = lookups.get_employee(user)
    articles = knowledge.search_articles(text, employee["region"])
    answer = converse(prompts.system(employee, articles), text, toolbox.tools_for(employee))
    for article in articles:
        link = f"[{article['title']}]({SETTINGS['portal']}/kb/{article['id']})"
        answer = answer.replace(f"[{article['id']}]", link)
    return mrkdwn.convert(answer)
