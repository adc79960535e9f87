"""Tools in a process that a trial has started, such as a pool's worker. It has no channel to the worker."""

import os
from typing import NoReturn

from resolveai_sdk import interception
from resolveai_sdk.replay.notes import Notes
from resolveai_sdk.replay.protocol import Stopped
from resolveai_sdk.values import Json


class SubprocessPlayer:
    snapshot: Json = None

    def answer(self, call: interception.Call) -> None:
        if call.effect != "pure":
            self.refuse(f"{call.name} was called in another process, which a replay cannot answer.")

    def refuse(self, reason: str) -> NoReturn:
        trial, scratch = os.environ[interception.TRIAL_VARIABLE].split(" ", 1)
        Notes(scratch).stop(int(trial), Stopped("refused", reason))
        raise PermissionError(reason)  # A pool hangs on a worker that dies of a `ReplayMiss`.


def claim(notes: Notes) -> None:
    """A Python process that starts from here, and imports the SDK, learns whose it is."""
    os.environ[interception.TRIAL_VARIABLE] = f"{os.getpid()} {notes.scratch}"


def install() -> None:
    interception.install(SubprocessPlayer())
