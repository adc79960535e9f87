"""A page shows what its reader needs for the next step."""

from msgspec.structs import replace

from releases.webhooks.models import Delivery
from releases.webhooks.services import add_webhook
from resolveai.console.rendering import url_of
from runs.replay.transcript import NearRecording


def test_the_form_for_a_miss_shows_what_the_nearest_recording_answered(qa, world):
    near = NearRecording({"order": "A-1002"}, {"status": "lost_in_the_post"}, ("order",))
    world.missed.misses = (replace(world.missed.misses[0], nearest=(near,)),)
    world.missed.save()
    assert "lost_in_the_post" in qa.open(url_of(world.missed, "fill")).text


def test_a_webhooks_full_log_holds_no_other_webhooks_deliveries(visit, world, operator):
    other = Delivery.objects.create(webhook=add_webhook(f"{world.address}/other", by=operator), entry_id=1)
    visitor = visit("admin")
    [log] = [link for link in visitor.open(url_of(world.webhook)).links if "/delivery/?" in link]
    links = visitor.open(log).links
    assert (url_of(world.delivery) in links, url_of(other) in links) == (True, False)
