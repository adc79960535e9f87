"""A million searchable runs in minutes: rows copied inside the database, and an index of varied text.

Each run's terms are those of four passages out of 100,000, with an order number of its own. A passage is 20 words out
of 50,000, by Zipf's law, and a fifth are in Chinese. Only the index holds this text: every payload is the same.
"""

from datetime import timedelta
from itertools import accumulate

from django.db import connection, transaction
from django.utils import timezone

from contracts.prices import Spend
from contracts.run import Outcome, RunDocument, Step
from runs.models import Case, IndexEntry, Payload, Run
from runs.search.backends import backend
from runs.search.index import BATCH, fact_terms
from runs.search.terms import fact_term, query_terms
from runs.selectors import customer_hash
from runs.services.identities import register_agent
from runs.traffic import ALL_MODELS, TrafficChanges
from tests.benchmarks.console_data import ago, copy

WORDS = [f"w{n}" for n in range(50_000)]
CHARACTERS = [chr(0x4E00 + n) for n in range(3_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
DAYS = 90
TALLIED = 7
"""Every seventh run is in the hourly sums. That makes as many of them as all would."""


@transaction.atomic
def store(count):
    """Ten revisions in turn, five runs a case and ten a customer. A tenth fail, and the oldest tenth are billing's."""
    support, billing = register_agent("support"), register_agent("billing")
    revisions = [(support if n else billing).revisions.create(name=f"v{n}") for n in range(10)]
    case = copy(Case.objects.create(agent=support, key="first"), count // 5, key="'case-' || (5 * n)") - 1
    started = timezone.now() - timedelta(days=DAYS)
    first = Run.objects.create(key="first", agent=support, case_id=case, verdict="pass", tokens=900, started_at=started)
    random_key = "md5(n::text)" if connection.vendor == "postgresql" else "lower(hex(randomblob(16)))"
    copy(
        first,
        count - 1,
        key=random_key,
        agent_id=f"CASE WHEN n < {count // 10} THEN {billing.pk} ELSE {support.pk} END",
        revision_id=f"{revisions[0].pk} + n / {count // 10}",
        case_id=f"{case} + 1 + n / 5",
        customer_hash=f"CASE WHEN n % {count // 10} = 7 THEN '{customer_hash('u-7')}' "
        f"ELSE '{'0' * 58}' || (n / 10) END",
        verdict="CASE WHEN n % 10 = 0 THEN 'fail' ELSE 'pass' END",
        duration_ms="300 + n % 97 * (n % 89)",
        started_at=ago(f"({count} - n) * {DAYS * 86_400 / count}"),
    )
    text = " ".join(WORDS[:20])
    steps = (Step("tool", "tool_0", {"order": "A-0"}, text),)
    document = RunDocument(first.key, "support", text, steps=steps, outcome=Outcome(reply=text))
    copy(Payload.objects.create(run=first, document=document, salt=b"salt"), count - 1)


def index(count, random):
    def passages(number, units, gap):
        weights = ZIPF[: len(units)]
        return [query_terms(gap.join(random.choices(units, cum_weights=weights, k=20))) for _ in range(number)]

    english, chinese = passages(min(count, 80_000), WORDS, " "), passages(min(count, 20_000), CHARACTERS, "")
    for start in range(1, count + 1, BATCH):
        terms = fact_terms(Run.objects.filter(pk__range=(start, start + BATCH - 1)))
        for n, own in terms.items():
            own.update(*random.choices(english if n % 5 else chinese, k=4))
            own |= query_terms(f"order A-{n} {'odd' if n % 2 else 'even'} {'early' if n < count / 2 else 'late'}")
            own |= {fact_term("tool", f"tool_{n % 20}"), fact_term("model", f"model-{n % 3}")}
        with transaction.atomic():
            backend().add(terms)
    uniform = "1 - random()" if connection.vendor == "postgresql" else "(1 + abs(random() % 1000000)) / 1e6"
    feedback = f"CASE WHEN n % 100 = 0 THEN '{IndexEntry.Feedback.NEGATIVE}' ELSE '' END"
    copy(IndexEntry.objects.create(run_id=1, tallied=True), count - 1, cost=f"-ln({uniform}) / 500", feedback=feedback)
    tally(count)


@transaction.atomic
def tally(count):
    spend = Spend(calls=1, tokens=900, cost=0.002)
    for start in range(0, count, 1000):
        changes = TrafficChanges()
        for run in Run.objects.filter(pk__in=range(start, start + 1000, TALLIED)):
            changes.add(run, {ALL_MODELS: spend, f"model-{run.pk % 3}": spend})
        changes.save()
