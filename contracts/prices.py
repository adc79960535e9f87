"""What model calls cost, in US dollars. A model with no price is unknown, never free."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, lru_cache
from math import fsum
from operator import mul
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from contracts.run import Step, Usage
from kernel.documents import Document

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice

Rate = Annotated[float, Meta(ge=0, le=1e9)]

ANY_MODEL = "*"


class Price(Document):
    """For a million tokens. Reasoning tokens are part of the output."""

    input: Rate
    output: Rate
    cached: Rate | None = None
    """For input that was read from the provider's prompt cache. Default: as other input."""

    def of(self, usage: Usage) -> float:
        saved = 0 if self.cached is None else min(usage.cached_tokens, usage.input_tokens) * (self.input - self.cached)
        return (usage.input_tokens * self.input - saved + usage.output_tokens * self.output) / 1e6


class Spend(Document):
    """What some model calls used."""

    calls: int = 0
    tokens: int = 0
    cost: float | None = 0.0
    """None if any of them has no price."""
    unmetered: int = 0
    """The calls that were answered with no count of tokens."""

    def __str__(self) -> str:
        calls = f"{self.calls:,} model {'call' if self.calls == 1 else 'calls'}"
        return f"{calls}, {self.tokens:,} tokens, {dollars(self.cost)}" if self.calls else calls


def spend_of(steps: Iterable[Step], prices: Mapping[str, Price] | None = None, at: datetime | None = None) -> Spend:
    """`prices` are the operator's own, by model. `at` picks the prices of that day."""
    calls = [step for step in steps if step.usage or (step.layer == "provider" and step.model)]
    return total(
        Spend(1, step.usage.input_tokens + step.usage.output_tokens, _cost(step.model, step.usage, prices or {}, at))
        if step.usage
        else Spend(1, 0, None if step.error is None else 0.0, int(step.error is None))
        for step in calls
    )


def total(spends: Iterable[Spend]) -> Spend:
    spends = list(spends)
    costs = [each.cost for each in spends if each.cost is not None]
    cost = fsum(costs) if len(costs) == len(spends) else None
    calls, tokens = sum(each.calls for each in spends), sum(each.tokens for each in spends)
    return Spend(calls, tokens, cost, sum(each.unmetered for each in spends))


def dollars(cost: float | None) -> str:
    if cost is None:
        return "price unknown"
    return f"${cost:,.2f}" if cost >= 1 or not cost else f"${cost:.4f}" if cost >= 0.001 else f"${cost:.6f}"


def load_prices() -> None:
    """Read the whole list now, and not when the first run is priced."""
    _listing(ANY_MODEL)


def _cost(model: str | None, usage: Usage, prices: Mapping[str, Price], at: datetime | None) -> float | None:
    if model in prices:
        return prices[model or ""].of(usage)
    if usage.cost is not None:
        return usage.cost
    if model and (listed := _listed(model, usage, at)) is not None:
        return listed
    return prices[ANY_MODEL].of(usage) if ANY_MODEL in prices else None


def _listed(model: str, usage: Usage, at: datetime | None) -> float | None:
    if (listing := _listing(model)) is None:
        return None
    read = min(usage.cached_tokens, usage.input_tokens)
    counts = (usage.input_tokens, usage.output_tokens, read, min(usage.cache_write_tokens, usage.input_tokens - read))
    try:
        return float(_tariff(listing.get_prices(at or datetime.now(UTC))).cost(counts))
    except (LookupError, ValueError):
        return None


class _Tariff:
    """A listed price. The library takes long over each call, so it is asked only for the rates of each tier."""

    def __init__(self, price: "ModelPrice") -> None:
        self._price = price
        tiers = (tier for each in vars(price).values() for tier in getattr(each, "tiers", ()))
        self._starts = sorted({tier.start for tier in tiers})
        self._rates = cache(self._find_rates)

    def cost(self, counts: Sequence[int]) -> Decimal:
        """Of one call, by its tokens of input, output, cache reads and cache writes."""
        fee, rates = self._rates(bisect_left(self._starts, counts[0]))
        return sum(map(mul, rates, counts), fee)

    def _find_rates(self, tier: int) -> tuple[Decimal, list[Decimal]]:
        """Within a tier, each further token of a kind costs the same."""
        size = self._starts[tier - 1] + 1 if tier else 1
        least = self._ask(size, 0, 0, 0)
        further = ((size + 1, 0, 0, 0), (size, 1, 0, 0), (size, 0, 1, 0), (size, 0, 0, 1))
        rates = [self._ask(*counts) - least for counts in further]
        return least - rates[0] * size, rates

    def _ask(self, taken: int, given: int, read: int, written: int) -> Decimal:
        from genai_prices import Usage

        usage = Usage(input_tokens=taken, output_tokens=given, cache_read_tokens=read, cache_write_tokens=written)
        return self._price.calc_price(usage)["total_price"]


_tariffs: dict[int, _Tariff] = {}


def _tariff(price: "ModelPrice") -> _Tariff:
    """By identity, since a price cannot be hashed. Its tariff keeps it alive."""
    return _tariffs.get(id(price)) or _tariffs.setdefault(id(price), _Tariff(price))


@lru_cache(maxsize=1024)
def _listing(model: str) -> "ModelInfo | None":
    """The library searches its whole list anew for a model that is not in it."""
    import genai_prices  # It takes a fifth of a second, which most commands need not pay.

    for name, provider in _names(model):
        with suppress(LookupError, ValueError):
            return genai_prices.calc_price(genai_prices.Usage(input_tokens=1), name, provider_id=provider).model
    return None


def _names(model: str) -> Iterator[tuple[str, str | None]]:
    """As it stands, as Bedrock's id, and without the provider that a framework puts before it."""
    yield model, None
    yield model, "aws"
    for separator in "/:":
        provider, _, name = model.partition(separator)
        if name:
            yield name, provider
            yield from [(name, None)] if provider in ("models", "litellm") else []
