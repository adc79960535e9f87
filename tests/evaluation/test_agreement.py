import pytest
from hypothesis import given
from hypothesis import strategies as st

from contracts.activity import text_of
from contracts.statistics import ScenarioPasses, reliability
from evaluation.agreement import agreement_of, below_the_bar, wilson
from evaluation.evaluators.excerpts import excerpt
from kernel.documents import plain
from tests.contracts.building import read, run_of


def table(caught=0, missed=0, alarms=0, cleared=0, undecided=0):
    cells = {(True, True): caught, (True, False): missed, (False, True): alarms, (False, False): cleared}
    return agreement_of([*(pair for pair, count in cells.items() for _ in range(count)), *[(True, None)] * undecided])


def test_the_figures_of_a_worked_example():
    found = table(caught=20, missed=5, alarms=10, cleared=15)
    figures = found.agreement, found.precision, found.recall, found.kappa
    assert [each.value for each in figures] == pytest.approx([0.7, 2 / 3, 0.8, 0.4])


def test_the_interval_is_wilsons():
    assert (wilson(8, 10).low, wilson(8, 10).high) == pytest.approx((0.4902, 0.9433), abs=1e-4)


@given(*[st.integers(0, 30)] * 4)
def test_each_figure_lies_within_its_interval(caught, missed, alarms, cleared):
    found = table(caught, missed, alarms, cleared)
    for each in filter(None, (found.agreement, found.precision, found.recall, found.kappa)):
        assert -1 <= each.low <= each.value <= each.high <= 1
    assert (found.agreement is None) == (found.decided == 0)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"caught": 14, "cleared": 15}, "It needs 30"),
        ({"caught": 9, "cleared": 90}, "10 of each"),
        ({"caught": 20, "alarms": 20}, "kappa"),
        ({"caught": 15, "missed": 5, "cleared": 80}, "recall"),
        ({"caught": 15, "cleared": 15, "undecided": 4}, "undecided"),
    ],
)
def test_a_judge_below_the_bar_is_told_why(cells, cause):
    assert cause in below_the_bar(table(**cells))


def test_a_judge_that_agrees_on_enough_labels_meets_the_bar():
    assert below_the_bar(table(caught=14, missed=1, alarms=1, cleared=14)) is None


def test_pass_k_counts_only_scenarios_with_k_runs():
    found = reliability([ScenarioPasses("a", "s", runs=4, passed=3, unknown=1), ScenarioPasses("a", "t", 1, 0, 0)])
    assert (found.pass_k, found.scenarios_k) == ([0.375, 0.5, 0.25, 0], [2, 1, 1, 1])


@given(st.lists(st.integers(0, 5000), min_size=1, max_size=60), st.integers(2000, 20_000))
def test_an_excerpt_keeps_to_its_size_and_holds_the_step_in_focus(lengths, characters):
    shown = excerpt(run_of(*(read("get", "x" * length) for length in lengths)), characters, focus=[0])
    assert len(text_of(plain(shown))) <= 1.1 * characters
    assert (shown.steps[0].step, len(shown.steps) + shown.steps_left_out) == (0, len(lengths))
