import shop
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

import resolveai_sdk as resolveai

agent = Agent(OpenAIChatModel("m", provider=OpenAIProvider(shop.MODEL_URL, "none")), tools=[shop.refund])


@resolveai.agent("support")
def handle(message):
    return shop.stubbornly(lambda: agent.run_sync(message).output)
