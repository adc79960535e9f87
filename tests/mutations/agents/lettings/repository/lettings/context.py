from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Enquiry:
    tenancy: str
    sent: date


enquiry: ContextVar[Enquiry] = ContextVar("enquiry")
