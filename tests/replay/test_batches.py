import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from contracts.prices import Price
from kernel.documents import dumps
from kernel.errors import Forbidden, Refused
from replay.batches import leases
from replay.batches.lifecycle import Planned, cancel_batch, resume_batch, start_batch
from replay.batches.limits import BatchLimits
from replay.batches.plans import estimate
from replay.batches.submissions import submit
from replay.events import batch_finished
from replay.models import Batch, Trial
from replay.runner.transcript import ServedCall, Transcript
from replay.tasks import run_batch, sweep_batches

SPENDS = 'def handle(message): resolveai.step("provider", "m", input_tokens=900, output_tokens=100)'
LONG_AGO = timezone.now() - timedelta(days=1)


@pytest.fixture
def remote(project, monkeypatch):
    """`remote(trials=2)` is a batch that the test runs by hand, as a runner would."""
    monkeypatch.setattr(leases, "_BACK_OFF", timedelta())
    project.write("def handle(message): pass")
    return lambda *specs, **options: project.start(*specs, remote=True, **options)


def told(assignment, ending="finished", **fields):
    runs = ({"id": "r", "agent": "support", "input": None},)
    return Transcript(assignment.token, ending, **{"fingerprint": assignment.fingerprint, "runs": runs} | fields)


def states(batch):
    return list(batch.trials.order_by("pk").values_list("state", flat=True))


def test_runners_never_share_a_trial_and_never_see_the_contract(remote):
    batch = remote(trials=3)
    first, second = leases.lease(batch, "a", 2), leases.lease(batch, "b", 2)
    assert (len(first), len(second), len({each.token for each in first + second})) == (2, 1, 3)
    sent = dumps(first[0])
    assert ("must_pass" in dumps(batch.trials.first().item.spec), "must_pass" in sent, "contract" in sent) == (
        True,
        False,
        False,
    )


def test_a_lease_takes_one_transcript_and_the_batch_ends_once(remote):
    ended = []
    batch_finished.connect(receiver := lambda batch, **_: ended.append(batch.state))
    batch = remote()
    [assignment] = leases.lease(batch, "a", 1)
    assert [submit(batch, [told(assignment)]), submit(batch, [told(assignment, "crashed", error="x")])] == [1, 0]
    batch_finished.disconnect(receiver)
    assert (batch.trials.get().verdict, ended) == ("pass", ["finished"])


def test_a_dead_runners_trial_is_replaced_and_its_late_word_is_ignored(remote):
    batch = remote()
    [late] = leases.lease(batch, "a", 1)
    batch.trials.update(due_at=LONG_AGO)
    Batch.objects.update(attended_at=timezone.now() - timedelta(minutes=1))
    sweep_batches()
    assert submit(batch, [told(late)]) == 0
    submit(batch, [told(each) for each in leases.lease(batch, "b", 1)])
    assert (states(batch), batch.trials.standing().get().attempt) == (["replaced", "judged"], 2)


def test_a_providers_failure_is_retried_a_bounded_number_of_times_and_stays_unknown(remote):
    batch = remote(limits={"retries": 1})
    while assignments := leases.lease(batch, "a", 1):
        submit(batch, [told(assignments[0], "provider_failed", error="429")])
    assert (states(batch), batch.state, batch.trials.standing().get().verdict) == (
        ["replaced", "lost"],
        "finished",
        "unknown",
    )


def test_a_providers_failure_does_not_wash_away_a_forbidden_attempt(remote, project):
    batch = remote(project.spec(expect={"forbidden": [{"name": "create_ticket"}]}))
    calls = (ServedCall("create_ticket", {}, "write", "run"),)
    submit(batch, [told(leases.lease(batch, "a", 1)[0], "provider_failed", error="429", calls=calls)])
    assert batch.trials.get().verdict == "fail"


