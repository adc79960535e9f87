"""The home page's failure rate, cost, tokens, duration and pass^k: over time, by revision and by model.

All but pass^k count every run, by hourly sums. That needs each run's scenario, so it is taken from the newest runs.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import Case, Max, Min, QuerySet, When
from django.utils import timezone
from django.utils.translation import gettext as _

from contracts.prices import dollars
from contracts.statistics import ScenarioPasses, reliability
from kernel.console.cells import Link, Noted, milliseconds, percent
from kernel.console.charts import line_chart
from kernel.console.home import Figure, Focus, on_home
from kernel.console.panels import Notice, Panel, Row, Table
from kernel.console.responses import list_url
from runs.admin.runs import REAL, still_indexing
from runs.durations import percentile
from runs.models import Agent, Revision, Run, TrafficHour
from runs.search.index import catch_up
from runs.selectors import production
from runs.services.losses import dropped_runs
from runs.traffic import ALL_MODELS, Sums, summed

SAMPLE = 3_000
_MAX_POINTS = 45
_MAX_ROWS = 6
_MAX_LINES = 4
_MAX_K = 4
_PERIODS = [timedelta(hours=hours) for hours in (1, 3, 6, 24, 72)]


class Measure(NamedTuple):
    label: str
    of: Callable[[Sums], float | None]
    shown: Callable[[float], object]
    filters: Mapping[str, object] = {}
    """Those that leave the runs behind it."""


class RevisionCounts(NamedTuple):
    agent: int
    revision: int | None
    last_run: int
    sums: Sums


class Seen(NamedTuple):
    started_at: datetime
    verdict: str
    scenario: int | None


class Traffic:
    """The hourly sums of the chosen days. They end at the newest run, so that imported history is shown too."""

    def __init__(self, focus: Focus) -> None:
        kept, now = TrafficHour.objects.filter(agent__in=focus.agents, runs__gt=0), timezone.now()
        newest = kept.filter(hour__lte=now).order_by("-hour").values_list("hour", flat=True).first() or now
        self.since, self.until = newest - timedelta(days=focus.days, hours=-1), newest + timedelta(hours=1)
        period = kept.filter(hour__gte=self.since, hour__lt=self.until)
        self.whole, self.of_models = period.filter(model=ALL_MODELS), period.exclude(model=ALL_MODELS)
        self._list, self._query = list_url(Run), {**focus.query, "origin": REAL}

    def url(self, since: datetime | None = None, until: datetime | None = None, /, **filters: object) -> str:
        """Empty for the runs that lack a name, since no filter leaves only those."""
        if "" in filters.values():
            return ""
        ends = {"since": max(since or self.since, self.since), "until": min(until or self.until, self.until)}
        times = {name: f"{timezone.localtime(end):%Y-%m-%dT%H:%M}" for name, end in ends.items()}
        return f"{self._list}?{urlencode(self._query | times | filters)}"

    def cells(self, sums: Sums, **filters: object) -> Row:
        """Each opens the runs behind it."""
        row: dict[str, object] = {}
        for each in _measures():
            value, url = each.of(sums), self.url(**filters, **each.filters)
            row[each.label] = None if value is None else Link(each.shown(value), url) if url else each.shown(value)
        return row


def _measures() -> list[Measure]:
    return [
        Measure(_("Failed a check"), lambda sums: sums.failure_rate, percent, {"verdict": "fail"}),
        Measure(_("Cost"), lambda sums: sums.cost if sums.priced else None, dollars, {"min_cost": 0}),
        Measure(_("Tokens used"), lambda sums: sums.tokens or None, _tokens),
        Measure(_("Duration, p95"), lambda sums: percentile(sums.durations, 95), milliseconds),
    ]


@on_home
def losses(focus: Focus) -> Iterable[Panel]:
    told = _("%(runs)s runs of %(agent)s never arrived, since its spool was full. Raise RESOLVEAI_SPOOL_MB.")
    for agent, runs in dropped_runs(focus.agents, timezone.now() - timedelta(days=focus.days)).items():
        yield Notice(told % {"runs": f"{runs:,}", "agent": agent})


@on_home
def trends(focus: Focus) -> Iterable[Figure | Panel]:
    if behind := catch_up():
        yield Notice(still_indexing(behind))
    traffic = Traffic(focus)
    latest = traffic.whole.values_list("agent", "revision").annotate(last=Max("last_run"))
    by_use = sorted(summed(latest), key=lambda row: (row[0][2], row[0][1] or 0), reverse=True)
    if not (revisions := [RevisionCounts._make([*group, sums]) for group, sums in by_use]):
        return
    yield from _figures(traffic, Sums.total(each.sums for each in revisions))
    yield from _charts(traffic, focus.split)
    samples = _samples(revisions[:_MAX_ROWS], traffic)
    yield from _reliability([run for sample in samples.values() for run in sample])
    yield _by_revision(samples, traffic)
    models = sorted(summed(traffic.of_models.values_list("model")), key=lambda row: -row[1].tokens)[:_MAX_ROWS]
    rows = [{_("Model"): name, _("Runs"): sums.runs, **traffic.cells(sums, model=name)} for (name,), sums in models]
    yield Table(_("By model"), rows, note=_("A run counts under each model that it used, with that model's own cost."))


def _figures(traffic: Traffic, sums: Sums) -> Iterable[Figure]:
    (label, failed), *others = traffic.cells(sums).items()
    yield Figure(label, failed, _("Of %s runs, on arrival") % f"{sums.runs:,}")
    if sums.kept_rules:
        kept = Link(percent(sums.kept_rules / sums.runs), traffic.url(verdict="unknown", kept_rules="yes"))
        yield Figure(_("Kept the rules"), kept, _("Runs that only rules could check"))
    unknown = Link(percent(sums.unknown / sums.runs), traffic.url(verdict="unknown", kept_rules="no"))
    yield Figure(_("Unknown"), unknown, _("Runs that no check could decide"))
    for (label, value), runs in zip(others, (sums.priced, sums.runs, sums.timed), strict=True):
        if value:
            yield Figure(label, value, _("Of %s runs") % f"{runs:,}")


def _charts(traffic: Traffic, split: str) -> Iterable[Panel]:
    """With a line for each of the busiest revisions or models, or one for all."""
    traffic_hours = traffic.of_models if split == "model" else traffic.whole
    field = "revision__name" if split == "revision" else "model"
    ends = traffic_hours.aggregate(Min("hour"), Max("hour"))
    if None in ends.values():
        return
    starts, length, _places = _periods([*ends.values()])
    place = Case(*(When(hour__lt=start + length, then=place) for place, start in enumerate(starts)))
    totals: dict[str, list[Sums]] = defaultdict(lambda: [Sums()] * len(starts))
    for (at, name), sums in summed(traffic_hours.annotate(place=place).values_list("place", field)):
        totals[name or ""][at] = sums
    busiest = sorted(totals, key=lambda name: -sum(each.runs for each in totals[name]))[:_MAX_LINES]
    bars = [] if split else [each.runs for each in totals[""]]
    dates = " – ".join(f"{timezone.localtime(each):%Y-%m-%d}" for each in (starts[0], traffic.until - _PERIODS[0]))
    for measure in _measures():
        named = {name or (_("Not named") if split else measure.label): name for name in busiest}
        series = {label: [measure.of(each) for each in totals[name]] for label, name in named.items()}
        filters = {label: {**measure.filters, **({split: name} if split else {})} for label, name in named.items()}
        if len(starts) > 1 and any(value is not None for values in series.values() for value in values):
            links = {label: [traffic.url(at, at + length, **each) for at in starts] for label, each in filters.items()}
            labels = _labels(starts, length)
            yield line_chart(measure.label, labels, series, runs=bars, note=dates, shown=measure.shown, links=links)


def _samples(shown: Sequence[RevisionCounts], traffic: Traffic) -> dict[RevisionCounts, list[Seen]]:
    """Of each revision's newest runs, those that have a scenario."""
    first, *others = (
        Run.objects.filter(pk__in=_newest(each)[: _quota(each, shown)]).values_list(
            "agent", "revision", "started_at", "verdict", "scenario_version__scenario"
        )
        for each in shown
    )
    samples: dict[tuple[Any, ...], list[Seen]] = defaultdict(list)
    for agent, revision, started_at, verdict, scenario in first.union(*others, all=True):
        if scenario and traffic.since <= started_at < traffic.until:
            samples[agent, revision].append(Seen(started_at, verdict, scenario))
    return {each: samples[each.agent, each.revision] for each in shown}


