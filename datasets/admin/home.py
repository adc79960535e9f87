"""This app's part of the home page."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from datasets.models import Dataset
from datasets.services.versions import PERMISSION
from investigations.admin.home import count_with_members
from investigations.models import Candidate, Origin
from investigations.selectors import visible_candidates
from kernel.console.home import Focus, Stage, Waiting, on_home


@on_home
def protection(focus: Focus) -> Iterable[Waiting | Stage]:
    if focus.user.has_perm(PERMISSION):
        yield focus.waiting(_("Datasets to publish"), Dataset, changes="unpublished")
    published = visible_candidates(focus.user).filter(state=Candidate.State.PROMOTED, origin=Origin.FAILURE)
    yield Stage(_("Protected by a dataset"), count_with_members(focus, published.values("investigation")))
