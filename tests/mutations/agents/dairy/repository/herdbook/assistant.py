import json
from pathlib import Path

from herdbook.schemas import schemas_of

PROMPT = Path(__file__).with_name("prompt.md").read_text()


class Assistant:
    def __init__(self, model, tools, settings):
        self.model = model
        self.tools = tools
        self.settings = settings

    def reply(self, message, today):
        system = PROMPT.format(today=today, **self.settings.advice)
        messages = [{"role": "system", "content": system}, {"role": "user", "content": message}]
        for _ in range(self.settings.model.max_steps):
            answer = self.model.complete(messages, schemas_of(self.tools))
            if not answer.get("tool_calls"):
                return answer["content"]
            messages.append(answer)
            messages.extend(self.run(call) for call in answer["tool_calls"])
        return "Sorry, I could not finish that. Please ring the office."

    def run(self, call):
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        try:
            result = getattr(self.tools, name)(**arguments)
        except (OSError, LookupError, ValueError) as error:
            result = {"error": str(error)}
        return {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}
