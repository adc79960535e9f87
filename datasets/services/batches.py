"""Replaying a dataset version. Nothing is read from a run or a scenario: only what the version stored."""

from collections.abc import Sequence

from django.db import transaction

from datasets.models import DatasetVersion, Experiment, Item, RegressionBatch
from datasets.selectors import items_to_replay
from kernel.errors import Invalid
from kernel.models import User
from replay.batches.lifecycle import Planned, start_batch
from replay.batches.limits import BatchLimits
from runs.models import Revision

PERMISSION = "datasets.run_dataset"

EXPERIMENT_TRIALS = 5
"""Enough for a dozen items that stop passing to be told from chance. With 3, only a lone one can be."""


def start_regression_batch(
    version: DatasetVersion,
    revision: Revision,
    *,
    by: User,
    trials: int = 1,
    tag: str | None = None,
    limits: BatchLimits | None = None,
) -> RegressionBatch:
    by.require(PERMISSION, agent=version.agent.name)
    planned = plan(version, [revision], trials, tag)
    with transaction.atomic():
        batch = start_batch(
            version.agent, planned, by=by, purpose="regression", limits=limits, dataset=version.dataset.name
        )
        return RegressionBatch.objects.create(version=version, revision=revision, batch=batch)


def start_experiment(
    version: DatasetVersion,
    baseline: Revision,
    new: Revision,
    *,
    by: User,
    trials: int = EXPERIMENT_TRIALS,
    tag: str | None = None,
    limits: BatchLimits | None = None,
) -> Experiment:
    by.require(PERMISSION, agent=version.agent.name)
    variable = changed_variable(baseline, new)
    planned = plan(version, [baseline, new], trials, tag)
    with transaction.atomic():
        return Experiment.objects.create(
            agent=version.agent,
            version=version,
            tag=tag or "",
            baseline=baseline,
            candidate=new,
            variable=variable,
            trials=trials,
            batch=start_batch(
                version.agent, planned, by=by, purpose="experiment", limits=limits, dataset=version.dataset.name
            ),
            created_by=by,
        )


def plan(version: DatasetVersion, revisions: Sequence[Revision], trials: int, tag: str | None = None) -> list[Planned]:
    """Every item on the first revision, then on the next. Items with the same content share their trials."""
    items: dict[int, Item] = {item.frozen_id: item for item in items_to_replay(version, tag)}
    return [Planned(item.frozen, revision, trials, item.held_out) for revision in revisions for item in items.values()]


def changed_variable(baseline: Revision, new: Revision) -> Experiment.Variable:
    """The one thing that differs. With two, nobody could say which of them made the difference."""
    before, after = baseline.source, new.source
    settings = {name for name in before.config | after.config if before.config.get(name) != after.config.get(name)}
    changed = {_variable_of(name) for name in settings}
    if before.tree != after.tree or (not changed and baseline.fingerprint != new.fingerprint):
        changed.add(Experiment.Variable.CODE)
    if not changed:
        raise Invalid("nothing_changed", f"{baseline} and {new} are the same code and configuration.")
    if len(changed) > 1:
        raise Invalid("several_variables", f"{' and '.join(sorted(changed))} both differ. Change one at a time.")
    return changed.pop()


def _variable_of(setting: str) -> Experiment.Variable:
    """A setting that names neither a model nor a prompt switches code."""
    named = (variable for variable in Experiment.Variable if variable.value in setting.lower())
    return next(named, Experiment.Variable.CODE)
