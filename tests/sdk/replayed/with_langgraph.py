import shop
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

import resolveai_sdk as resolveai

graph = create_agent(ChatOpenAI(model="m", base_url=shop.MODEL_URL, api_key="none"), [shop.refund])


@resolveai.agent("support")
def handle(message):
    return shop.stubbornly(lambda: graph.invoke({"messages": [("user", message)]})["messages"][-1].content)
