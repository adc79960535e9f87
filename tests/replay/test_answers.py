"""Model answers, kept by one trial and reused by its partner."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from replay.batches.lifecycle import Planned, start_batch
from replay.items.store import freeze_item
from replay.models import KeptAnswers, Trial
from replay.tasks import ANSWERS_KEPT, sweep_answers
from runs.services.erasure import erase_content
from tests.sdk.scripted_model import ScriptedModel

AGENT = """
import json
from urllib.request import urlopen

def handle(message):
    body = {"model": "m", "messages": [{"role": "system", "content": "%s"}, {"role": "user", "content": message}]}
    answer = json.load(urlopen(os.environ["MODEL_URL"] + "/chat/completions", json.dumps(body).encode()))
    return answer["choices"][0]["message"]["content"]
"""


@pytest.fixture
def play(project, monkeypatch):
    def play(source, partner=None):
        project.write(source, 'model_hosts = ["$MODEL_URL"]')
        revision, item = project.revision(), freeze_item(project.agent, project.spec())
        plan = [Planned(item, revision, 1, partners=[partner.pk] if partner else [])]
        with project.on_commit(execute=True):
            baseline = partner.revision if partner else revision
            return start_batch(project.agent, plan, by=project.operator, purpose="gate", baseline=baseline).trials

    with ScriptedModel() as model:
        monkeypatch.setenv("MODEL_URL", model.url)
        model.script["Hello"] = ["Before"]
        first = play(AGENT % "Help.").get()
        model.script["Hello"] = ["After"]
        yield first, lambda source, partner: play(source, partner).get()
        model.shutdown()


def test_only_a_partners_very_request_gets_its_answer(play):
    first, again = play
    refactored, reworded = again(AGENT % "Help." + "# A comment", first), again(AGENT % "Help!", first)
    unpaired = again(AGENT % "Help.", None)
    said = [(trial.run.document.outcome.reply, trial.spent.calls) for trial in (refactored, reworded, unpaired)]
    assert said == [("Before", 0), ("After", 1), ("After", 1)]
    assert refactored.tokens == first.tokens == 18


def test_answers_are_erased_with_their_trials_run(play):
    assert KeptAnswers.objects.count() == 1
    with transaction.atomic():
        erase_content([play[0].run_id])
    assert not KeptAnswers.objects.exists()


def test_answers_age(play):
    sweep_answers()
    assert KeptAnswers.objects.count() == 1
    Trial.objects.update(finished_at=timezone.now() - ANSWERS_KEPT - timedelta(seconds=1))
    sweep_answers()
    assert not KeptAnswers.objects.exists()
