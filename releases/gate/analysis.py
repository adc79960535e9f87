"""The tests that the facts call for. Planning reads their windows, and conditions read their results."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from contracts.statistics import fisher_p, holm, trials_to_show
from evaluation.performance import Measured, Performance, performance
from releases.gate.facts import SIDES, WRONG_CALLS, Claim, GateFacts, GateTrial, ItemTrials, Side
from releases.gate.fixes import Fix, judge_fix
from releases.gate.suite import Suite, judge_suite, looks
from releases.gate.symptoms import SYMPTOMS, Symptom
from releases.gate.tallies import Reading, after, read, tally

_DOUBTFUL_LOSS = 0.5
_WATCHED_LOSS = 0.375
_PLAINLY_WORSE, _MAY_BE_WORSE = 0.003, 0.25


class Analysis:
    def __init__(self, facts: GateFacts) -> None:
        self.facts = facts
        self.policy = facts.policy
        self.compared = facts.baseline_obstacle is None
        self.sides: tuple[Side, ...] = SIDES if self.compared else ("candidate",)
        self.items = [item for item in facts.items if not item.exempt and not item.erased]
        self.first = range(self.policy.trials)
        self.first_look = range(looks(len(self.items), self.policy)[0])
        self.screening = [read(item, self.first) for item in self.items if len(item.candidate) >= len(self.first)]

    def trials(self, *sides: Side) -> Iterator[tuple[ItemTrials, GateTrial]]:
        """The trials of every item that can block."""
        return ((item, trial) for item in self.items for side in sides for trial in item.trials(side))

    @cached_property
    def suite(self) -> Suite:
        return judge_suite(self.items, self.policy)

    @cached_property
    def performance(self) -> dict[str, Performance]:
        """Of each side, on the trials that the suite tested."""
        return {side: found for side in self.sides if (found := performance(self._measured(side)))}

    @cached_property
    def doubted(self) -> list[Reading]:
        """One more trial of each item that has not had all its first ones, and may call for a test of its own.

        And the further trials of each guard that is watched.
        """
        unscreened = (item for item in self.items if len(item.candidate) < len(self.first))
        further = [read(item, range(len(item.candidate) + 1)) for item in unscreened if self._in_doubt(item)]
        return further + [read(each.item, self._watch) for each in self.screening if self._watched(each)]

    def first_trials(self, item: ItemTrials) -> range:
        """Its first round. Where one failure or a floor decides, no item makes do with fewer trials than another."""
        wrote = self.fixed_earlier(item) and any(check.startswith(WRONG_CALLS) for check in item.failure)
        strict = not self.compared or item.critical or item.blocked_before or item.intermittent or wrote
        return self.first if strict else self.first_look

    @cached_property
    def suspects(self) -> list[Reading]:
        """Fresh trials of each item that lost most of its first ones, may have, or blocked an earlier try."""
        slipped = [each.item for each in self.screening if self._slipped(each)]
        items = [
            each.item
            for each in self.screening
            if self.compared and (self._lost(each) or each.blind or each.item.blocked_before or each.item in slipped)
        ]
        # Among hundreds of suspects, Holm would excuse even an item that loses every one of the usual trials.
        alpha = self.policy.confirmation_alpha / (max(len(items), 1) + self._spared)
        trials = trials_to_show(alpha, self.policy.confirmation_trials)
        seldom = range(self._watch.stop, max(self.policy.retry_trials, self._watch.stop + trials))
        return [
            _until_clear(item, seldom) if item in slipped else read(item, after(self.first, trials)) for item in items
        ]

    @cached_property
    def broken(self) -> list[Reading]:
        adjusted = holm([fisher_p(reading.table) for reading in self.suspects] + [1.0] * self._spared)
        return [each for each, p in zip(self.suspects, adjusted, strict=False) if p < self.policy.confirmation_alpha]

    @cached_property
    def unprotected(self) -> list[Reading]:
        """Fresh trials of each item that should pass, where the baseline has not and the new revision has slipped."""
        slipped = (each for each in self.screening if not each.baseline.passed and not each.candidate.meets(1))
        return [self._confirmation(each.item) for each in slipped if self.compared and each.item.known_good]

    @cached_property
    def never_passed(self) -> list[Reading]:
        """All the trials of each guard that the new revision has had every chance to pass, and did not."""
        broken = {each.item.key for each in self.broken}
        guards = (item for item in self.items if item.known_good and not item.ties and item.key not in broken)
        readings = (read(item, range(len(item.candidate))) for item in guards)
        return [each for each in readings if each.candidate.trials > len(self._watch) and not each.candidate.passed]

    @cached_property
    def worsened(self) -> list[tuple[Reading, Symptom]]:
        """Fresh trials of each item that the baseline fails too, but mostly without one of the new symptoms."""
        lost = self.policy.suspect_loss
        failing = (each for each in self.screening if each.baseline.failed and each.loss < lost)
        return [
            (self._confirmation(each.item), symptom)
            for each in failing
            if each.item.case not in self._claimed_cases
            for symptom in SYMPTOMS
            for table in [symptom.table(each.item, self.first)]
            if table.baseline_passes - table.candidate_passes >= lost * len(self.first)
        ]

    @cached_property
    def newly_forbidden(self) -> list[Reading]:
        """Fresh trials of each good item on which only the new revision has attempted a forbidden write."""
        return [
            self._confirmation(item)
            for item in self.items
            if not item.known_failure
            and not self.fixed_earlier(item)
            and any(trial.forbidden_write for trial in item.candidate)
            and not any(trial.forbidden_write for trial in item.baseline)
        ]

    @cached_property
    def critical(self) -> list[Reading]:
        """All the trials of each critical item, unless it has failed already.

        Also if its first ones tie, since the change may show only after an answer that the model seldom gives.
        """
        unfailed = (item for item in self.items if item.critical and self.held_against(item).candidate.meets(1))
        return [read(item, range(self.policy.critical_trials)) for item in unfailed]

    def held_against(self, item: ItemTrials) -> Reading:
        """Of a critical item. Where all its trials tie, the later ones only looked for a difference, and found none."""
        return read(item, range(min(len(item.candidate), len(self.first)) if item.ties else len(item.candidate)))

    @cached_property
    def intermittent(self) -> list[Reading]:
        """Enough trials to see again what blocked an earlier try. One that plainly fails needs no more."""
        lucky = (each.item for each in self.screening if each.item.intermittent and each.candidate.passed)
        return [read(item, range(self.policy.retry_trials)) for item in lucky] + self.unsteady

    @cached_property
    def unsteady(self) -> list[Reading]:
        """Enough trials of each guard that never slipped before the packages changed, and now does."""
        guards = (item for item in self.items if item.known_good and item.steady_before_upgrade)
        return [read(item, range(self.policy.retry_trials)) for item in guards if not tally(item.candidate).meets(1)]

    @cached_property
    def stumbled(self) -> list[Reading]:
        """Fresh trials of each item that is held to a floor of its own and did not pass all its first ones."""
        return [
            self._retried(reading.item)
            for reading in self.screening
            if (not self.compared or self.fixed_earlier(reading.item)) and not reading.candidate.meets(1)
        ]

    @cached_property
    def claimed(self) -> list[Fix]:
        return [
            judge_fix(claim, self._cases[claim.case], window, self.facts, alpha=self.policy.fix_alpha)
            for claim in self.facts.claims
            for window in [range(max(claim.trials or 0, self.policy.fix_trials))]
        ]

    @cached_property
    def noticed(self) -> list[Fix]:
        """Unclaimed failures that seem to have stopped, tested on fresh trials and with a shared alpha."""
        cases = sorted({each.item.case for each in self.screening if each.item.case and self._stopped_failing(each)})
        window, alpha = after(self.first, self.policy.fix_trials), self.policy.fix_alpha / max(len(cases), 1)
        return [judge_fix(Claim(case), self._cases[case], window, self.facts, alpha=alpha) for case in cases]

    @cached_property
    def fixes(self) -> list[Fix]:
        """What this release is held to: each claim, and each unclaimed failure that has really stopped."""
        return self.claimed + [fix for fix in self.noticed if fix.status == "fixed" or fix.missing_guard]

    def remediated(self, item: ItemTrials) -> bool:
        return self.fixed_earlier(item) or any(item.case == fix.claim.case for fix in self.fixes)

    def fixed_earlier(self, item: ItemTrials) -> bool:
        fixed = item.standing == "resolved" or item.shipped
        return fixed and item.role != "guard" and item.case not in self._claimed_cases

    def _measured(self, side: Side) -> Iterator[list[Measured]]:
        for reading in self.suite.readings:
            trials = reading.item.trials(side)[: getattr(reading, side).trials]
            yield [Measured(each.outcome == "pass", each.tokens, each.cost, each.duration_ms) for each in trials]

    @property
    def _watch(self) -> range:
        return range(max(self.policy.confirmation_trials, self.policy.trials))

    def _watched(self, reading: Reading) -> bool:
        """Each guard of a small dataset, whose suite cannot show what happens to one item, and any that is yet to pass.

        A tie is no exception in the former: changed code may act on a rare answer, and reusing those costs nothing.
        """
        if not (self.compared and reading.item.known_good):
            return False
        if reading.candidate.passed:
            return self.first_look == self.first
        return not (self._lost(reading) or reading.item.ties)

    def _slipped(self, reading: Reading) -> bool:
        """A watched guard fails though the baseline never did, passes far less, or passes only on the baseline."""
        if not self._watched(reading):
            return False
        watched = read(reading.item, self._watch)
        if not watched.complete or watched.loss <= 0:
            return False
        return watched.baseline.meets(1) or not watched.candidate.passed or watched.loss >= _WATCHED_LOSS

    def _in_doubt(self, item: ItemTrials) -> bool:
        before, now = tally(item.baseline), tally(item.candidate)
        if self.fixed_earlier(item):
            return not before.meets(self.policy.earlier_fix_floor) or not (now.meets(1) or item.ties)
        if now.meets(1):
            return self._may_be_fixed(item) and not item.ties
        if (not before.passed and not item.known_failure) or (item.known_good and not (now.passed or item.ties)):
            return True
        lost = before.meets(self.policy.suspect_loss) and before.rate - now.rate >= _DOUBTFUL_LOSS
        return not item.ties and (lost or any(symptom.is_new(item) for symptom in SYMPTOMS) or _strays(item))

    def _lost(self, reading: Reading) -> bool:
        """Its first trials say so, and the baseline's other trials do not put that down to luck."""
        usual = tally(_known(reading.item.baseline, len(self.first))).rate - reading.candidate.rate
        return reading.loss >= self.policy.suspect_loss and usual >= _DOUBTFUL_LOSS

    def _confirmation(self, item: ItemTrials) -> Reading:
        return read(item, after(self.first, self.policy.confirmation_trials))

    def _retried(self, item: ItemTrials) -> Reading:
        """Among many earlier fixes, some fall short by chance. Those are held to their floor on twice the trials."""
        trials, floor = self.policy.confirmation_trials, self.policy.earlier_fix_floor
        reading = read(item, after(self.first, trials))
        within_reach = reading.candidate.passed + trials >= floor * 2 * trials
        if self.fixed_earlier(item) and reading.complete and within_reach and not reading.candidate.meets(floor):
            return read(item, after(self.first, 2 * trials))
        return reading

    def _stopped_failing(self, reading: Reading) -> bool:
        return self._may_be_fixed(reading.item) and reading.candidate.meets(1) and not reading.item.ties

    def _may_be_fixed(self, item: ItemTrials) -> bool:
        """An unclaimed failure that the baseline mostly shows."""
        if not self.facts.discover_fixes or item.case in self._claimed_cases:
            return False
        before = tally(_known(item.baseline, len(self.first)))
        failed_before = not self.compared or before.failed >= self.policy.suspect_loss * before.trials
        return item.role == "original" and item.standing == "unresolved" and failed_before

    @cached_property
    def _spared(self) -> int:
        """The items that only the baseline's later trials kept from being suspects.

        Those trials also confirm a loss, so the suspects that are left have lucky ones. Counting all makes up for it.
        """
        readings = (read(item, self.first) for item in self.items if not item.ties)
        lost = (each for each in readings if each.loss >= self.policy.suspect_loss)
        return sum(not (each.complete and self._lost(each)) for each in lost)

    @cached_property
    def _claimed_cases(self) -> set[int]:
        return {claim.case for claim in self.facts.claims}

    @cached_property
    def _cases(self) -> dict[int | None, list[ItemTrials]]:
        cases = defaultdict(list)
        for item in self.items:
            cases[item.case].append(item)
        return cases


def _until_clear(item: ItemTrials, window: range) -> Reading:
    """A fault of one trial in five often leaves the usual trials in doubt, and then gets as many again."""
    reading = read(item, window)
    in_doubt = reading.complete and _PLAINLY_WORSE < fisher_p(reading.table) <= _MAY_BE_WORSE
    return read(item, range(window.start, 2 * window.stop)) if in_doubt else reading


def _known(trials: Sequence[GateTrial], first: int) -> list[GateTrial]:
    """The first trials and those of earlier gates. Those that follow up on a choice must not undo it."""
    return [trial for position, trial in enumerate(trials) if position < first or trial.reused]


def _strays(item: ItemTrials) -> bool:
    return any(trial.stray_writes for trial in item.candidate)
