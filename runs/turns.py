"""Reading the earlier turns of a run's case, for rules to look into."""

from collections.abc import Sequence
from itertools import takewhile

from django.utils import timezone

from contracts.run import RunDocument
from contracts.turns import Earlier, earlier_turns
from runs.models import Run

MAX_TURNS = 100


def stored_turns(run: RunDocument, arriving: Sequence[RunDocument] = ()) -> Earlier:
    """`arriving` are the runs that are being stored with it. Attempts at a task are not turns."""
    if run.case is None or run.task:
        return earlier_turns(run)
    rows = Run.objects.filter(case__agent__name=run.agent, case__key=run.case, origin=Run.Origin.RECORDED)
    columns = "pk", "key", "started_at", "payload__document", "hidden", "fault_injected"
    if len(stored := sorted(rows.values_list(*columns)[: MAX_TURNS + 1])) > MAX_TURNS:
        return Earlier(partial=True)
    # A run that supersedes another has its id, and so takes its place.
    turns = {key: (at, None if hidden else each) for _, key, at, each, hidden, is_test in stored if not is_test}
    now = timezone.now()
    for each in (*arriving, run):
        if (each.agent, each.case) == (run.agent, run.case):
            turns[each.id] = each.started_at or turns.get(each.id, [now])[0], each
    in_order = sorted(turns, key=lambda key: turns[key][0])
    return earlier_turns(run, [turns[key][1] for key in takewhile(run.id.__ne__, in_order)])
