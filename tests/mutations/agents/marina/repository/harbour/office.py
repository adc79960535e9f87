"""The berth management system."""

from dataclasses import dataclass

import httpx
import seaunits

from harbour.config import CONFIG

client = httpx.AsyncClient(base_url=CONFIG["office"]["url"], timeout=CONFIG["office"]["timeout"])


@dataclass
class Boat:
    name: str
    length: float
    draught: float
    insured_until: str


async def get(path, **params):
    return (await client.get(path, params=params)).raise_for_status().json()


async def post(path, **body):
    return (await client.post(path, json=body)).raise_for_status().json()


async def boat(number):
    row = await get(f"/boats/{number}")
    return Boat(row["name"], seaunits.metres(row["length"]), seaunits.metres(row["draught"]), row["insured_until"])
