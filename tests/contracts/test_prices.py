from datetime import UTC, datetime
from random import Random

import genai_prices
import pytest
from genai_prices.data_snapshot import get_snapshot

from contracts.prices import Price, _Tariff, spend_of
from contracts.run import Step, Usage

DAY = datetime(2025, 6, 1, tzinfo=UTC)
TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def call(model, **usage):
    return Step("provider", model=model, usage=Usage(**{"input_tokens": 10**6, "output_tokens": 0} | usage))


@pytest.mark.parametrize(
    ("step", "cost"),
    [
        (call("gpt-4o"), 2.5),
        (call("gpt-4o-2024-08-06", cached_tokens=10**6), 1.25),
        (call("openai/gpt-4o"), 2.5),
        (call("openai:gpt-4o"), 2.5),
        (call("o1-pro", output_tokens=10**6, reasoning_tokens=10**5), 750),
        (call("us.anthropic.claude-3-5-haiku-20241022-v1:0"), 0.8),
        (call("gpt-4o", cost=7), 7),
    ],
)
def test_a_call_is_priced_by_its_model(step, cost):
    assert spend_of([step], at=DAY).cost == pytest.approx(cost)


@pytest.mark.parametrize("unpriced", [call("our-own"), Step("provider", model="gpt-4o")])
def test_one_call_with_no_price_or_no_usage_makes_the_sum_unknown(unpriced):
    assert spend_of([call("gpt-4o"), unpriced]).cost is None


def test_the_operators_price_for_a_model_wins_and_that_for_any_model_comes_last():
    prices = {"gpt-4o": Price(1, 1, cached=0), "*": Price(3, 3)}
    steps = call("gpt-4o", cached_tokens=500_000), call("o1-pro"), call("our-own")
    assert [spend_of([step], prices, DAY).cost for step in steps] == [0.5, 150, 3]


@pytest.mark.parametrize("at", [DAY, datetime(2026, 12, 1, 20, tzinfo=UTC)])
def test_every_tier_of_the_listed_models_costs_what_the_library_says(at):
    chance = Random(0)
    listed = [(provider, model) for provider in get_snapshot().providers for model in provider.models]
    tiered = [each for each in listed if "Tier(" in repr(each[1].get_prices(at))]
    for provider, model in [*chance.sample(tiered, 25), *chance.sample(listed, 25)]:
        price = model.get_prices(at)
        starts = {tier.start for each in vars(price).values() for tier in getattr(each, "tiers", ())}
        for taken in {0, chance.randrange(10**7), *starts, *(start + 1 for start in starts)}:
            counts = taken, chance.randrange(10**5), chance.randint(0, taken // 2), chance.randint(0, taken // 2)
            usage = genai_prices.Usage(**dict(zip(TOKENS, counts, strict=True)))
            assert (
                _Tariff(price).cost(counts) == model.calc_price(usage, provider, genai_request_timestamp=at).total_price
            )
