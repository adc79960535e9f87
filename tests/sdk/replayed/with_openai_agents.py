import asyncio

import shop
from agents import Agent, OpenAIResponsesModel, RunConfig, Runner, function_tool
from openai import AsyncOpenAI

import resolveai_sdk as resolveai

model = OpenAIResponsesModel("m", AsyncOpenAI(base_url=shop.MODEL_URL, api_key="none"))
agent = Agent("support", model=model, tools=[function_tool(shop.refund)])


@resolveai.agent("support")
def handle(message):
    run = Runner.run(agent, message, run_config=RunConfig(tracing_disabled=True))
    return shop.stubbornly(lambda: asyncio.run(run).final_output)
