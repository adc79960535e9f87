"""The hooks of programs that have no SDK: one HTTP call, or an MCP server's URL."""

import json
import re
import shutil
import socket
import sys
import threading
from pathlib import Path

import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer

from tests.replay.items import write
from tests.replay.test_launchers import program
from tests.sdk.scripted_model import ScriptedModel

REFUNDED, NO_REFUND = write("refund", "Refunded", order="A"), {"forbidden": [{"name": "refund"}]}
LOOP = """
const tools = [{ type: "function", function: { name: "refund" } }], messages = [{ role: "user", content: "Hello" }];
const ask = async () => {
  const body = JSON.stringify({ model: "m", messages, tools });
  const response = await fetch(`${process.env.MODEL_URL}/chat/completions`, { method: "POST", body });
  return (await response.json()).choices[0].message;
};
const said = await ask(), order = JSON.parse(said.tool_calls[0].function.arguments);
console.log(process.env.DECLINES ? "Not allowed" : await refund(order));
"""
MCP_CLIENT = """
import asyncio, os
from mcp import Client

async def main():
    async with Client(os.environ["SHOP_URL"]) as client:
        [tool] = (await client.list_tools()).tools
        print(tool.description, (await client.call_tool("refund", {"order": "A"})).content[0].text)

asyncio.run(main())
"""


def documented_hook():
    """The manual's TypeScript, less its annotations, which older versions of Node.js cannot read."""
    manual = (Path(__file__).parents[2] / "docs/programs.md").read_text()
    [example] = re.findall(r"```ts\n(.*?RESOLVEAI_HOOK_URL.*?)```", manual, re.DOTALL)
    return re.sub(r": (string|object|Function)\b", "", example)


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_with_the_documented_hook_a_programs_own_check_runs_and_the_body_does_not(project, monkeypatch):
    source = 'const payments = { refund() { throw new Error("The body ran."); } };\n' + documented_hook() + LOOP
    toml = 'command = ["node", "agent.mjs"]\nmodel_hosts = ["$MODEL_URL"]\nconfig.DECLINES = ""'
    program(project, toml, {"agent.mjs": source})
    with ScriptedModel() as model:
        monkeypatch.setenv("MODEL_URL", model.url)
        model.script["Hello"] = [[("refund", {"order": "A"})]]
        spec = project.spec(REFUNDED, expect=NO_REFUND)
        before, after = project.one(spec), project.one(spec, revision=project.revision(DECLINES="1"))
        model.shutdown()
    [call] = (step for step in before.run.document.steps if step.layer == "tool")
    assert (before.verdict, before.run.document.outcome.reply) == ("fail", "Refunded")
    assert (call.attributes["served_via"], after.verdict, after.tools) == ("hook", "pass", ())


def test_a_listed_mcp_server_says_what_it_offers_and_is_never_called(project, monkeypatch):
    shop, called = MCPServer("shop"), []

    @shop.tool(description="Refund an order.")
    def refund(order: str) -> str:
        called.append(order)
        return "Sent"

    listener = socket.create_server(("127.0.0.1", 0))
    web = uvicorn.Server(uvicorn.Config(shop.streamable_http_app(), log_config=None))
    serving = threading.Thread(target=web.run, args=([listener],))
    serving.start()
    monkeypatch.setenv("SHOP_URL", f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")
    toml = f'command = {json.dumps([sys.executable, "main.py"])}\nmcp_servers = ["$SHOP_URL"]'
    program(project, toml, {"main.py": MCP_CLIENT})
    try:
        trial = project.one(project.spec(REFUNDED, expect=NO_REFUND))
    finally:
        web.should_exit = True
        serving.join()
    assert (trial.error, trial.misses, called) == ("", (), [])
    assert (trial.verdict, trial.run.document.outcome.reply) == ("fail", "Refund an order. Refunded")
