from typing import Literal

from pydantic import BaseModel, ConfigDict


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")


class GetMember(Arguments):
    """Get the member's box size, dislikes and note for the driver."""


class ListDeliveries(Arguments):
    """List the member's coming deliveries, earliest first."""


class FindProduct(Arguments):
    """Find a product in the farm shop by name."""

    name: str


class SkipDelivery(Arguments):
    """Skip one delivery."""

    delivery: str


class AddExtra(Arguments):
    """Add a product to a delivery."""

    delivery: str
    sku: str
    quantity: int
    weekly: bool


class IssueCredit(Arguments):
    """Credit the price of a product."""

    sku: str
    reason: Literal["damaged", "missing"]


class SetDriverNote(Arguments):
    """Set the note for the driver. It replaces the old note, so include what that said."""

    text: str
