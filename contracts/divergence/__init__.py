"""Where a run first went wrong.

Each failed check is traced back to a trail of suspects. The trail that starts earliest leads, unless a
layer's own record shows a fault before it.
"""

from collections.abc import Iterator
from itertools import chain, zip_longest

from contracts.checks import OWN_NAMES
from contracts.checks.built_in import loop
from contracts.divergence import calls, layers, omissions, replies
from contracts.divergence.scene import Scene, other_answers
from contracts.findings import Check, Suspect

MAX_SUSPECTS = 3
_TRACED_CHECKS = 12
"""Only the earliest failures are traced, which keeps a run with thousands of them cheap."""


def suspects(scene: Scene) -> tuple[Suspect, ...]:
    """The steps at which the run may first have gone wrong, likeliest first. Empty if the evidence does not say."""
    end = len(scene.activity.steps)
    failed = [check for check in scene.checks if check.status == "fail" and (check.step or 0) < end]
    failed = sorted(failed, key=lambda check: end if check.step is None else check.step)[:_TRACED_CHECKS]
    trails = sorted(filter(None, (list(_trail(scene, check)) for check in failed)), key=lambda trail: trail[0].step)
    # A broken rule of the policy names its own step, where the rest is inferred.
    broken = [check for check in failed if check.kind == "rule" and check.name not in OWN_NAMES]
    ranked = chain(
        chain.from_iterable(_trail(scene, check) for check in broken),
        _causes(scene, failed, before=trails[0][0].step if trails else end),
        filter(None, chain.from_iterable(zip_longest(*trails))),
        layers.fallback(scene),
        chain.from_iterable(_guesses(scene, check) for check in sorted(failed, key=lambda c: c.name != "crash")),
    )
    found: dict[int, Suspect] = {}
    for suspect in ranked:
        found.setdefault(suspect.step, suspect)
        if len(found) == MAX_SUSPECTS:
            break
    return tuple(found.values())


def _trail(scene: Scene, check: Check) -> Iterator[Suspect]:
    """Suspects that a step of the run bears out."""
    call = scene.call_at(check.step)
    if check.name == "reply_fact":
        yield from replies.misstatement(scene, check)
    elif call and check.name == "required_action" and check.argument:
        yield from calls.wrong_arguments(scene, call, check)
    elif call and check.name in ("required_action", "tool_error"):
        yield from calls.failed_call(scene, call, check)
    elif call and check.name in ("forbidden_action", "no_other_writes", "call_order"):
        yield from calls.unwanted_call(scene, call, check)
    elif check.step is not None:
        yield scene.suspect(check.step, "decision", check.explanation)


def _causes(scene: Scene, failed: list[Check], before: int) -> list[Suspect]:
    if all(check.kind == "sla" for check in failed):
        return []
    unwanted = {str(check.tool) for check in failed if check.name in ("forbidden_action", "no_other_writes")}
    omitted = {str(check.tool) for check in failed if check.name == "required_action" and check.step is None}
    omitted |= {str(check.expected) for check in failed if check.name == "outcome"}
    causes = chain(
        layers.breakdowns(scene),
        layers.wrong_rulings(scene, unwanted=unwanted, omitted=omitted),
        other_answers(scene, before),
    )
    return sorted((cause for cause in causes if cause.step <= before), key=lambda cause: cause.step)


def _guesses(scene: Scene, check: Check) -> Iterator[Suspect]:
    """Suspects for a failure that no step shows."""
    last_call = scene.activity.calls[-1] if scene.activity.calls else None
    if check.name == "crash" and last_call and last_call.failed:
        yield from calls.failed_call(scene, last_call, check)
    elif check.name == "required_action" and check.step is None:
        yield from omissions.omitted_call(scene, check)
    elif check.name == "reply_fact":
        yield from replies.silence(scene, check)
    elif check.name in ("outcome", "state"):
        yield from _misreported(scene, check)
    elif check.name == "sla":
        yield from layers.slowest(scene)
    elif check.name == "cut_off" and (looped := loop(scene.activity)):
        yield from _trail(scene, looped)


def _misreported(scene: Scene, check: Check) -> Iterator[Suspect]:
    """With every action right, a wrong state is the last write's doing, and a wrong code the report's."""
    about_actions = [each for each in scene.checks if each.name in ("required_action", "no_other_writes")]
    if not about_actions or any(each.status != "pass" for each in about_actions):
        return
    steps, written = scene.activity.steps, [call for call in scene.activity.writes if call.succeeded]
    reason = f"Every action was right. {check.explanation}"
    if check.name == "state" and written:
        yield scene.suspect(written[-1].position, "tool", reason)
    report = max((position for position, step in enumerate(steps) if step.layer == "outcome"), default=len(steps) - 1)
    yield scene.suspect(report, "outcome", reason)
