import os
from pathlib import Path
from unittest.mock import patch

import resolveai_sdk as resolveai
from contracts.contract import Truth
from contracts.run import parse_run
from datasets.selectors import dataset_named
from datasets.services.proposals import propose_variants_and_guards
from datasets.services.versions import publish_dataset
from fixtures.support.helpdesk import backend, traffic
from investigations.models import Investigation
from investigations.services.candidates import approve_candidates
from investigations.services.reviews import Decision, review
from kernel.yaml_files import read_yaml
from runs.services.runs import record_runs
from runs.services.scenarios import apply_scenarios

EXAMPLE = Path(traffic.__file__).parents[1]


def publish_example(operator, qa):
    """Returns the dataset version: an original, a variant, a held-out item and a guard."""
    apply_scenarios([truth for path in EXAMPLE.glob("scenarios/*") for truth in read_yaml(path, Truth)], by=qa)
    with (
        patch.dict(os.environ, SUPPORT_PLAYBOOK="always_open"),
        patch.object(backend, "tickets", list(backend.tickets)),
        resolveai.capture() as runs,
    ):
        traffic.main()
    record_runs([parse_run(run | {"revision": "duplicate-ticket"}) for run in runs], by=operator)
    failure = Investigation.objects.get(run__key="asked-twice")
    review(failure, Decision("regression_candidate"), by=qa)
    approve_candidates(propose_variants_and_guards(failure, by=qa), by=qa)
    return publish_dataset(dataset_named(failure.agent), by=qa)
