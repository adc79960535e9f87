"""The home page's failure rate and pass^k, over time and by revision."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, TypeVar

from django.utils import timezone
from django.utils.translation import gettext as _

from resolveai.console.cells import Noted, percent
from resolveai.console.charts import line_chart
from resolveai.console.home import Figure, Focus, on_home
from resolveai.console.panels import Panel, Table
from runs.evaluation.reliability import ScenarioTally, reliability
from runs.models import Agent, Revision, ScenarioVersion
from runs.selectors import production, visible_runs

K = TypeVar("K", bound=Hashable)

NEWEST = 5_000
_MAX_POINTS = 40
_MAX_REVISIONS = 6
_MAX_K = 4
_PERIODS = [timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=1), timedelta(hours=6), timedelta(days=1)]


class Seen(NamedTuple):
    started_at: datetime
    verdict: str
    agent: int
    revision: int | None
    scenario: int | None


@on_home
def trends(focus: Focus) -> Iterable[Figure | Panel]:
    runs = _newest(focus)
    if not runs:
        return
    scope = (_("Of the newest %s runs") if len(runs) == NEWEST else _("Of %s runs")) % f"{len(runs):,}"
    yield Figure(_("Failure rate"), percent(_share(runs, "fail")), scope)
    yield Figure(_("Undecided"), percent(_share(runs, "unknown")), _("Nothing could judge them"))
    yield _over_time(runs, scope)
    yield _by_revision(runs)


def _newest(focus: Focus) -> list[Seen]:
    """Scenarios are looked up apart: with a join, SQLite sorts all of a team's runs before it takes the newest."""
    runs = focus.narrow(production(visible_runs(focus.user))).order_by("-pk")
    rows = list(runs.values_list("started_at", "verdict", "agent", "revision", "scenario_version")[:NEWEST])
    scenarios = dict(ScenarioVersion.objects.filter(pk__in={row[-1] for row in rows}).values_list("pk", "scenario"))
    return [
        Seen(at, verdict, agent, revision, scenarios.get(version)) for at, verdict, agent, revision, version in rows
    ]


def _over_time(runs: Sequence[Seen], scope: str) -> Panel:
    moments = sorted(run.started_at for run in runs)
    span = moments[-1] - moments[0]
    period = next(
        (each for each in _PERIODS if span / each < _MAX_POINTS), timedelta(days=span.days // _MAX_POINTS + 1)
    )
    midnight = timezone.localtime(moments[0]).replace(hour=0, minute=0, second=0, microsecond=0)
    periods = _grouped(runs, lambda run: (run.started_at - midnight) // period)
    numbers = range(min(periods), max(periods) + 1)
    if len(numbers) == 1:
        return _by_repeats(runs, scope)
    pattern = "%m-%d %H:%M" if period < timedelta(days=1) else "%Y-%m-%d"
    chances = [_pass_k(periods.get(number, [])) for number in numbers]
    series = {
        "pass^1": [each[0] for each in chances],
        "pass^3": [each[2] for each in chances],
        _("Failure rate"): [_share(periods.get(number, []), "fail") for number in numbers],
    }
    return line_chart(
        _("Over time"), [(midnight + period * number).strftime(pattern) for number in numbers], series, note=scope
    )


def _by_repeats(runs: Sequence[Seen], scope: str) -> Panel:
    """Runs that all started at once, as imported ones do, make no line over time."""
    labels = [f"pass^{k}" for k in range(1, _MAX_K + 1)]
    series = {_("All k runs pass"): _pass_k(runs)}
    return line_chart(_("Reliability"), labels, series, note=scope)


def _by_revision(runs: Sequence[Seen]) -> Table:
    groups = list(_grouped(runs, lambda run: (run.agent, run.revision)).items())[:_MAX_REVISIONS]
    agents = Agent.objects.in_bulk([agent for (agent, _revision), _runs in groups])
    revisions = Revision.objects.in_bulk([revision for (_agent, revision), _runs in groups if revision])
    rows = [
        {
            _("Revision"): Noted(str(revisions[revision]) if revision else _("Not named"), agents[agent].name),
            _("Runs"): len(group),
            _("Failure rate"): percent(_share(group, "fail")),
            **{f"pass^{k}": percent(chance) for k, chance in enumerate(_pass_k(group), 1)},
        }
        for (agent, revision), group in groups
    ]
    return Table(_("By revision"), rows, note=_("pass^k is the chance that k runs of one scenario all pass."))


def _share(runs: Sequence[Seen], verdict: str) -> float | None:
    return sum(run.verdict == verdict for run in runs) / len(runs) if runs else None


def _pass_k(runs: Sequence[Seen]) -> list[float | None]:
    scenarios = _grouped((run for run in runs if run.scenario), lambda run: run.scenario)
    tallies = [
        ScenarioTally("", "", len(each), sum(run.verdict == "pass" for run in each), 0) for each in scenarios.values()
    ]
    return [*reliability(tallies).pass_k, *[None] * _MAX_K][:_MAX_K]


def _grouped(runs: Iterable[Seen], key: Callable[[Seen], K]) -> dict[K, list[Seen]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return dict(groups)
