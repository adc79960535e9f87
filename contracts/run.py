"""`run-v1`: one run of an agent, as it is posted, stored, judged and exported."""

from datetime import UTC, datetime
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta
from msgspec.structs import replace

from kernel.documents import ONE_LINE, Document, Json, parse, plain, printable
from kernel.errors import Invalid
from kernel.hashes import digest

Layer: TypeAlias = Literal["context", "provider", "decision", "policy", "guard", "tool", "workflow", "outcome"]
LAYERS: tuple[Layer, ...] = get_args(Layer)

Effect: TypeAlias = Literal["read", "write", "pure"]

_NAME_LENGTH = 200
_CONTROLS = dict.fromkeys(range(32), " ")

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=_NAME_LENGTH, pattern=ONE_LINE)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**12)]
Milliseconds: TypeAlias = Annotated[float, Meta(ge=0, le=1e12)]

MAX_STEPS = 50_000
_YEARS = range(1900, 3000)
"""Near the ends of the calendar, a time cannot be told in every zone."""

# A conversation is told in steps too, so that a run is one sequence. The text is the step's `output`.
SYSTEM_PROMPT = "system_prompt"  # a `context` step
USER_MESSAGE = "user_message"  # a `context` step
ASSISTANT_MESSAGE = "assistant_message"  # a `decision` step

EXPORT_FIELDS = frozenset(
    {"verdict", "checks", "cost", "replayable", "not_replayable_because", "first_divergence", "truth"}
)
"""What an export adds to a run. They are ours to work out, so they are dropped when it comes back."""


class Usage(Document):
    """A model call's tokens and cost. `input_tokens` and `output_tokens` are totals; the other counts are parts."""

    input_tokens: Count = 0
    output_tokens: Count = 0
    cost: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    """In US dollars. Left out, it comes from the model's published price."""
    cached_tokens: Count = 0
    """The input tokens that were read from the provider's prompt cache."""
    cache_write_tokens: Count = 0
    """The input tokens that were written to it."""
    reasoning_tokens: Count = 0
    """The output tokens that were spent on reasoning."""


class Judgment(Document):
    """What a policy said of one action."""

    action: str
    allowed: bool


class Step(Document):
    layer: Layer = "tool"
    name: str = ""
    input: Json = None
    output: Json = None
    error: str | dict[str, Json] | None = None
    """Given in place of `output`."""
    effect: Effect | None = None
    """Left out, the agent's tool table decides, and otherwise the call is a write."""
    unanswered: bool = False
    """The call was made, but no result is known: the trace lacks it, or a replay missed."""
    fallback: bool = False
    """The agent fell back here, to another provider or a canned answer."""
    judgments: tuple[Judgment, ...] = ()
    """For a policy step: what it allowed and refused."""
    model: str | None = None
    prompt: str | None = None
    """The prompt's identity: a name, a version or a hash."""
    usage: Usage | None = None
    duration_ms: Milliseconds | None = None
    message_index: Count | None = None
    """The position in the source's message list, from 0. For a tool, that of the message that called it."""
    attributes: dict[str, Json] = {}


class Outcome(Document):
    code: str | None = None
    state: dict[str, Json] | None = None
    reply: Json = None


class RunDocument(Document):
    id: Name
    """Unique across all agents."""
    agent: Name
    input: Json
    """The agent's arguments."""
    revision: Name | None = None
    fingerprint: Name | None = None
    """What the runner really loaded for this revision."""
    case: Name | None = None
    """The conversation that this run is a turn of."""
    customer: Name | None = None
    """Whose content this is, so that it can be erased."""
    scenario: Name | None = None
    """The scenario to judge it by. A run that names an unknown one is still stored."""
    task: Name | None = None
    """Runs of one task are separate attempts at it: each starts from the same state, and none affects another."""
    started_at: datetime | None = None
    """RFC 3339, in the years 1900 to 2999. A time without a zone is UTC."""
    duration_ms: Milliseconds | None = None
    steps: Annotated[tuple[Step, ...], Meta(max_length=MAX_STEPS)] = ()
    outcome: Outcome | None = None
    error: str | dict[str, Json] | None = None
    """The run crashed with this."""
    cut_off: bool = False
    """A step, token or time limit ended the run."""
    partial: bool = False
    """Some of the run never arrived."""
    fault_injected: bool = False
    """A fault was provoked, so no investigation opens."""
    layers: tuple[Layer, ...] = ()
    """The layers that the agent declares, so that one without a step counts as missing."""
    starting_state: dict[str, Json] | None = None
    """The business state before the run."""
    snapshot: Json = None
    """The history and framework state that this turn started from."""
    not_captured: tuple[str, ...] = ()
    """What a replay needs and the sender left out, each with the setting that would send it."""
    source: dict[str, Json] = {}
    """`format`, and the source's own ids."""
    attributes: dict[str, Json] = {}
    """Labels of your own. An agent's `attach` rules can choose a scenario by them."""


def as_name(value: Json) -> str | None:
    """A text that can name an agent, case or run. A long one ends in its hash, so that two stay two."""
    if value is None or value == "":
        return None
    name = printable(str(value)).translate(_CONTROLS)
    return name if len(name) <= _NAME_LENGTH else f"{name[: _NAME_LENGTH - 17]}-{digest(name)[:16]}"


def parse_run(value: Json) -> RunDocument:
    """Check one decoded run. A time without a zone is UTC."""
    if isinstance(value, dict) and not EXPORT_FIELDS.isdisjoint(value):
        value = {key: field for key, field in value.items() if key not in EXPORT_FIELDS}
    run = parse(value, RunDocument)
    if run.started_at and run.started_at.year not in _YEARS:
        raise Invalid("invalid_field", f"`started_at` is in the year {run.started_at.year}. If unknown, leave it out.")
    if run.started_at and run.started_at.tzinfo is None:
        return replace(run, started_at=run.started_at.replace(tzinfo=UTC))
    return run


def spelled_out(run: RunDocument) -> dict[str, Json]:
    """The run as JSON for other people's code, with the defaults of `steps`, `layer` and `name` written out."""
    content: dict[str, Json] = plain(run)
    return content | {"steps": [{"layer": "tool", "name": ""} | step for step in content.get("steps", ())]}


Coverage: TypeAlias = Literal["captured", "missing", "not_applicable"]


def coverage(run: RunDocument) -> dict[Layer, Coverage]:
    """Whether each layer was captured. One that the agent neither declares nor emits does not apply."""
    emitted = {step.layer for step in run.steps} | ({"outcome"} if run.outcome else set())
    return {
        layer: "captured" if layer in emitted else "missing" if layer in run.layers else "not_applicable"
        for layer in LAYERS
    }


def is_partial(run: RunDocument) -> bool:
    return run.partial or "missing" in coverage(run).values()


def replay_obstacles(run: RunDocument | None) -> tuple[str, ...]:
    """Why the run cannot be replayed. Empty if it can."""
    if run is None:
        return ("Its content was erased.",)
    if run.input is None and not run.not_captured:
        return ("It has no input. Send the agent's arguments as `input`.",)
    return run.not_captured
