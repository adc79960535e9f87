"""What passes between the server and a runner. The runner reports; only the server judges."""

from typing import ClassVar, Literal, TypeAlias

from msgspec import UNSET

from contracts.activity import brief
from contracts.revision import RevisionSource
from contracts.run import Effect, Milliseconds, Step
from kernel.documents import Document, Json
from replay.items.spec import Script, ToolError, Write

Answerer: TypeAlias = Literal[
    "run",
    "pooled",
    "supplied",
    "stated",
    "assumed",
    "static",
    "fault",
    "simulator",
    "pure",
    "passthrough",
    "real",
    "reworded",
    "miss",
]
MissKind: TypeAlias = Literal["recording", "egress", "refused", "unwrapped", "customer", "state"]
Ending: TypeAlias = Literal["finished", "crashed", "cut_off", "provider_failed", "abandoned", "not_started"]

VIA = "served_via"
"""A step's attribute for the way that a call went: to a `hook`, no further than the `gateway`, or to the `agent`."""


class NearRecording(Document):
    arguments: Json = None
    output: Json = None
    differs: tuple[str, ...] = ()
    """The arguments that are not the same."""
    other_writes: bool = False
    """It was recorded after other writes than the trial had made."""


class Miss(Document):
    """Something that the trial needed and the item could not give. Only a `recording` can be supplied."""

    kind: MissKind
    reason: str
    tool: str = ""
    arguments: Json = None
    writes: tuple[Write, ...] = ()
    """The writes that the trial had made by then, in order."""
    nearest: tuple[NearRecording, ...] = ()
    is_write: bool = False
    """The call was a write, or of a tool whose effect nobody declared."""
    real: Json = UNSET
    """What the real tool answered, where the trial could not trust that."""
    is_wrong: bool = False
    """The contract forbids the call or asks for other arguments, so no recording was to be expected."""

    def __str__(self) -> str:
        """With what was asked, and the step that would answer it. The other kinds' reasons name their own."""
        told = f"{self.reason} It asked {brief(self.arguments, 300)}." if self.arguments else self.reason
        if self.kind != "recording":
            return told
        if self.is_wrong:
            return f"{told} Mend the agent or, if the call is right, have a QA owner revise the item's contract."
        keep = "" if self.real is UNSET else " For an answer from staging, `resolveai replay --fill BATCH` does that."
        return f"{told} A QA owner can fill it on the trial's page.{keep}"


class ServedCall(Document):
    """One tool call, as the runner saw it from outside the agent's process."""

    tool: str
    arguments: Json
    effect: Effect
    by: Answerer
    output: Json = None
    error: ToolError | None = None
    types: Json = None
    sets: dict[str, Json] = {}
    unsettles: tuple[str, ...] = ()
    defaults: dict[str, Json] = {}
    volatile: tuple[str, ...] = ()
    reworded: int = 0
    """By how many words it differs from the recorded search that answered it."""


class ToolUse(Document):
    """What a gate's trial showed of one tool's own code."""

    ANSWER: ClassVar[str] = "answer to "

    tool: str
    ran: bool = False
    """Its body ran, and gave an answer that stands or is the baseline's. With no hook, it did so for every call."""
    differs: bool = False
    """It was trusted, though it does not give the recorded answers."""
    set_aside: bool = False
    """Its real answer was not the recorded one, and the recording was served."""
    via: Literal["hook", "gateway", "agent"] = "hook"
    """Where the gateway served it, the agent's code for calling tools did not run either. Only a hook traces lines."""
    marks: dict[str, tuple[str, ...]] = {}
    """Short hashes of each field of its context, and of its real answer to each call."""
    reworded: int = 0
    """The most words by which a call differed from the recorded search that answered it."""


class ModelAnswer(Document):
    """A provider's response, as it was sent."""

    request: str
    """The hash of the request."""
    content_type: str
    content: str
    """A character for each byte."""
    duration_ms: Milliseconds


class Baseline(Document):
    fingerprint: str
    source: RevisionSource


class Assignment(Document):
    """A leased trial. The token is good for one transcript."""

    token: str
    agent: str
    revision: str
    fingerprint: str
    source: RevisionSource
    script: Script
    effects: dict[str, Effect] = {}
    """What the agent's tool table states."""
    guessed: dict[str, Effect] = {}
    """What it only guesses."""
    superseded: tuple[str, ...] = ()
    """Tools whose recordings are of older code: a trial of the baseline was served their real answers instead."""
    baseline: Baseline | None = None
    """What a gate compares this trial's revision with. It may be that revision."""
    answers: tuple[ModelAnswer, ...] = ()
    """Those of its partner, which it gets for the same requests."""
    changed: tuple[str, ...] = ()
    """Names whose code or data is not the baseline's. A read among them runs even if it has no hook."""


class Transcript(Document):
    token: str
    ending: Ending
    fingerprint: str = ""
    """Of the source and configuration that the runner loaded."""
    error: str = ""
    runs: tuple[Json, ...] = ()
    """The agent's own account, as one run-v1 for each turn."""
    calls: tuple[ServedCall, ...] = ()
    misses: tuple[Miss, ...] = ()
    writes: tuple[str, ...] = ()
    """The files and tables that it wrote to, or tried to."""
    tool_uses: tuple[ToolUse, ...] = ()
    lines: dict[str, tuple[int, ...]] = {}
    """The lines of each source file that ran inside tools."""
    answers: tuple[ModelAnswer, ...] = ()
    extra_calls: tuple[Step, ...] = ()
    """Model calls that were paid for and are no part of its runs: those of probes, and of tries that were repeated."""
    simulated_state: dict[str, Json] | None = None
    duration_ms: Milliseconds = 0
