"""Reading the earlier turns of a run's case, for rules to look into."""

from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from django.utils import timezone

from contracts.run import RunDocument
from contracts.turns import Earlier, earlier_turns
from runs.models import Case, Run
from runs.selectors import production

MAX_TURNS = 100


def stored_turns(run: RunDocument, arriving: Sequence[RunDocument] = ()) -> Earlier:
    """`arriving` are the runs that are being stored with it. Attempts at a task are not turns."""
    if run.case is None or run.task:
        return earlier_turns(run)
    case = Case.objects.filter(agent__name=run.agent, key=run.case).values("pk")[:1]
    stored = production(Run.objects.filter(case=case)).order_by("started_at", "pk")
    turns: dict[str, tuple[datetime, RunDocument | None]] = {}
    for key, at, document, hidden in stored.values_list("key", "started_at", "payload__document", "hidden")[:MAX_TURNS]:
        turns[key] = at, None if hidden else document
    is_cut, now = len(turns) == MAX_TURNS and run.id not in turns, timezone.now()
    for each in (*arriving, run):
        if (each.agent, each.case) == (run.agent, run.case):
            turns[each.id] = each.started_at or turns.get(each.id, [now])[0], each
    in_order = sorted(turns, key=lambda key: turns[key][0])
    before = [turns[key][1] for key in takewhile(run.id.__ne__, in_order)]
    # Without the latest turns, a lookup could give a result that has since changed.
    return Earlier(partial=True) if is_cut else earlier_turns(run, before)
