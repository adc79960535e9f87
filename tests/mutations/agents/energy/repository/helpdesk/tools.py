from dataclasses import dataclass

import numerals
from langchain.tools import ToolRuntime, tool


@dataclass
class Customer:
    account: str


def build_tools(billing, plans):
    @tool
    def get_account(runtime: ToolRuntime[Customer]) -> dict:
        """Read the customer's balance and meter."""
        found = billing.account(runtime.context.account)
        return {
            "balance": numerals.pounds(found["balance_pence"]),
            "due": found["due"],
            "meter": found["meter"],
            "last_reading": found["last_reading"],
        }

    @tool
    def submit_reading(meter: str, value: int, runtime: ToolRuntime[Customer]) -> dict:
        """Save a meter reading."""
        made = billing.create("readings", account=runtime.context.account, meter=meter, value=value, source="customer")
        return {"receipt": made["receipt"]}

    @tool
    def start_plan(months: int, runtime: ToolRuntime[Customer]) -> dict:
        """Spread the balance over monthly payments."""
        account = runtime.context.account
        monthly = billing.account(account)["balance_pence"] // months
        made = billing.create("plans", account=account, months=months, monthly_pence=monthly, day=plans["payment_day"])
        return {"plan": made["plan"], "monthly": numerals.pounds(monthly)}

    return [get_account, submit_reading, start_plan]
