from dataclasses import dataclass

from httpx import AsyncClient
from pydantic import BaseModel, Field


class Passenger(BaseModel):
    booking: str
    name: str
    email: str
    vehicle: str | None = None


@dataclass
class Deps:
    client: AsyncClient
    passenger: Passenger


class Reply(BaseModel):
    message: str = Field(description="What the passenger reads")
    needs_staff: bool = Field(description="Whether a member of staff must take over the chat")
