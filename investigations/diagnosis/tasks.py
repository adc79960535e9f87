"""Asking the model. The one thing that this can write is the diagnosis itself."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from evaluation.execution import consult, model_server
from investigations.diagnosis.models import Diagnosis
from investigations.diagnosis.packet import INSTRUCTIONS, DiagnosisRecord, Rejected, accept, build_packet, reply_schema
from investigations.diagnosis.selectors import evidence_hash
from investigations.drafts import content_of
from kernel.errors import Problem
from kernel.ledger import automatic
from kernel.tasks import background, enqueue, periodic
from runs.models import Payload, Run
from runs.redaction import redact, redact_run
from runs.selectors import findings_of

State = Diagnosis.State
_PERIOD = timedelta(minutes=1)
_RESENT_AT_ONCE = 20


@background("replay")
def diagnose(diagnosis_id: int) -> None:
    """Ask the model and store its answer. Harmless when delivered twice: only the holder of the lease asks."""
    now, row = timezone.now(), Diagnosis.objects.filter(pk=diagnosis_id)
    lease = timedelta(seconds=2 * settings.MODEL_TIMEOUT_SECONDS + 30)
    if not row.filter(state=State.QUEUED, leased_until__lte=now).update(leased_until=now + lease):
        return
    diagnosis = row.select_related("investigation__run").get()
    # The run's assessments are read once, so that the hash is of just what the packet holds.
    run = Run.objects.prefetch_related("assessments").get(pk=diagnosis.investigation.run_id)
    state, record, problem = _outcome(run, diagnosis.model)
    with automatic(lock=diagnosis) as ledger:
        if diagnosis.state != State.QUEUED:
            return
        diagnosis.finish(state, record, problem)
        diagnosis.run, diagnosis.evidence_hash = run, evidence_hash(run)
        if Payload.objects.filter(run=run, salt=None).exists():
            diagnosis.record = None
        diagnosis.save()
        ledger.record(f"diagnosis.{state}", diagnosis, content_hash=diagnosis.evidence_hash, problem=problem)


def _outcome(run: Run, model: str) -> tuple[str, DiagnosisRecord, str]:
    try:
        server, document = model_server()._replace(model=model), redact_run(content_of(run))
    except Problem as problem:
        return State.FAILED, DiagnosisRecord(detail=problem.message), problem.code
    goal = redact(run.scenario_version.truth.goal) if run.scenario_version else ""
    packet = build_packet(document, findings_of(run), goal, settings.MODEL_PACKET_CHARACTERS)
    exchange = consult(server, INSTRUCTIONS, packet, reply_schema(packet))
    if exchange.trouble:
        return State.FAILED, DiagnosisRecord(exchange, detail=exchange.detail), exchange.trouble
    try:
        reply = accept(packet, exchange)
    except Rejected as rejected:
        return State.REJECTED, DiagnosisRecord(exchange, detail=rejected.detail), rejected.flaw
    return State.ABSTAINED if reply.abstain else State.DRAFTED, DiagnosisRecord(exchange, reply), ""


@periodic("gates", every=_PERIOD)
def sweep_diagnoses() -> None:
    overdue = Diagnosis.objects.filter(state=Diagnosis.State.QUEUED, leased_until__lt=timezone.now() - _PERIOD)
    for diagnosis_id in overdue.order_by("pk").values_list("pk", flat=True)[:_RESENT_AT_ONCE]:
        enqueue(diagnose, diagnosis_id)
