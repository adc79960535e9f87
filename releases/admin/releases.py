"""The release center."""

from collections.abc import Callable, Iterable

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from investigations.selectors import visible_investigations
from kernel.console.cells import Badge, Code, Hash, Link, Noted, abbreviated
from kernel.console.lists import Filter, one_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Custom, Facts, Notice, Panel, Row, Table
from kernel.console.responses import row_url, url_of, user_of
from kernel.console.vocabulary import label_of
from kernel.documents import dumps
from kernel.models import User
from releases.admin.replies import replies_panels
from releases.admin.verdicts import comparison_facts, comparison_panels
from releases.bindings import approval_obstacle, deployment, staleness, standing
from releases.history import describe, earlier_blocks
from releases.models import Comparison, Evidence, ReleaseCandidate, WriteBack
from releases.reports import html
from releases.selectors import evidence_of, visible_releases
from releases.trials import commonest_errors

State = ReleaseCandidate.State


@admin.register(ReleaseCandidate)
class ReleasePages(Pages[ReleaseCandidate]):
    title = gettext_lazy("Releases")
    empty = gettext_lazy("No revision has been gated yet. Once a dataset is published, gate one here or from CI.")
    empty_command = "resolveai gate --agent NAME"
    menu = Menu(Section.SHIP, 20, "rocket_launch")
    related = ["agent", "revision", "created_by"]
    visible = staticmethod(visible_releases)

    def filters(self, user: User) -> Iterable[Filter]:
        yield one_of("state", _("State"), State.values)
        yield one_of("external_approval", _("Approval"), ReleaseCandidate.Approval.values)
        yield one_of("production_release", _("Deployment"), ReleaseCandidate.Production.values)
        yield Filter(
            "ready", _("Evidence"), {"yes": (_("Can be approved"), Q(pk__in=approvable(visible_releases(user))))}
        )

    def for_list(self, rows: QuerySet[ReleaseCandidate]) -> QuerySet[ReleaseCandidate]:
        return super().for_list(rows).prefetch_related("write_backs")

    def badges(self, row: ReleaseCandidate) -> list[Badge]:
        return [Badge(standing(row))]

    def name_of(self, row: ReleaseCandidate) -> str:
        return f"#{row.pk} {abbreviated(row.revision)}"

    def cells(self, row: ReleaseCandidate) -> Row:
        return {
            _("Release"): Noted(row, " · ".join(filter(None, [row.agent.name, row.branch]))),
            _("State"): self.badges(row),
            _("Approval"): Badge(row.external_approval) if row.external_approval != row.Approval.WAITING else None,
            _("Created"): Noted(row.created_at, str(row.created_by)),
        }

    def panels(self, request: HttpRequest, row: ReleaseCandidate) -> Iterable[Panel]:
        user, reported = user_of(request), list(row.write_backs.select_related("created_by").order_by("pk"))
        yield from _notices(row, reported)
        yield errors_panel(row.comparison)
        yield from comparison_panels(row.comparison, user, replies_panels(row, user))
        affected = visible_investigations(user).filter(pk__in=row.affected_investigations.values("pk")).order_by("pk")
        rows = [{_("Investigation"): each, _("State"): Badge(each.state)} for each in affected]
        yield Table(_("Affected investigations"), rows, empty=_("This release claims no fix."))
        yield Custom(_("Rollback plan"), {"lines": row.way_back.splitlines()}, template="releases/lines.html")
        yield Table(_("Blocked earlier"), list(_earlier(row)))
        if reported or row.state == State.READY:
            yield _outside(row, reported)
        if evidence := Evidence.objects.filter(release=row).defer("envelope").first():
            yield _evidence(row, evidence)
        facts = {
            _("Agent"): row.agent,
            _("Revision"): str(row.revision),
            _("Branch"): row.branch,
            _("Dataset"): row.dataset_version,
            **comparison_facts(row.comparison),
            _("Only items with the tag"): row.tag,
            _("Expires"): row.expires_at,
        }
        yield Facts(_("Release"), facts)

    def is_live(self, row: ReleaseCandidate) -> bool:
        return bool(row.state == State.EVALUATING)

    def row_views(self) -> dict[str, Callable[[HttpRequest, ReleaseCandidate], HttpResponseBase]]:
        return super().row_views() | {"evidence": _envelope, "report": _report, "key": _public_key}


