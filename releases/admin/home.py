"""This app's part of the home page, and of a failure that came back."""

import shlex
from collections.abc import Iterable

from django.utils.translation import gettext as _

from datasets.models import Dataset, DatasetVersion
from investigations.admin.home import count_with_members, investigations_in
from investigations.models import Investigation
from investigations.selectors import visible_investigations
from kernel.console.cells import Link, Noted
from kernel.console.home import Figure, Focus, Stage, Step, Waiting, agents_of, first_steps, on_home
from kernel.console.pages import panels_on
from kernel.console.panels import Facts, Panel, Table
from kernel.console.responses import list_url, url_of
from kernel.models import Token, User
from releases.models import Recurrence, ReleaseCandidate, Remediation
from releases.selectors import visible_remediations
from runs.models import Run

_SHOWN = 5


@on_home
def shipping(focus: Focus) -> Iterable[Waiting | Figure | Stage | Panel]:
    if focus.user.has_perm("releases.remediate"):
        yield focus.waiting(_("Failures to fix"), Investigation, state="confirmed", fix="needed", view="each")
        yield focus.waiting(_("Remediations to verify"), Remediation, state="proposed")
    if focus.user.has_perm("releases.manage_release"):
        yield focus.waiting(_("Verified fixes to gate"), Remediation, state="verified", gated="no")
        yield focus.waiting(_("Releases ready for approval"), ReleaseCandidate, ready="yes")
    yield Stage(_("Fixed"), investigations_in(focus).filter(state="resolved").count())
    deployed = visible_remediations(focus.user).filter(carriers__production_release="deployed")
    yield Stage(_("Released"), count_with_members(focus, deployed.values("investigation")))
    yield from _came_back(focus)


def _came_back(focus: Focus) -> Iterable[Figure | Panel]:
    again = investigations_in(focus).filter(pk__in=Recurrence.objects.values("investigation"))
    yield Figure(_("Came back"), again.count(), _("Failures that a release had fixed"))
    rows = [{_("Failure"): Noted(each, each.opened_at)} for each in again.order_by("-pk")[:_SHOWN]]
    yield Table(_("Failures that came back"), rows, aside=True)


@panels_on(Investigation)
def recurrence(investigation: Investigation, user: User) -> Iterable[Panel]:
    visible = visible_investigations(user)
    for earlier in visible.filter(recurrences__investigation=investigation):
        release = investigation.recurrence.release
        yield Facts(_("Came back"), {_("Repeat of"): earlier, _("Fixed by"): Link(f"#{release.pk}", url_of(release))})
    if later := list(visible.filter(recurrence__repeats=investigation).order_by("-pk")[:_SHOWN]):
        yield Table(_("Came back"), [{_("Failure"): Noted(each, each.opened_at)} for each in later], aside=True)


@first_steps
def to_a_first_gate(focus: Focus) -> Iterable[Step]:
    gated = ReleaseCandidate.objects.filter(agent__in=focus.agents, comparison__finished_at__isnull=False)
    if gated.exists():
        return
    recorded = Run.objects.filter(agent__in=focus.agents).exists()
    command = "resolveai user add my-agent --role agent\nresolveai token create my-agent"
    yield Step(_("Give your agent a token"), recorded or Token.objects.exists(), command)
    yield Step(_("Record a run, or import some"), recorded, "resolveai import runs.jsonl")
    confirmed = Investigation.objects.filter(agent__in=focus.agents, state__in=["confirmed", "resolved"]).exists()
    published = DatasetVersion.objects.filter(dataset__agent__in=focus.agents).exists()
    yield Step(_("Confirm a failure"), confirmed or published, url=list_url(Investigation))
    yield Step(_("Publish the dataset"), published, url=list_url(Dataset))
    agent = shlex.quote(focus.agent or next(iter(agents_of(focus.user)), "my-agent"))
    yield Step(_("Gate a fix, from the agent's folder"), False, f"resolveai init\nresolveai gate --agent {agent}")
