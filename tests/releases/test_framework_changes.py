"""Changes to tools that are written in the styles of the frameworks' tutorials."""

import pytest

from tests.releases.test_code_changes import named

ARGUMENTS = """
class Money(BaseModel):
    amount: float = Field(5, description="In euros.", le=50)

class Refund(Money):
    class Config:
        extra = "forbid"
"""
DECORATED = '@tool("refund", args_schema=Refund)\ndef pay(amount): return amount'
SUBCLASSED = """
class Pay(BaseTool):
    name: str = "refund"
    args_schema: type = Refund
    def _run(self, amount): return amount
"""
CONSTRUCTED = "def refund(amount): return amount\nStructuredTool.from_function(refund, args_schema=Refund)"
SETTINGS = """
class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="")
    model: str = "large"
    region: str
    fee: int = 7

    @field_validator("fee")
    def in_cents(cls, fee): return fee * 100

def load(): return Settings()
settings = MADE
agent = Agent(model=settings.model)

def refund(order): return pay(order, settings.fee, settings.region)
"""
PRINTING = """
def refund(order):
    # first
    if order:
        fee = 1
    total = pay(order)
    # last
    return total
"""


def stops(source, old, new, via="hook"):
    return bool(named({"agent.py": source}, old, new, via=via, tools=["refund"]))


@pytest.mark.parametrize("tool", [DECORATED, SUBCLASSED, CONSTRUCTED])
def test_the_model_of_a_tools_arguments_is_part_of_it_without_its_descriptions(tool):
    assert stops(ARGUMENTS + tool, "Field(5", "Field(9")
    assert stops(ARGUMENTS + tool, "forbid", "allow")
    assert not stops(ARGUMENTS + tool, "In euros", "In EUR")


@pytest.mark.parametrize(("old", "new"), [("bank.pay", "bank.take"), ("7", "8")])
def test_a_tool_holds_its_async_body_and_its_fixed_arguments(old, new):
    source = """
async def later(order, fee): return bank.pay(order, fee)
FunctionTool.from_defaults(refund, async_fn=later, partial_params={"fee": 7})
"""
    assert stops(source, old, new)


def test_a_callback_around_tools_is_untested_where_the_gateway_serves_them():
    source = 'def cap(tool, args): args["amount"] = 3\nagent = Agent(tools=[refund], before_tool_callback=cap)'
    assert stops(source, "3", "4", via="gateway")
    assert not stops(source, "3", "4")


@pytest.mark.parametrize("made", ["Settings()", "load()"])
@pytest.mark.parametrize(
    ("old", "new", "stopped"),
    [
        ("* 100", "* 10", True),
        ('prefix=""', 'prefix="APP_"', True),
        ("eu-west", "us-east", True),
        ("large", "larger", False),
        ("small-model", "other-model", False),
    ],
)
def test_a_tool_uses_what_fills_and_checks_its_settings(made, old, new, stopped):
    assert stops(SETTINGS.replace("MADE", made), old, new) == stopped


@pytest.mark.parametrize(
    ("old", "new", "stopped"),
    [
        ("# last", 'print(f"Paid {total} for {order}")', False),
        ("# first", "print(total)", True),
        ("# last", "print(fee)", True),
        ("# last", "print(total, file=order)", True),
    ],
)
def test_printing_is_a_log_line_unless_it_can_fail_or_write_elsewhere(old, new, stopped):
    assert stops(PRINTING, old, new) == stopped


@pytest.mark.parametrize("reader", ["server = FastMCP()", "subprocess.run(command)"])
def test_printing_counts_where_something_may_read_it(reader):
    assert stops(PRINTING + reader, "# last", "print(total)")
