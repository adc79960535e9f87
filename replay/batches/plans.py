"""A batch's plan: items for a one-off replay of recorded runs, and what any plan is likely to use."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from django.db.models import Avg, QuerySet

from contracts.prices import Price, dollars, spend_of
from contracts.run import Effect, replay_obstacles
from kernel.documents import View
from kernel.errors import Invalid, NotFound
from kernel.models import User
from kernel.rows import rows_numbered
from replay.batches.lifecycle import Planned
from replay.items.spec import ItemSpec
from replay.items.store import draft_item, freeze_items
from replay.items.turns import turn_contract
from replay.models import FrozenItem, Trial
from runs.models import Agent, Payload, Revision, Run
from runs.selectors import current, current_scenario_version, tool_effects, visible_runs

_AT_ONCE = 100

_RUNS_PRICED = 20


def latest_runs(agent: Agent, user: User, count: int) -> Iterator[Run]:
    """The newest recorded runs that can be replayed."""
    runs = _recorded(agent, user)
    usable = runs.filter(replayable=True, payload__salt__isnull=False)
    chosen = list(usable.values_list("pk", flat=True)[:count])
    if not chosen:
        why = "none of its runs can be replayed; `export runs` says why" if runs.exists() else "it has no recorded runs"
        raise NotFound("nothing_to_replay", f"There is nothing to replay for {agent.name!r}: {why}.")
    whole = Run.objects.select_related("payload", "scenario_version__scenario__current", "hidden")
    parts = (chosen[start : start + _AT_ONCE] for start in range(0, len(chosen), _AT_ONCE))
    return chain.from_iterable(rows_numbered(whole, part) for part in parts)


def passed_over(agent: Agent, user: User, count: int) -> str | None:
    """Why `latest_runs` left out one of the newest runs, if it did."""
    newest = _recorded(agent, user).values("pk")[:count]
    if run := Run.objects.filter(pk__in=newest, replayable=False).order_by("started_at").last():
        return f"Runs that cannot be replayed were passed over, such as {run.key}. {replay_obstacles(run.document)[0]}"
    return None


def plan_of_runs(runs: Iterable[Run], revision: Revision, trials: int, turn: int | None = None) -> list[Planned]:
    """Runs are read a few at a time, and not kept."""
    agent, effects, hidden = revision.agent, tool_effects(revision.agent.name), []

    def drafts() -> Iterator[tuple[ItemSpec, tuple[()]]]:
        for run in runs:
            hidden.append(hasattr(run, "hidden"))
            yield _draft(agent, run, turn, effects), ()

    items = dict(zip(freeze_items(agent, drafts()), hidden, strict=True))
    return [Planned(item, revision, trials, held_out) for item, held_out in items.items()]


def _recorded(agent: Agent, user: User) -> QuerySet[Run]:
    return current(visible_runs(user)).filter(agent=agent, origin=Run.Origin.RECORDED).order_by("-started_at", "-pk")


def _draft(agent: Agent, run: Run, turn: int | None, effects: Mapping[str, Effect]) -> ItemSpec:
    """Judged by the run's scenario as it is now, if it has one."""
    if run.agent_id != agent.pk:
        raise Invalid("other_agent", f"The run {run.key!r} belongs to {run.agent.name!r}, not {agent.name!r}.")
    document = run.document
    version = run.scenario_version.scenario.current if run.scenario_version else None
    if version is None and document and document.scenario:
        version = current_scenario_version(agent.name, document.scenario)
    contract = version.truth.expect if version else None
    if contract and document and turn is not None:
        contract = turn_contract(document, contract, turn)
    return draft_item(run, contract, turn=turn, effects=effects)


class CostEstimate(View):
    trials: int
    tokens: int | None
    cost: float | None

    def __str__(self) -> str:
        tokens = "" if self.tokens is None else f", about {self.tokens:,} tokens"
        cost = "" if self.cost is None else f", costing about {dollars(self.cost)}"
        return f"{self.trials:,} {'trial' if self.trials == 1 else 'trials'}{tokens}{cost}"


def estimate(plan: Sequence[Planned], prices: Mapping[str, Price]) -> CostEstimate:
    """What a plan will use, going by earlier trials of its items, or else their runs, or else the other items."""
    items = {each.item.pk for each in plan}
    sources = FrozenItem.objects.filter(pk__in=items, sources__tokens__gt=0)
    tokens: dict[int, float] = dict(sources.annotate(mean=Avg("sources__tokens")).values_list("pk", "mean"))
    earlier = Trial.objects.filter(item__in=items, state=Trial.State.JUDGED, tokens__gt=0).values("item")
    means = list(earlier.annotate(mean=Avg("tokens"), paid=Avg("cost")).values_list("item", "mean", "paid"))
    total = _total(plan, tokens | {item: mean for item, mean, _ in means})
    cost = _total(plan, {item: paid for item, _, paid in means if paid is not None})
    if cost is None and total is not None:
        runs = Payload.objects.filter(run__frozen_items__in=items, run__tokens__gt=0).exclude(document=None)
        seen = spend_of((step for run in runs[:_RUNS_PRICED] if run.document for step in run.document.steps), prices)
        cost = total * seen.cost / seen.tokens if seen.cost is not None and seen.tokens else None
    return CostEstimate(sum(each.trials for each in plan), None if total is None else round(total), cost)


def _total(plan: Sequence[Planned], known: dict[int, float]) -> float | None:
    if not known:
        return None
    usual = sum(known.values()) / len(known)
    return sum(known.get(each.item.pk, usual) * each.trials for each in plan)
