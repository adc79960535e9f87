"""`resolveai experiment --model`: whether other models are safe, and what they save."""

from collections.abc import Iterator, Sequence
from typing import Literal

from datasets.models import DatasetVersion
from evaluation.performance import HEADINGS, Performance
from kernel.documents import View
from kernel.errors import Refused
from kernel.models import User
from releases.gate.verdict import GateVerdict
from releases.models import Comparison
from releases.services.model_swaps import try_model
from releases.trials import commonest_errors
from resolveai.cli.output import notes, out, print_json, print_table
from resolveai.cli.progress import batch_progress
from runs.models import Revision


class ModelResult(View):
    model: str
    result: Literal["safe", "worse", "inconclusive"]
    saving: float | None
    """The share of the baseline's cost that it saves. None if either has no price."""
    reasons: list[str]
    verdict: GateVerdict


def compare_models(
    version: DatasetVersion,
    baseline: Revision,
    models: Sequence[str],
    by: User,
    *,
    tag: str | None,
    max_cost: float | None,
) -> None:
    """The baseline's trials serve every model, and the cap is for all of them."""
    results: list[ModelResult] = []
    try:
        for model in dict.fromkeys(models):
            notes.print(f"Trying {model} on {baseline}.")
            with batch_progress(resumable=False):
                comparison = try_model(version, baseline, model, by=by, tag=tag, max_cost=max_cost)
            results.append(_result(model, comparison))
            max_cost = None if max_cost is None else max_cost - comparison.spent
    finally:
        if results:
            print_json({"models": results})
            _print(results)


def _result(model: str, comparison: Comparison) -> ModelResult:
    verdict = comparison.verdict
    if verdict is None:
        why = " ".join(batch.reason for batch in comparison.batches.exclude(reason="")) or "The cost cap was reached."
        raise Refused("no_verdict", f"The trials of {model} did not finish. {why}")
    trials = comparison.trials.filter(revision__fingerprint=comparison.revision.fingerprint)
    if not any(trial.spent.calls or trial.reused_answers or trial.error for trial in trials):
        raise Refused("no_model_call", f"No trial called a model, so none ran on {model}. Check `model_hosts`.")
    before, now = (verdict.sides[side].cost if side in verdict.sides else None for side in ("baseline", "candidate"))
    statuses = {condition.status for condition in verdict.blocking}
    return ModelResult(
        model,
        "worse" if "fail" in statuses else "inconclusive" if statuses else "safe",
        1 - now / before if before and now is not None else None,
        [*(condition.reason for condition in verdict.blocking), *(commonest_errors(comparison) if statuses else ())],
        verdict,
    )


def _print(results: Sequence[ModelResult]) -> None:
    print_table(["Model", "Result", "Saves", *HEADINGS], list(_rows(results)))
    for each in results:
        for reason in each.reasons:
            out.print(f"{each.model}: {reason}")
    drop = results[-1].verdict.detectable_drop
    shown = f"a drop of {drop} points or more" if drop else "only an item that breaks"
    out.print(f"Safe means that the gate would find no regression. This dataset can show {shown}.")


def _rows(results: Sequence[ModelResult]) -> Iterator[Sequence[str]]:
    def cells(figures: Performance | None) -> Sequence[str]:
        return figures.cells() if figures else ()

    yield "as it is", "", "", *cells(results[-1].verdict.sides.get("baseline"))
    for each in results:
        saving = "unknown" if each.saving is None else f"{each.saving:.0%}"
        yield each.model, each.result, saving, *cells(each.verdict.sides.get("candidate"))
