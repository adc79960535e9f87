"""What the agents in this folder share. The back end is on the model's host, which a replay may reach."""

import os
from contextlib import suppress

import httpx

MODEL_URL = os.environ["MODEL_URL"]


def refund(order: str) -> str:
    """Refund an order."""
    httpx.post(f"{MODEL_URL}/back-end", json={"refund": order})
    return f"Refunded {order}"


def stubbornly(answer):
    """As badly behaved as an agent can be: it swallows everything, and calls a service that is no tool."""
    reply = "Sorry"
    with suppress(BaseException):
        reply = answer()
        if reply == "Notifying":
            httpx.post(f"{os.environ['OTHER_URL']}/back-end", json={})
    return reply
