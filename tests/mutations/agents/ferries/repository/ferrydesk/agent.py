from pathlib import Path

from pydantic_ai import Agent, RunContext

from ferrydesk.models import Deps, Reply
from ferrydesk.settings import settings
from ferrydesk.tools import toolset

ferry_agent = Agent(
    settings.model,
    deps_type=Deps,
    output_type=Reply,
    instructions=Path(__file__).with_name("instructions.md").read_text(),
    toolsets=[toolset],
    model_settings={"temperature": settings.temperature},
)


@ferry_agent.instructions
def add_passenger(ctx: RunContext[Deps]) -> str:
    passenger = ctx.deps.passenger
    travelling = f"by {passenger.vehicle}" if passenger.vehicle else "on foot"
    return f"The passenger's name is {passenger.name}, and they travel {travelling}."
