"""One trial's gateway and player, with no agent's process."""

from replay.config import AgentSettings
from replay.runner.gateway.provider import Provider
from replay.runner.gateway.trial import Gateway
from replay.runner.player.answers import Player
from resolveai_sdk.interception import Answer
from resolveai_sdk.providers.routes import through
from resolveai_sdk.replay.protocol import Missed, RunBody
from runs.redaction import redact
from tests.replay.items import item


class Trial:
    def __init__(self, model, stack, steps, lent=(), environment=None):
        spec = item(*steps)
        self.player = Player(spec)
        settings = AgentSettings("a:b", model_hosts=(model.url,))
        self.provider = Provider(environment or {}, 60, lent, redact)
        self.gateway = Gateway(spec, settings, self.provider, self._reply, self.player.misses.append)
        self.base, self.variables = stack.enter_context(self.gateway.open())
        self.url = through(self.base, model.url)

    @property
    def served(self):
        return [(call.tool, call.by) for call in self.player.calls]

    def _reply(self, asked, _call):
        call = self.player.answer(asked)
        replies = {"miss": Missed("No recording."), "pure": RunBody()}
        return replies.get(call.by, Answer(call.output, call.error))
