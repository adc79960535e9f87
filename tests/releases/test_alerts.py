import json

import pytest
from django.core import mail

from investigations.models import Investigation
from kernel.errors import Invalid
from kernel.ledger import automatic
from releases.webhooks.deliveries import serve
from releases.webhooks.models import Delivery
from releases.webhooks.services import add_alert
from releases.webhooks.tasks import check_alert_limits
from runs.search.index import catch_up
from runs.services.losses import Loss, record_loss
from tests.releases.test_webhooks import receiver, serve_now
from tests.support import bad_run, good_run

__all__ = ["receiver"]


def messages(webhook, receiver):
    serve(webhook)
    serve_now(webhook)
    return [json.loads(body)["text"] for _, body in receiver.received]


def test_a_new_kind_of_failure_is_told_once_with_a_link_and_no_customer_text(desk, receiver):
    alert = add_alert(receiver.url, by=desk.operator)
    first = desk.failure(order="Zebediah")
    desk.failure("again")
    link = f"http://127.0.0.1:8000/admin/investigations/investigation/{first.pk}/change/"
    title = f"New kind of failure in support: #{first.pk} Forbidden action: create_ticket"
    assert messages(alert, receiver) == [f"<{link}|{title}>"]


def test_a_kind_is_not_told_again_when_an_investigation_with_a_lower_number_commits_later(desk, receiver):
    alert, first = add_alert(receiver.url, by=desk.operator), desk.failure()
    messages(alert, receiver)
    [run] = desk.record(good_run())
    same_kind = {name: getattr(first, name) for name in ("agent", "trigger", "severity", "signature", "summary")}
    with automatic() as ledger:
        ledger.record("investigation.opened", Investigation.objects.create(pk=0, run=run, **same_kind))
    assert len(messages(alert, receiver)) == 1


def test_runs_that_a_sender_dropped_are_told(desk, receiver):
    alert = add_alert(receiver.url, by=desk.operator)
    record_loss(Loss("a", "support", 1200), by=desk.operator)
    assert messages(alert, receiver)[0].endswith("|1,200 runs of support were dropped from a full spool>")


def test_a_burst_waits_and_is_one_message_in_which_names_stay_text(desk, receiver):
    alert = add_alert(receiver.url, by=desk.operator)
    desk.record(*(bad_run(str(n), agent=f"<!channel> {n}", error="Boom") for n in range(12)))
    serve(alert)
    assert receiver.received == []
    [text] = messages(alert, receiver)
    assert (text.startswith("*12 alerts*"), "And 2 more" in text, "<!channel>" in text) == (True, True, False)


def test_a_fixed_failure_that_comes_back_is_told_though_its_kind_is_not_new(shop, ready, receiver):
    shop.report(ready, "approval", "deployment")
    alert = add_alert(receiver.url, by=shop.desk.operator)
    shop.desk.failure("a straggler", revision="v1")
    again = shop.desk.failure("again", "C-3", revision="build-8")
    [text] = messages(alert, receiver)
    assert text.endswith(
        f"/{again.pk}/change/|A fixed failure came back in support: #{again.pk} Forbidden action: create_ticket>"
    )


def test_a_message_that_is_refused_is_sent_again(desk, receiver):
    alert = add_alert(receiver.url, by=desk.operator)
    desk.failure()
    receiver.status = 500
    messages(alert, receiver)
    receiver.status = 200
    first, second = messages(alert, receiver)
    assert (first, Delivery.objects.get().state) == (second, "delivered")


def test_a_limit_is_told_when_it_is_passed_and_not_again_while_it_stays_so(desk, receiver):
    def told(*runs):
        desk.record(*runs)
        catch_up()
        check_alert_limits()
        return messages(alert, receiver)

    desk.failure()
    alert = add_alert(receiver.url, by=desk.operator, failure_rate=0.1, daily_cost=5)
    add_alert(receiver.url, by=desk.operator, failure_rate=0.12)
    assert told(bad_run("b"), bad_run("c")) == []
    [rate] = told(*(good_run(str(n)) for n in range(17)))
    assert rate.endswith("|15.0% of the recent runs of support failed, over 10.0%>")
    _, cost = told(bad_run("dear", steps=[*bad_run()["steps"], {"layer": "provider", "usage": {"cost": 6}}]))
    assert cost.endswith("|support cost $6.00 in 24 hours, over $5.00>")


def test_a_gates_verdict_is_sent_by_e_mail(shop, settings):
    settings.EMAIL_HOST = "127.0.0.1"
    alert = add_alert("qa@example.com", by=shop.desk.operator)
    shop.edit("right")
    release = shop.gate()
    serve(alert)
    serve_now(alert)
    [sent] = mail.outbox
    assert (sent.to, sent.subject) == (
        ["qa@example.com"],
        f"[ResolveAI] Release {release.pk} of support is ready for approval",
    )
    assert f"/admin/releases/releasecandidate/{release.pk}/change/" in sent.body


@pytest.mark.parametrize(
    ("to", "limits", "cause"),
    [
        ("qa@example.com", {}, "RESOLVEAI_SMTP_URL"),
        ("qa@", {}, "e-mail"),
        ("qa@example.com", {"failure_rate": 5}, "0 to 1"),
    ],
)
def test_an_alert_that_could_not_work_is_refused(operator, to, limits, cause):
    with pytest.raises(Invalid, match=cause):
        add_alert(to, by=operator, **limits)