def _quota(counts: RevisionCounts, shown: Sequence[RevisionCounts]) -> int:
    """In proportion to its traffic, but a quiet revision is not left with too few runs to tell anything."""
    return max(SAMPLE // 10, SAMPLE * counts.sums.runs // sum(each.sums.runs for each in shown))


def _newest(counts: RevisionCounts) -> QuerySet[Run]:
    """The bound on the key saves PostgreSQL a walk through every later run."""
    agent, revision, last_run, _sums = counts
    own = Run.objects.filter(revision=revision) if revision else Run.objects.filter(agent=agent, revision=None)
    return production(own.filter(pk__lte=last_run)).order_by("-pk")


def _reliability(runs: Sequence[Seen]) -> Iterable[Panel]:
    if not runs:
        return
    note = _("pass^k is the chance that k runs of one scenario all pass. From %s recent runs.") % f"{len(runs):,}"
    starts, length, places = _periods([run.started_at for run in runs])
    labels = _labels(starts, length)
    if len(labels) == 1:  # as with imported runs that carry no time
        labels = [f"pass^{k}" for k in range(1, _MAX_K + 1)]
        yield line_chart(_("Reliability"), labels, {_("All k runs pass"): _pass_k(runs)}, note=note)
        return
    periods: list[list[Seen]] = [[] for _label in labels]
    for place, run in zip(places, runs, strict=True):
        periods[place].append(run)
    chances = [_pass_k(each) for each in periods]
    series = {f"pass^{k}": [each[k - 1] for each in chances] for k in (1, 3)}
    yield line_chart(_("Reliability"), labels, series, note=note)


def _by_revision(samples: Mapping[RevisionCounts, Sequence[Seen]], traffic: Traffic) -> Table:
    agents = Agent.objects.in_bulk([each.agent for each in samples])
    revisions = Revision.objects.in_bulk([each.revision for each in samples if each.revision])
    rows = []
    for counts, sample in samples.items():
        agent, revision = agents[counts.agent].name, revisions.get(counts.revision)
        rows.append(
            {
                _("Revision"): Noted(str(revision or _("Not named")), agent),
                _("Runs"): counts.sums.runs,
                **traffic.cells(counts.sums, agent=agent, revision=revision.name if revision else ""),
                **{f"pass^{k}": percent(chance) for k, chance in enumerate(_pass_k(sample), 1)},
            }
        )
    return Table(_("By revision"), rows)


def _periods(moments: Sequence[datetime]) -> tuple[list[datetime], timedelta, list[int]]:
    """The starts and the length of equal periods that cover the moments, and the period that each moment is in."""
    first, last = min(moments), max(moments)
    length = next(each for each in _PERIODS if (last - first) / each < _MAX_POINTS)
    midnight = timezone.localtime(first).replace(hour=0, minute=0, second=0, microsecond=0)
    start = midnight + (first - midnight) // length * length
    places = [(moment - start) // length for moment in moments]
    return [start + length * place for place in range(max(places) + 1)], length, places


def _labels(starts: Sequence[datetime], length: timedelta) -> list[str]:
    return [start.strftime("%m-%d %H:%M" if length < timedelta(days=1) else "%m-%d") for start in starts]


def _tokens(count: float) -> str:
    return f"{count / 1e6:,.1f} M" if count >= 1e6 else f"{count:,.0f}"


def _pass_k(runs: Sequence[Seen]) -> list[float | None]:
    passed = Counter(run.scenario for run in runs if run.verdict == "pass")
    totals = Counter(run.scenario for run in runs)
    scenarios = [ScenarioPasses("", "", total, passed[scenario], 0) for scenario, total in totals.items()]
    return [*reliability(scenarios).pass_k, *[None] * _MAX_K][:_MAX_K]
