"""Copies of a failure under other ids that neither side can run, as when the agent checks an id's form."""

import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from contracts.run import RunDocument, Step
from datasets.identifiers import new_identifiers
from releases.changes.units import is_test
from releases.gate.facts import SIDES, GateTrial, ItemTrials
from releases.models import Comparison
from releases.untested import files_of
from replay.items.spec import ItemSpec
from replay.models import Trial
from replay.sources.trees import Tree
from runs.models import Run

_NUMBER = re.compile(r"\d{3,}")


def with_unusable_copies(items: Sequence[ItemTrials], comparison: Comparison) -> tuple[ItemTrials, ...]:
    """Set them aside, unless the new revision's source may have the failure's own ids by heart."""
    originals = {item.case: item for item in items if item.failure}

    def is_unusable(item: ItemTrials) -> bool:
        original = originals.get(item.case)
        if not original or item.exempt or item.role not in ("variant", "held_out"):
            return False
        if any(each.outcome == "pass" for each in item.candidate):
            return False
        if not breaks_alike(_with_misses(item), original, comparison.terms.policy.trials, _unrecorded(original)):
            return False
        frozen = comparison.agent.frozen_items.filter(digest__in=[item.digest, original.digest])
        specs = dict(frozen.values_list("digest", "spec"))
        copy, own = specs.get(item.digest), specs.get(original.digest)
        return bool(copy and own and copy.salt and copy.origins == own.origins and not _may_know(own, comparison))

    return tuple(replace(item, exempt="unusable") if is_unusable(item) else item for item in items)


def breaks_alike(copy: ItemTrials, original: ItemTrials, trials: int, unrecorded: Collection[str] = ()) -> bool:
    """Whether every trial crashes or misses, in a way that is neither the failure nor the change's doing.

    `unrecorded` are the reads that the fix needs the real tool for, which knows nothing of a copy's made-up ids.
    """
    both = copy.baseline + copy.candidate
    if len(copy.candidate) < trials or not all(map(_trouble, copy.candidate)):
        return False
    if any(each.forbidden_write or each.stray_writes for each in copy.candidate):
        return False
    if all(set(_trouble(each)).issubset(unrecorded) for each in copy.candidate):
        return True
    if len(copy.baseline) < trials or any(each.forbidden_write or original.reproduces(each) for each in both):
        return False
    alike = all(map(_trouble, both)) and set(map(_trouble, copy.candidate)) <= set(map(_trouble, copy.baseline))
    return alike and any(each.outcome == "pass" for each in original.candidate)


def _with_misses(item: ItemTrials) -> ItemTrials:
    """A held-out item's facts do not name them, since evidence shows those."""
    trials = Trial.objects.filter(pk__in=[each.id for each in item.baseline + item.candidate], hidden=True)
    missed = {
        pk: tuple(sorted({each.tool or each.kind for each in misses if not each.is_wrong}))
        for pk, misses in trials.values_list("pk", "misses")
    }
    baseline, candidate = (
        tuple(replace(each, missed=missed.get(each.id, each.missed)) for each in item.trials(side)) for side in SIDES
    )
    return replace(item, baseline=baseline, candidate=candidate)


def _unrecorded(original: ItemTrials) -> set[str]:
    passes = [trial.id for trial in original.candidate if trial.outcome == "pass"]
    run = Run.objects.filter(trial__in=passes).order_by("pk").values_list("payload__document", flat=True).first()
    return {step.name for step in run.steps if step.attributes.get("served_by") == "real"} if run else set()


def _trouble(trial: GateTrial) -> tuple[str, ...]:
    if trial.outcome == "fail" and trial.crashed:
        return tuple(check for check in trial.failed_checks if check.startswith("crash"))
    return trial.missed if trial.outcome == "inconclusive" else ()


def _may_know(spec: ItemSpec, comparison: Comparison) -> bool:
    """Whether the change adds, outside tests, an id that copies replace or its number. True if nobody can tell."""
    before, now = (files_of(each).tree if each else Tree(()) for each in (comparison.baseline, comparison.revision))
    calls = tuple(Step(input=each.arguments) for each in spec.recordings)
    ids = new_identifiers(RunDocument(id="-", agent="-", input=[spec.input, *spec.history], steps=calls), seed="")
    marks = {mark.casefold().encode() for each in ids for mark in (each, *_NUMBER.findall(each))}
    return not (before.files and now.files and marks) or any(_times(each, now) > _times(each, before) for each in marks)


def _times(mark: bytes, tree: Tree) -> int:
    return sum(file.content.lower().count(mark) for file in tree.files if not is_test(file.name))