def approvable(releases: QuerySet[ReleaseCandidate]) -> list[int]:
    waiting = releases.filter(
        state=State.READY,
        external_approval=ReleaseCandidate.Approval.WAITING,
        production_release=ReleaseCandidate.Production.WAITING,
    )
    return [release.pk for release in waiting if standing(release) == State.READY]


def errors_panel(comparison: Comparison | None) -> Table:
    """Such as the syntax error that kept a revision from starting."""
    found = commonest_errors(comparison) if comparison else []
    return Table(
        _("Why trials crashed or could not be judged"), [{_("Error"): Code(each, limit=1500)} for each in found]
    )


def _notices(release: ReleaseCandidate, reported: list[WriteBack]) -> Iterable[Panel]:
    if release.exit_reason:
        yield Notice(label_of(str(release.state)), note=release.exit_reason)
    if (
        release.state == State.READY
        and release.production_release == ReleaseCandidate.Production.WAITING
        and (stale := staleness(release))
    ):
        yield Notice(_("The evidence has gone stale."), note=" ".join(stale))
    if partial := approval_obstacle(release):
        yield Notice(partial)
    for fact in reported:
        if fact.flag:
            yield Notice(_("%s without good evidence.") % fact.get_kind_display(), "bad", note=fact.flag)


def _outside(release: ReleaseCandidate, reported: list[WriteBack]) -> Facts:
    def last(*kinds: str) -> str:
        fact = next((fact for fact in reversed(reported) if fact.kind in kinds), None)
        return " · ".join(filter(None, [str(fact.created_by), fact.reference])) if fact else ""

    facts = {
        _("Approval"): Noted(Badge(release.external_approval), last(WriteBack.Kind.APPROVAL, WriteBack.Kind.REJECTION)),
        _("Deployment"): Noted(Badge(deployment(release)), last(WriteBack.Kind.DEPLOYMENT, WriteBack.Kind.ROLLBACK)),
    }
    return Facts(
        _("Outside ResolveAI"), facts, note=_("The gate never approves or deploys. Other systems report that.")
    )


def _evidence(release: ReleaseCandidate, evidence: Evidence) -> Facts:
    files = {"evidence": _("Signed package"), "report": _("Report"), "key": _("Public key")}
    facts = {
        _("Download"): [Link(name, url_of(release, view)) for view, name in files.items()],
        _("Digest"): Hash(evidence.digest),
        _("Verify with"): Code(f"resolveai verify release-{release.pk}.json --key public-key.pem"),
    }
    return Facts(_("Evidence"), facts)


def _earlier(release: ReleaseCandidate) -> Iterable[Row]:
    for block in map(describe, earlier_blocks(release)):
        name = abbreviated(block.revision)
        link = Link(name, row_url(ReleaseCandidate, block.release)) if block.release else name
        yield {_("Revision"): Noted(link, [*filter(None, [block.branch]), block.at]), _("Why"): " ".join(block.reasons)}


def _envelope(request: HttpRequest, release: ReleaseCandidate) -> HttpResponse:
    return _download(f"release-{release.pk}.json", dumps(evidence_of(release).package.envelope), "application/json")


def _report(request: HttpRequest, release: ReleaseCandidate) -> HttpResponse:
    return _download(
        f"release-{release.pk}.html", html.render(evidence_of(release).package), "text/html; charset=utf-8"
    )


def _public_key(request: HttpRequest, release: ReleaseCandidate) -> HttpResponse:
    return _download("public-key.pem", evidence_of(release).key.public_pem, "application/x-pem-file")


def _download(name: str, content: str, kind: str) -> HttpResponse:
    return HttpResponse(content, kind, headers={"Content-Disposition": content_disposition_header(True, name) or ""})
