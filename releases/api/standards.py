from datetime import datetime

from rest_framework.request import Request
from rest_framework.response import Response

from contracts.run import Name
from kernel.api.endpoint import Endpoint
from kernel.api.schema import operation
from kernel.documents import Document, View, printable
from kernel.ledger import Reason
from releases.baselines import baseline_for
from releases.gate.policy import GatePolicy
from releases.models import SigningKey
from releases.requests import BaselineAnswer, BaselineToLoad
from releases.selectors import policy_of
from releases.services.keys import current_key
from releases.services.standards import PERMISSION, pin_baseline, set_policy
from replay.sources.revisions import resolve_revision
from runs.models import Revision
from runs.selectors import agent_named


class GateQuery(Document, forbid_unknown_fields=False):
    agent: Name


class BaselineQuery(GateQuery):
    candidate: str = ""
    """Its fingerprint, commit and name, with spaces between them."""


class BaselinePin(Document):
    agent: Name
    reason: Reason
    revision: Name
    """`current` is the source as it stands on the server."""


class PolicyChange(Document):
    agent: Name
    policy: GatePolicy
    reason: Reason


class PolicyInForce(View):
    version: int
    policy: GatePolicy


class PublicKey(View):
    key_id: str
    pem: str
    created_at: datetime


class BaselineEndpoint(Endpoint):
    @operation({200: BaselineAnswer}, query=BaselineQuery)
    def get(self, request: Request) -> Response:
        """The revision that this candidate would be compared with."""
        self.user.require("releases.view_baseline")
        query = self.query(BaselineQuery)
        return Response(_answer(baseline_for(agent_named(query.agent, self.user), printable(query.candidate).split())))

    @operation({200: BaselineAnswer}, body=BaselinePin)
    def post(self, request: Request) -> Response:
        """Pin a baseline, until the next pin or deployment."""
        self.user.require(PERMISSION)
        body = self.body(BaselinePin)
        revision = resolve_revision(agent_named(body.agent, self.user), by=self.user, name=body.revision)
        return Response(_answer(pin_baseline(revision, by=self.user, reason=body.reason).revision))


class GatePolicyEndpoint(Endpoint):
    @operation({200: PolicyInForce}, query=GateQuery)
    def get(self, request: Request) -> Response:
        """The agent's gate policy. Version 0 is the default."""
        self.user.require("releases.view_policyversion")
        return Response(PolicyInForce(*policy_of(agent_named(self.query(GateQuery).agent, self.user))))

    @operation({200: PolicyInForce}, body=PolicyChange)
    def post(self, request: Request) -> Response:
        """Set the next version of the policy. What it leaves out takes its default."""
        self.user.require(PERMISSION)
        body = self.body(PolicyChange)
        version = set_policy(agent_named(body.agent, self.user), body.policy, by=self.user, reason=body.reason)
        return Response(PolicyInForce(version.number, version.policy))


class SigningKeysEndpoint(Endpoint):
    @operation({200: list[PublicKey]})
    def get(self, request: Request) -> Response:
        """The public keys that evidence was signed with, the current one first."""
        self.user.require("releases.view_signingkey")
        keys = list(SigningKey.objects.order_by("-pk")) or [current_key()]
        return Response([PublicKey(key.key_id, key.public_pem, key.created_at) for key in keys])


def _answer(revision: Revision | None) -> BaselineAnswer:
    return BaselineAnswer(BaselineToLoad(revision.name, revision.fingerprint, revision.source) if revision else None)
