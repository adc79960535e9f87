"""The other end of `Deployment.call`."""

import json
import os
import sys
from pathlib import Path
from pkgutil import resolve_name

from resolveai.cli import start_django


def make_tokens(*roles):
    from kernel import accounts

    operator = accounts.local_operator()
    users = {
        role: accounts.add_user(f"a_{role}", [] if role == "admin" else [role], by=operator, admin=role == "admin")
        for role in roles
    }
    return {role: accounts.create_token(user, by=operator) for role, user in users.items()}


def set_up(roles, scenarios):
    from contracts.contract import Truth
    from kernel.accounts import local_operator
    from kernel.yaml_files import read_yaml
    from runs.services.scenarios import apply_scenarios

    truths = [truth for path in sorted(Path(scenarios).glob("*.yaml")) for truth in read_yaml(path, Truth)]
    apply_scenarios(truths, by=local_operator())
    return make_tokens(*roles)


def start_remote_gate(url, token):
    """It is left waiting for its trials."""
    from releases.ci import RemoteGate, Server
    from releases.requests import GateRequest

    request = GateRequest("support", revision="right-fix", dataset="remote", branch="remote")
    return RemoteGate(Server(url, token), request, os.environ["RESOLVEAI_TOML"]).release


def check_evidence():
    """Verify the ledger and each evidence package, with the key that signed it. Returns what each package says."""
    from kernel import ledger
    from kernel.documents import dumps
    from releases.evidence.dsse import read_public_key
    from releases.evidence.package import verify
    from releases.models import Evidence

    states, known = [], ledger.GENESIS
    for evidence in Evidence.objects.order_by("pk"):
        record = verify(dumps(evidence.envelope).encode(), [read_public_key(evidence.key.public_pem.encode())]).record
        assert evidence.release.state in {record.verdict.state, "superseded"}
        states.append((record.revision.name, record.verdict.state))
        known = ledger.Head(record.ledger_head.sequence, record.ledger_head.hash)
    ledger.verify(known)
    return states


def changed_content():
    """The runs and items that no longer have the hash under which they were stored."""
    from kernel.hashes import digest
    from replay.models import FrozenItem
    from runs.models import Run

    runs = [run for run in Run.objects.all() if digest(run.document, salt=bytes(run.payload.salt)) != run.content_hash]
    return [*map(str, runs), *(str(item) for item in FrozenItem.objects.all() if digest(item.spec) != item.digest)]


if __name__ == "__main__":
    start_django()
    from resolveai.cli.local import open_data

    open_data()
    print(json.dumps(resolve_name(sys.argv[1])(*json.loads(sys.argv[2]))))
