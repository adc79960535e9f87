import pytest

from contracts.revision import RevisionSource
from datasets.comparison import Side, results_of
from datasets.selectors import concerns
from datasets.services.batches import changed_variable, start_regression_batch
from datasets.services.versions import schedule_dataset
from datasets.tasks import run_scheduled_datasets
from kernel.errors import Invalid
from replay.sources.revisions import resolve_revision
from runs.models import Payload, Revision
from runs.services.scenarios import apply_scenarios
from tests.support import truth


def replay(version, name, by):
    batch = start_regression_batch(version, resolve_revision(version.agent, by=by, name=name), by=by).batch
    return [trial.verdict for trial in batch.trials.order_by("pk")]


def test_a_batch_uses_only_what_the_version_stored(example, member):
    apply_scenarios([truth(outcome="something_else")], by=member("qa_owner"))
    Payload.objects.update(document=None)
    assert replay(example, "right-fix", member("engineer")) == ["pass"] * 4


def test_items_that_no_revision_has_passed_are_shown(example, member):
    assert replay(example, "duplicate-ticket", member("engineer")) == ["fail", "fail", "fail", "pass"]
    assert sorted(concerns(example).values()) == [[], ["never_passed"], ["never_passed"], ["never_passed"]]


def test_an_experiment_lists_fixed_and_broken_items_with_their_steps(example, api):
    client, request = api("engineer"), {"baseline": "duplicate-ticket", "revision": "over-eager-fix"}
    comparison = client.post(f"/api/v1/dataset-versions/{example.pk}/experiments/", request).json()
    assert comparison["counts"] == {"broken": 1, "fixed": 3, "inconclusive": 0, "unchanged": 0}

    def steps(row):
        return client.get(f"/api/v1/experiments/{comparison['experiment']}/items/{row['item']}/").json()

    broken = comparison["items"][0]
    assert "create_ticket" in [pair["baseline"]["name"] for pair in steps(broken) if pair["change"] == "removed"]
    [held_out] = [row for row in comparison["items"] if row["title"].startswith("Held-out item")]
    assert steps(held_out) == []


def test_the_baseline_is_planned_first(example, api):
    request = {"baseline": "duplicate-ticket", "revision": "right-fix", "trials": 1}
    api("engineer").post(f"/api/v1/dataset-versions/{example.pk}/experiments/", request)
    names = example.experiments.get().batch.trials.order_by("pk").values_list("revision__name", flat=True)
    assert list(names) == ["duplicate-ticket"] * 4 + ["right-fix"] * 4


def test_a_scheduled_dataset_runs_once_a_period(example, member):
    schedule_dataset(example.dataset, 24, by=member("qa_owner"))
    run_scheduled_datasets()
    run_scheduled_datasets()
    assert example.regression_batches.get().batch.done == 4


def revision(tree, **config):
    return Revision(name="r", fingerprint=f"{tree}{config}", source=RevisionSource(tree=tree, config=config))


@pytest.mark.parametrize(
    ("candidate", "variable"),
    [(revision("b"), "code"), (revision("a", OPENAI_MODEL="x"), "model"), (revision("a", SYSTEM_PROMPT="x"), "prompt")],
)
def test_an_experiment_names_its_variable(candidate, variable):
    assert changed_variable(revision("a"), candidate) == variable


@pytest.mark.parametrize(("candidate", "message"), [(revision("a"), "the same"), (revision("b", MODEL="x"), "both")])
def test_an_experiment_changes_exactly_one_variable(candidate, message):
    with pytest.raises(Invalid, match=message):
        changed_variable(revision("a"), candidate)


@pytest.mark.parametrize(
    ("before", "after", "missed", "result"),
    [
        (3, 0, 0, "broken"),
        (3, 1, 0, "inconclusive"),
        (0, 3, 0, "fixed"),
        (3, 2, 0, "inconclusive"),
        (2, 2, 0, "unchanged"),
        (3, 0, 3, "inconclusive"),
    ],
)
def test_one_flipped_trial_or_a_miss_decides_nothing(before, after, missed, result):
    assert results_of([(side(before, 3), side(after, 3, missed))]) == [result]


@pytest.mark.parametrize(
    ("trials", "after", "result"), [(1, 1, "inconclusive"), (8, 7, "fixed"), (8, 6, "inconclusive")]
)
def test_an_item_is_fixed_by_the_gates_rule(trials, after, result):
    assert results_of([(side(0, trials), side(after, trials))]) == [result]


@pytest.mark.parametrize(("others", "result"), [((5, 5), "broken"), ((3, 2), "inconclusive")])
def test_among_many_items_that_vary_one_may_look_broken_by_chance(others, result):
    pairs = [(side(5, 5), side(1, 5)), *[(side(others[0], 5), side(others[1], 5))] * 30]
    assert results_of(pairs)[0] == result


def side(passed, trials, undecided=0):
    return Side(trials, passed, undecided, 0, None, None)
