"""Reading the earlier turns of a run's case, for rules to look into."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache, partial
from itertools import takewhile
from typing import TypeAlias

from django.utils import timezone

from contracts.run import RunDocument
from contracts.turns import Earlier, earlier_turns
from runs.models import Run

MAX_TURNS = 100
_CASES_KEPT = 32

_Turns: TypeAlias = dict[str, tuple[datetime, RunDocument | None]]


def _read_case(agent: str, case: str) -> _Turns | None:
    """None if it has too many."""
    rows = Run.objects.filter(case__agent__name=agent, case__key=case, origin=Run.Origin.RECORDED)
    columns = "pk", "key", "started_at", "payload__document", "hidden", "fault_injected"
    if len(stored := sorted(rows.values_list(*columns)[: MAX_TURNS + 1])) > MAX_TURNS:
        return None
    # A run that supersedes another has its id, and so takes its place.
    return {key: (at, None if hidden else each) for _, key, at, each, hidden, is_test in stored if not is_test}


def stored_turns(
    run: RunDocument, arriving: Sequence[RunDocument] = (), read: Callable[[str, str], _Turns | None] = _read_case
) -> Earlier:
    """`arriving` are the runs that are being stored with it. Attempts at a task are not turns."""
    if run.case is None or run.task:
        return earlier_turns(run)
    if (stored := read(run.agent, run.case)) is None:
        return Earlier(partial=True)
    turns, now = dict(stored), timezone.now()
    for each in (*arriving, run):
        if (each.agent, each.case) == (run.agent, run.case):
            turns[each.id] = each.started_at or turns.get(each.id, [now])[0], each
    in_order = sorted(turns, key=lambda key: turns[key][0])
    return earlier_turns(run, [turns[key][1] for key in takewhile(run.id.__ne__, in_order)])


def turns_of_many() -> Callable[[RunDocument], Earlier]:
    """`stored_turns` for one pass over stored runs. It reads a case once, and not again for each of its turns."""
    return partial(stored_turns, read=lru_cache(_CASES_KEPT)(_read_case))
