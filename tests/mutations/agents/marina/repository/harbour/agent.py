from datetime import date
from pathlib import Path

from agents import Agent, ModelSettings, Runner, set_default_openai_api, set_tracing_disabled

import resolveai_sdk as resolveai
from harbour.config import CONFIG
from harbour.tools import TOOLS, Visitor

set_default_openai_api("chat_completions")
set_tracing_disabled(True)
resolveai.declare(read=["boat_details", "quote_stay", "free_berths", "sill_times", "my_stays"])

LLM = CONFIG["llm"]
TEMPLATE = Path(__file__).with_name("instructions.md").read_text()


def instructions(ctx, _agent):
    return TEMPLATE.format(today=ctx.context.today, **CONFIG)


desk = Agent[Visitor](
    name="Harbour office",
    instructions=instructions,
    model=LLM["model"],
    model_settings=ModelSettings(temperature=LLM["temperature"], max_tokens=LLM["max_tokens"]),
    tools=TOOLS,
)


@resolveai.agent("marina")
async def reply(boat: str, today: str, message: str) -> str:
    visitor = Visitor(boat, date.fromisoformat(today))
    result = await Runner.run(desk, message.strip(), context=visitor, max_turns=LLM["max_turns"])
    return result.final_output
