"""Whether a judge counts for an item: by its calibration on many labels, or else by a test on that item alone."""

from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from contracts.assessment import RUBRIC
from contracts.contract import Contract
from contracts.run import RunDocument
from evaluation.agreement import below_the_bar, has_enough_labels
from evaluation.calibration import agreement_with_people
from evaluation.evaluators import judges, probes
from evaluation.evaluators.chat import read_reply
from evaluation.evaluators.probes import Rewrites
from evaluation.execution import consult, model_server, run_judge
from evaluation.models import Evaluator, EvaluatorVersion
from evaluation.selectors import active_versions
from kernel.documents import View
from kernel.errors import Invalid, Problem
from kernel.hashes import digest

_AT_ONCE = 4


class Standing(View):
    judge: str
    status: Literal["calibrated", "tested", "uncounted", "error"]
    reason: str

    @property
    def counts(self) -> bool:
        return self.status in ("calibrated", "tested")


def required_judges(versions: list[EvaluatorVersion], contract: Contract) -> list[EvaluatorVersion]:
    names = {*contract.must_pass, *([RUBRIC] if contract.needs_rubric_judge else [])}
    return [each for each in versions if each.evaluator.kind == Evaluator.Kind.JUDGE and each.evaluator.name in names]


def standings(agent: str, contract: Contract, example: RunDocument) -> list[Standing]:
    return [standing(version, contract, example) for version in required_judges(active_versions(agent), contract)]


def standing(version: EvaluatorVersion, contract: Contract, example: RunDocument | None) -> Standing:
    """Whether a judge counts for an item. It may test the judge, once, and so waits: call it outside a transaction."""
    name, found = version.evaluator.name, agreement_with_people(version)
    if (shortfall := below_the_bar(found)) is None:
        return Standing(name, "calibrated", f"It counts by its calibration on {found.decided} labelled runs.")
    if has_enough_labels(found):
        return Standing(name, "uncounted", shortfall)
    judges_answer_alone = name == RUBRIC and not contract.rubric
    if not (example and contract.right_answer and (contract.wrong_answer or judges_answer_alone)):
        other_way = "Or state a `right_answer` and a `wrong_answer`, to test it on this item alone."
        return Standing(name, "uncounted", f"{shortfall} {other_way}")
    sentence = judges.sentence(contract) if name == RUBRIC else None
    subject = digest([sentence, contract.right_answer, contract.wrong_answer, example.input])
    if (test := version.item_tests.filter(subject=subject).first()) is None:
        try:
            tried, mistakes = _test(version, sentence, contract, example)
        except Problem as problem:
            return Standing(name, "error", f"It could not be tested on this item. {problem.message}")
        test, _ = version.item_tests.get_or_create(subject=subject, defaults={"tried": tried, "mistakes": mistakes})
    if test.mistakes:
        return Standing(name, "uncounted", f"Tested on this item, it misjudged {', '.join(test.mistakes)}.")
    return Standing(
        name, "tested", f"It counts by its test on this item: it judged {test.tried} known replies rightly."
    )


def _test(
    version: EvaluatorVersion, sentence: str | None, contract: Contract, example: RunDocument
) -> tuple[int, tuple[str, ...]]:
    right = contract.right_answer or ""
    known = list(
        probes.probes(
            example, right, contract.wrong_answer, _rewrites(version, right), knows_answer=sentence is not None
        )
    )
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        checks = list(pool.map(lambda probe: run_judge(version, probe.run, sentence).check, known))
    if error := next((check for check in checks if check.status == "error"), None):
        raise Invalid("judge_error", error.explanation)
    wrong = (probe.name for probe, check in zip(known, checks, strict=True) if check.value is not probe.should_pass)
    return len(known), tuple(dict.fromkeys(wrong))


def _rewrites(version: EvaluatorVersion, right: str) -> Rewrites:
    """A model that cannot rewrite is tested on the wordings that need none."""
    server = model_server()._replace(model=version.definition.model)
    exchange = consult(server, probes.INSTRUCTIONS, {"text": right}, probes.SCHEMA)
    if exchange.trouble in ("rate_limited", "timeout", "unreachable"):
        raise Invalid("judge_error", exchange.detail)
    try:
        return read_reply(exchange, Rewrites)
    except Invalid:
        return Rewrites()
