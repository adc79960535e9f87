"""The replies that a verdict asks a person to read, and the button that accepts them."""

from collections.abc import Iterable, Sequence

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from investigations.services.candidates import PERMISSION
from kernel.console.actions import Action, button_on
from kernel.console.fields import ReasonField
from kernel.console.panels import Custom, Notice, Panel, Table
from kernel.console.responses import url_of
from kernel.errors import Refused
from kernel.models import User
from releases.models import ReleaseCandidate
from releases.services.acceptances import Plan, accept_replies, plan_acceptance
from releases.summaries import ReplyView, show_accepted, show_replies


def replies_panels(release: ReleaseCandidate, user: User) -> Iterable[Panel]:
    if replies := show_replies(release, user):
        is_open = release.dataset_version.state == release.dataset_version.State.ACTIVE
        offered = is_open and user.has_perm(PERMISSION) and any(each.only_its_reply for each in replies)
        yield _panel(replies, accept=url_of(release, Accept.slug) if offered else "")


def _panel(replies: Sequence[ReplyView], accept: str = "") -> Panel:
    values = {"replies": replies, "accept": accept}
    return Custom(gettext("Replies to read"), values, template="releases/replies.html")


@button_on(ReleaseCandidate)
class Accept(Action[ReleaseCandidate]):
    slug = "accept"
    label = _("Accept the new replies")
    explanation = _("Each new reply becomes the good reply of its item, and the dataset's next version is published.")
    done = _("The replies were accepted and published. Run the gate again.")
    permission = PERMISSION
    has_button = False
    field_order = ["items", "reason"]

    items = forms.MultipleChoiceField(label=_("Items"), widget=forms.CheckboxSelectMultiple)
    reason = ReasonField()

    def prepare(self) -> None:
        self.plan, self.obstacle = Plan([], [], []), ""
        try:
            self.plan = plan_acceptance(self.row, by=self.user)
        except Refused as refusal:
            self.obstacle = refusal.message
        self.shown = [show_accepted(each) for each in self.plan.accepted]
        names = {each.key: each.asked or each.title for each in self.shown}
        names |= {each.reply.item.key: each.reply.item.title for each in self.plan.held_out}
        self.choose_from("items", list(names.items()))
        self.initial["items"] = list(names)

    def panels(self) -> Iterable[Panel]:
        yield Notice(self.obstacle) if self.obstacle else _panel(self.shown)
        rows = [{gettext("Item"): result.title, gettext("Why"): why} for result, why in self.plan.left]
        yield Table(gettext("Not accepted"), rows)

    def perform(self) -> None:
        accept_replies(self.row, by=self.user, reason=self.cleaned_data["reason"], keys=self.cleaned_data["items"])
