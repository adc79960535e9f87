import json

import pytest
from click.testing import CliRunner

from investigations.models import Investigation
from resolveai.cli import main
from runs.models import Agent
from tests.support import bad_run, good_run

pytestmark = pytest.mark.django_db(transaction=True)


def run(*arguments, expect=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == expect, result.output
    return result


def test_the_gpt_4o_runs_give_the_published_reliability(shared):
    imported = json.loads(run("import", shared("tau-bench/gpt-4o-airline.json.gz"), "--json").stdout)
    report = json.loads(run("report", "reliability", "--json").stdout)
    assert imported["investigations"] == imported["failed"] == 116
    assert report["pass_k"] == pytest.approx([0.420, 0.273, 0.220, 0.200], abs=0.001)


def test_new_rules_reach_stored_runs_through_evaluate(desk, tmp_path):
    desk.record(bad_run(scenario=None))
    (tmp_path / "rules.yaml").write_text("order:\n  - {never: create_ticket, before: verify}\n")
    run("agent", "rules", "support", tmp_path / "rules.yaml")
    assert json.loads(run("evaluate", "--agent", "support", "--json").stdout)["results"] == {"checks": {"fail": 1}}
    assert Investigation.objects.get().run.verdict == "unknown"


def test_a_misspelled_rule_is_named_and_changes_nothing(desk, tmp_path):
    (tmp_path / "rules.yaml").write_text("sla_ms: 5\ntoken_budgit: 9\n")
    assert "token_budgit" in run("agent", "rules", "support", tmp_path / "rules.yaml", expect=2).output
    assert Agent.objects.get().rules.sla_ms is None


def test_a_tools_effect_can_be_set(desk):
    run("agent", "effect", "support", "read", "lookup", "search")
    shown = json.loads(run("agent", "show", "support", "--json").stdout)
    assert shown["effects"] == {"lookup": "read", "search": "read"}


def test_a_judges_first_version_starts_at_once_and_its_second_shows_what_flips(desk, model):
    desk.record(good_run())
    run("label", "add", "pass", "good")
    model.reply = {"explanation": "", "answer": "pass"}
    run("evaluator", "judge", "tone", "--agent", "support", "--rubric", "Polite.")
    model.reply = {"explanation": "", "answer": "fail"}
    assert "Flips" in run("evaluator", "judge", "tone", "--agent", "support", "--rubric", "Warm.").stdout
    assert json.loads(run("evaluator", "list", "--json").stdout)["evaluators"][0]["active_version"] == 1
    assert "does not count in a gate" in run("report", "calibration", "--agent", "support").stdout


def test_defining_a_retired_judge_again_does_not_bring_it_back(desk, model):
    desk.record(good_run())
    run("evaluator", "judge", "tone", "--agent", "support")
    run("evaluator", "retire", "tone", "--agent", "support")
    run("evaluator", "judge", "tone", "--agent", "support", "--sample", 0.5)
    assert json.loads(run("evaluator", "list", "--json").stdout)["evaluators"][0]["active_version"] is None


def test_a_diagnosis_that_fails_gives_a_failing_exit_status(desk, model):
    model.status = 429
    assert "429" in run("diagnose", desk.failure().pk, expect=1).stdout
