from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from contracts.run import parse_run
from replay.items.store import draft_item
from runs.models import Run
from runs.services.runs import record_runs
from runs.summaries import export
from tests.replay.items import answers, read, run, write
from tests.triggers import drop_triggers


def test_runs_that_pooled_by_their_sources_task_id_still_do_and_are_still_the_same_runs(operator):
    trial = {"case": "c", "source": {"task_id": 7}}
    drop_triggers()  # when the migration runs, no trigger knows the new column
    record_runs([run(read("a", 1), write(), id="1", **trial), run(read("b", 2), id="2", **trial)], by=operator)
    import_module("runs.migrations.0002_run_task").name_tasks(apps, SimpleNamespace(connection=connection))
    assert answers(draft_item(Run.objects.get(key="2"), None), read("a")) == [1]
    again = record_runs([parse_run(line) for line in export(Run.objects.all())], by=operator)
    assert [receipt.status for receipt in again] == ["duplicate"] * 2
