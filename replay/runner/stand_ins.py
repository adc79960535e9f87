"""The operator's own code in place of a tool. It runs confined too, and apart from the agent."""

from collections.abc import Sequence
from contextlib import closing

from kernel.documents import Json
from replay.config import AgentSettings
from replay.runner.channel import Channel, CutOff, Gone, T
from replay.runner.host import CannotStart, Host, Program
from resolveai_sdk.interception import Answer
from resolveai_sdk.replay.protocol import Called, StandInJob, Started, StoodIn


class StandIn:
    """An object with a method for each tool."""

    def __init__(self, channel: Channel, state: dict[str, Json] | None) -> None:
        self.state = state
        self._channel = channel
        self._exchange(StandInJob(state), Started)

    def call(self, tool: str, arguments: Json) -> Answer:
        reply = self._exchange(Called(tool, arguments or {}), StoodIn)
        if reply.answer is None:
            raise CannotStart(f"The stand-in has no method {tool}.")
        self.state = reply.state if isinstance(reply.state, dict) else {}
        return reply.answer

    def _exchange(self, message: StandInJob | Called, kind: type[T]) -> T:
        try:
            self._channel.reset_limits()
            self._channel.send(message)
            return self._channel.receive(kind)
        except (Gone, CutOff) as error:
            raise CannotStart(f"The stand-in for the tools failed. {error}\n{self._channel.tail}") from None


def simulator_host(settings: AgentSettings) -> Host | None:
    """From the folder of resolveai.toml as it stands, so that no revision brings its own."""
    return Host(settings, Program(settings.simulator, settings.path("."))) if settings.simulator else None


def read_staging(settings: AgentSettings, tool: str, calls: Sequence[Json]) -> list[Answer]:
    """What the staging object answers to each of these arguments."""
    staging = settings.staging
    program = Program(staging.entry or "", settings.path("."), hosts=staging.hosts, env=staging.env)
    with closing(Host(settings, program)) as host, host.fork() as child:
        tools = StandIn(child.channel, None)
        return [tools.call(tool, arguments) for arguments in calls]
