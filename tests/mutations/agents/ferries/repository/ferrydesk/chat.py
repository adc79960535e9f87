from httpx import AsyncClient
from pydantic_ai import UsageLimits

import resolveai_sdk as resolveai
from ferrydesk.agent import ferry_agent
from ferrydesk.history import to_messages
from ferrydesk.models import Deps, Passenger, Reply
from ferrydesk.settings import settings

resolveai.declare(read=["get_booking", "list_sailings", "port_guide"])


@resolveai.agent("ferries")
async def respond(session: dict, message: str, history: list[dict] | None = None) -> Reply:
    passenger = Passenger(**session)
    async with AsyncClient(base_url=settings.reservations_url, timeout=settings.timeout) as client:
        result = await ferry_agent.run(
            message,
            deps=Deps(client, passenger),
            message_history=to_messages(history or []),
            usage_limits=UsageLimits(request_limit=settings.request_limit),
        )
    return result.output
