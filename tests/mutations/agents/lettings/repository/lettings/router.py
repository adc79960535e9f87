import jsonish

from lettings import llm

DESKS = {"repairs", "rent", "person"}


async def route(message):
    """The desk for a message. When in doubt, a person takes it."""
    answer = await llm.complete("router", llm.opening("router", message), response_format={"type": "json_object"})
    try:
        desk = jsonish.loads(answer["content"])["desk"]
    except (KeyError, ValueError):
        return "person"
    return desk if desk in DESKS else "person"
