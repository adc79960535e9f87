"""Running one evaluator version with this installation's settings. It waits, so call it outside a transaction."""

from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from msgspec.structs import replace

from contracts.findings import Check
from contracts.run import RunDocument
from evaluation.evaluators import functions, judges
from evaluation.evaluators.chat import Exchange, Server, ask
from evaluation.evaluators.excerpts import excerpt
from evaluation.models import Evaluation, EvaluatorVersion
from kernel.documents import Json, plain
from kernel.errors import Invalid, Refused
from runs.redaction import redact, redact_fields, redact_run


def model_is_set() -> bool:
    return bool(settings.MODEL_URL and settings.MODEL_NAME)


def model_server() -> Server:
    if not model_is_set():
        raise Refused("no_model", "No model is set. The operator sets RESOLVEAI_MODEL_URL and RESOLVEAI_MODEL.")
    return Server(
        settings.MODEL_URL,
        settings.MODEL_NAME,
        settings.MODEL_KEY,
        settings.MODEL_TIMEOUT_SECONDS,
        settings.MODEL_RETRIES,
    )


def consult(server: Server, instructions: str, packet: object, schema: dict[str, Json]) -> Exchange:
    """Ask, with secrets taken out of what goes and of what comes back."""
    exchange = ask(server, redact(instructions), redact(plain(packet)), schema)
    return replace(exchange, response=redact(exchange.response))


def run_function(
    version: EvaluatorVersion, runs: Sequence[RunDocument], config: Path | None = None
) -> list[Evaluation]:
    name, number, file = version.evaluator.name, str(version.number), config or Path(settings.REPLAY_FILE)
    try:
        function = functions.functions_in(file).get(name)
        if function is None:
            raise Invalid("evaluator_not_configured", f"This machine's {file.name} has no [evaluators.{name}].")
    except Invalid as problem:
        return [Evaluation(Check(name, "function", "error", problem.message, number))] * len(runs)
    checks = (functions.call(function, run, version=number, fingerprint=version.definition.fingerprint) for run in runs)
    return [Evaluation(redact_fields(check, "explanation", "value")) for check in checks]


def run_judge(version: EvaluatorVersion, run: RunDocument, rubric: str | None = None) -> Evaluation:
    """Ask a judge about a run. `rubric` is the contract's sentence, for the judge that has none of its own."""
    name, number, definition = version.evaluator.name, str(version.number), version.definition
    try:
        server = model_server()._replace(model=definition.model)
    except Refused as problem:
        return Evaluation(Check(name, "judge", "error", problem.message, number))
    # Redact before cutting: half a secret would no longer be recognised.
    shown = excerpt(redact_run(run), settings.MODEL_PACKET_CHARACTERS)
    exchange = consult(server, judges.INSTRUCTIONS.format(rubric=definition.rubric or rubric), shown, judges.SCHEMA)
    return Evaluation(judges.judgment(name, number, shown, exchange), exchange)
