from replay import tasks
from replay.models import Trial


def test_the_next_trial_starts_before_the_last_one_is_judged(project, monkeypatch):
    project.write("def handle(message): return 'Hello'", "concurrency = 1")
    submit, states = tasks.submit, []

    def noting(batch, *arguments):
        states.append(list(batch.trials.order_by("pk").values_list("state", flat=True)))
        submit(batch, *arguments)

    monkeypatch.setattr(tasks, "submit", noting)
    assert project.replies(trials=2) == ["Hello", "Hello"]
    assert states[0] == [Trial.State.LEASED, Trial.State.LEASED]
