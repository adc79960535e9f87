"""Defining evaluators. A new version judges nothing until it has been tried on the labelled runs and activated."""

import re
import shlex
from pathlib import Path
from typing import Annotated

from django.db.models import Max
from msgspec import Meta

from contracts.assessment import RUBRIC
from contracts.checks import OWN_NAMES
from contracts.run import Name
from evaluation.calibration import untried_runs
from evaluation.evaluators import judges
from evaluation.evaluators.functions import fingerprint_of, functions_in
from evaluation.execution import model_server
from evaluation.models import Definition, Evaluator, EvaluatorVersion
from kernel.documents import Document
from kernel.errors import Invalid, NotFound, Refused
from kernel.hashes import digest
from kernel.ledger import governed, timeline
from kernel.models import User
from runs.models import Agent, Run
from runs.services.agents import declare_agent

PERMISSION = "evaluation.configure_evaluator"


class JudgeSettings(Document):
    agent: Name
    name: str
    rubric: Annotated[str, Meta(max_length=10_000)] = ""
    """Empty keeps the last version's. A new judge without one checks the agent against its own system prompt."""
    model: Name | None = None
    sample: Annotated[float, Meta(ge=0, le=1)] | None = None
    daily_budget: Annotated[int, Meta(ge=0, le=10**6)] | None = None


def define_judge(judge: JudgeSettings, *, by: User) -> EvaluatorVersion:
    """Define a judge. Another rubric or model is another version. The sample and budget are not."""
    with governed(by, PERMISSION, agent=judge.agent) as ledger:
        if judge.name == RUBRIC and judge.rubric:
            raise Invalid("invalid_field", f"The judge {RUBRIC!r} reads each contract's own sentence. Drop `rubric`.")
        evaluator = _evaluator(declare_agent(judge.agent), judge.name, Evaluator.Kind.JUDGE)
        last = evaluator.versions.order_by("number").last()
        first = "" if judge.name == RUBRIC else judges.READY_MADE.get(judge.name, judges.POLICY_RUBRIC)
        before = last.definition if last else Definition(rubric=first)
        model = judge.model or before.model or model_server().model
        budget = {"sample": judge.sample, "daily_budget": judge.daily_budget}
        if budget := {field: value for field, value in budget.items() if value is not None}:
            for field, value in budget.items():
                setattr(evaluator, field, value)
            evaluator.save(update_fields=list(budget))
            ledger.record("evaluator.budget_set", evaluator, sample=evaluator.sample, daily=evaluator.daily_budget)
        definition = Definition(
            digest([judges.INSTRUCTIONS, judges.SCHEMA]), judge.rubric.strip() or before.rubric, model
        )
        return _add_version(evaluator, definition, by)


def load_functions(file: Path, *, by: User) -> list[EvaluatorVersion]:
    """Give each function of a resolveai.toml a version for its code as it is now."""
    by.require(PERMISSION)
    functions = functions_in(file)
    if not functions:
        raise NotFound("no_evaluators", f"{file} names no evaluator. Add [evaluators.NAME] with `agent` and `entry`.")
    definitions = [(function, Definition(fingerprint_of(function))) for function in functions.values()]
    with governed(by, PERMISSION):
        return [
            _add_version(
                _evaluator(declare_agent(function.settings.agent), function.name, Evaluator.Kind.FUNCTION),
                definition,
                by,
            )
            for function, definition in definitions
        ]


def activate(version: EvaluatorVersion, *, by: User, reason: str = "") -> None:
    """Make a version judge replays and new live runs. Evidence from the version before no longer holds."""
    evaluator = version.evaluator
    with governed(by, PERMISSION, lock=evaluator) as ledger:
        if evaluator.active_id == version.pk:
            return
        # Going back needs no new trial. Once it is active, it catches up on the labels that came since.
        going_back = timeline([version]).filter(event="evaluator.activated").exists()
        if not going_back and (untried := untried_runs(version)):
            command = shlex.join(["resolveai", "evaluator", "try", evaluator.name, "--agent", evaluator.agent.name])
            advice = f"See what flips first, with `{command} --version {version.number}`."
            raise Refused("not_tried", f"{version} has yet to judge {len(untried)} labelled runs. {advice}")
        if evaluator.active_id is None:
            evaluator.seen_through = Run.objects.aggregate(last=Max("pk"))["last"] or 0
        evaluator.active = version
        evaluator.save(update_fields=["active", "seen_through"])
        ledger.record("evaluator.activated", version, reason=reason, content_hash=digest(version.definition))


def retire(evaluator: Evaluator, *, by: User, reason: str = "") -> None:
    """Stop it judging. A contract that names it can no longer pass."""
    with governed(by, PERMISSION, lock=evaluator) as ledger:
        if evaluator.active_id is None:
            raise Refused("not_active", f"The evaluator {evaluator.name!r} has no active version.")
        evaluator.active = None
        evaluator.save(update_fields=["active"])
        ledger.record("evaluator.retired", evaluator, reason=reason)


def _evaluator(agent: Agent, name: str, kind: Evaluator.Kind) -> Evaluator:
    if not re.fullmatch(r"[\w.-]{1,100}", name):
        raise Invalid("invalid_field", f"The evaluator name {name!r} must be up to 100 letters, digits, . _ or -.")
    if name in OWN_NAMES or (name == RUBRIC and kind != Evaluator.Kind.JUDGE):
        raise Invalid("invalid_field", f"{name!r} is the name of a built-in check. Choose another.")
    evaluator, _ = Evaluator.objects.get_or_create(agent=agent, name=name, defaults={"kind": kind})
    if evaluator.kind != kind:
        raise Refused("name_taken", f"{name!r} is already a {evaluator.kind}. Choose another name.")
    return evaluator


def _add_version(evaluator: Evaluator, definition: Definition, by: User) -> EvaluatorVersion:
    with governed(by, PERMISSION, agent=evaluator.agent.name) as ledger:
        version = evaluator.versions.order_by("number").last()
        if version is None or version.definition != definition:
            number = version.number + 1 if version else 1
            version = evaluator.versions.create(number=number, definition=definition, created_by=by)
            ledger.record("evaluator.defined", version, content_hash=digest(definition), number=number)
    return version
