"""Today's checks on the runs that people ruled on. That is too slow for a page, so the answers can be kept."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from contracts import checks
from contracts.assessment import Criteria, assess
from contracts.run import RunDocument
from evaluation.labels import rulings
from evaluation.models import OwnAnswers, Recheck, Ruling
from kernel import __version__
from kernel.hashes import digest
from runs.models import Agent, Run
from runs.selectors import tool_effects
from runs.services.identities import Identities

MAX_AGE = timedelta(hours=1)
"""The step that is blamed also depends on the newest passing runs, which change too often to follow."""
MIN_RULED, MIN_RIGHT = 5, 0.8
"""A screening sign is trusted once people have ruled on so many runs that show it, and found this share failing."""


def recheck(runs: Collection[int]) -> list[OwnAnswers]:
    identities = Identities()
    rows = Run.objects.filter(pk__in=runs).select_related("payload", "scenario_version")
    return [
        _answers(run.pk, document, identities.criteria(document, run.scenario_version))
        for run in rows.iterator(100)
        if (document := run.document)
    ]


def last_recheck(agent: Agent) -> Recheck | None:
    return Recheck.objects.filter(agent=agent).first()


def is_behind(kept: Recheck | None, agent: Agent, runs: Collection[int]) -> bool:
    if kept is None:
        return bool(runs)
    is_old = timezone.now() - kept.checked_at > MAX_AGE
    return is_old or kept.basis != _basis(agent) or not {each.run for each in kept.answers}.issuperset(runs)


def keep_recheck(agent: Agent) -> None:
    """Bring the kept answers up to date. The basis is read first, so that a change made meanwhile is noticed."""
    truth = rulings(agent)
    if is_behind(last_recheck(agent), agent, truth):
        fields = {"basis": _basis(agent), "checked_at": timezone.now(), "answers": recheck(truth)}
        Recheck.objects.update_or_create(agent=agent, defaults=fields)
    kept = last_recheck(agent)
    if (trusted := _trusted_signs(kept.answers if kept else (), truth)) != agent.trusted_signs:
        Agent.objects.filter(pk=agent.pk).update(trusted_signs=trusted)


def _trusted_signs(answers: Iterable[OwnAnswers], truth: Mapping[int, Ruling]) -> tuple[str, ...]:
    ruled = [(sign, truth[each.run].failed) for each in answers if each.run in truth for sign in each.signs]
    shown, right = Counter(sign for sign, _ in ruled), Counter(sign for sign, failed in ruled if failed)
    return tuple(sorted(sign for sign, runs in shown.items() if runs >= MIN_RULED and right[sign] / runs >= MIN_RIGHT))


def _answers(run: int, document: RunDocument, criteria: Criteria) -> OwnAnswers:
    """Judged once with the run's contract, and once as if it had none."""
    bare = assess(document, replace(criteria, contract=None))
    full = assess(document, criteria) if criteria.contract else bare
    signs = tuple(check.name for check in bare.checks if check.kind == "screening")
    return OwnAnswers(
        run=run,
        contract=full.verdict if criteria.contract else None,
        built_in=bare.verdict == "fail",
        screening=bool(signs) if bare.verdict == "unknown" else None,
        step=full.first_divergence.step if full.first_divergence else None,
        signs=signs,
    )


def _basis(agent: Agent) -> str:
    """What the answers depend on, besides each run and its scenario's version, which never change."""
    return digest([__version__, checks.VERSION, agent.rules, tool_effects(agent.name)])
