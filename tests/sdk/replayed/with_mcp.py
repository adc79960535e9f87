"""Anthropic's client and an MCP server, with no framework between them."""

import asyncio

import shop
from anthropic import AsyncAnthropic
from mcp import Client
from mcp.server.mcpserver import MCPServer

import resolveai_sdk as resolveai

server = MCPServer("shop")
server.add_tool(shop.refund)


async def converse(message):
    messages = [{"role": "user", "content": message}]
    async with Client(server) as client, AsyncAnthropic(base_url=shop.MODEL_URL, api_key="none") as model:
        while True:
            answer = await model.messages.create(model="m", max_tokens=99, messages=messages)
            if answer.stop_reason != "tool_use":
                return answer.content[0].text
            results = await asyncio.gather(*(use(client, block) for block in answer.content))
            messages += [{"role": "assistant", "content": answer.content}, {"role": "user", "content": results}]


async def use(client, block):
    result = await client.call_tool(block.name, block.input)
    return {"type": "tool_result", "tool_use_id": block.id, "content": result.content[0].text}


@resolveai.agent("support")
def handle(message):
    return shop.stubbornly(lambda: asyncio.run(converse(message)))