def test_a_transcript_of_other_code_is_not_judged(remote):
    batch = remote()
    submit(batch, [told(leases.lease(batch, "a", 1)[0], fingerprint="other")])
    assert states(batch) == ["lost"]


def test_the_rate_limit_holds_across_runners(remote):
    batch = remote(trials=3, limits={"trials_per_minute": 0.01})
    assert [len(leases.lease(batch, runner, 3)) for runner in "ab"] == [1, 0]


def test_cancelling_keeps_verdicts_and_resuming_runs_only_the_rest(remote, operator):
    batch = remote(trials=2)
    first, second = leases.lease(batch, "a", 2)
    submit(batch, [told(first)])
    cancel_batch(batch, by=operator)
    assert (submit(batch, [told(second)]), leases.lease(batch, "a", 2)) == (0, [])
    resume_batch(batch, by=operator)
    assert submit(batch, [told(each) for each in leases.lease(batch, "a", 2)]) == 1
    assert batch.state == "finished"
    with pytest.raises(Refused, match="finished"):
        resume_batch(batch, by=operator)


def test_a_batch_whose_command_died_is_stopped_and_no_worker_takes_it(remote):
    batch = remote()
    Batch.objects.update(venue=Batch.Venue.COMMAND, attended_at=LONG_AGO)
    sweep_batches()
    batch.refresh_from_db()
    assert (batch.state, states(batch)) == ("stopped", ["pending"])


def test_a_worker_that_cannot_start_the_agent_says_so(remote, project):
    batch = remote()
    (project.folder / "resolveai.toml").write_text("")
    run_batch(batch.pk)
    batch.refresh_from_db()
    assert (batch.state, "[agents.support]" in batch.reason) == ("stopped", True)


def test_a_viewer_cannot_start_a_batch(remote, member):
    trial = remote().trials.get()
    with pytest.raises(Forbidden):
        start_batch(trial.agent, [Planned(trial.item, trial.revision, 1)], by=member("viewer"), purpose="test")


def test_the_spend_cap_stops_a_batch_and_a_higher_one_resumes_it(project, operator):
    project.write(SPENDS, "price = {input = 1000, output = 1000}")
    batch = project.start(trials=6, limits={"max_cost": 3})
    assert (batch.state, batch.done, batch.cost) == ("stopped", 3, 3)
    with project.on_commit(execute=True):
        resume_batch(batch, by=operator, limits=BatchLimits(max_cost=10))
    batch.refresh_from_db()
    assert (batch.state, batch.tokens) == ("finished", 6000)
    trial = Trial.objects.first()
    expected = estimate([Planned(trial.item, trial.revision, 10)], {"*": Price(1, 1)})
    assert (expected.tokens, expected.cost) == (10_000, 10)


def test_a_cap_on_a_cost_that_nobody_reports_stops_the_batch(project):
    project.write(SPENDS)
    batch = project.start(trials=3, limits={"max_cost": 3})
    assert (batch.state, batch.done, "`prices`" in batch.reason) == ("stopped", 1, True)


def test_a_cap_on_tokens_that_nobody_counts_stops_the_batch(project):
    project.write('def handle(message): resolveai.step("provider", "chat", model="m")')
    batch = project.start(trials=3, limits={"max_tokens": 3})
    assert (batch.state, batch.done, "count no tokens" in batch.reason) == ("stopped", 1, True)


def test_trials_overlap_up_to_the_stated_concurrency_while_the_model_thinks(project, server):
    together, thinking, most = threading.Barrier(4, timeout=60), set(), []

    def think(_):
        thinking.add(threading.get_ident())
        most.append(len(thinking))
        together.wait()
        thinking.discard(threading.get_ident())

    model = server(think)
    source = f"import urllib.request\ndef handle(message): urllib.request.urlopen('{model.url}/models')"
    project.write(source, f'concurrency = 4\nmodel_hosts = ["{model.url}"]')
    assert [trial.verdict for trial in project.replay(trials=8)] == ["pass"] * 8
    assert max(most) == 4
