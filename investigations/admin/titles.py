"""What the console calls a candidate or an item."""

from django.db.models import Q

from investigations.models import Origin, Traits
from kernel.console.cells import Noted
from replay.items.spec import asked_in
from replay.models import FrozenItem
from runs.models import Run
from runs.search.filters import RunFilter, narrowed, unindexed


def titled(item: Traits) -> Noted:
    """A link to it, with whichever of its title and its question the link does not show."""
    return Noted(item, item.title if name_of(item) != item.title else asked_in(item.frozen.spec))


def name_of(row: Traits) -> str:
    """Sampled traffic goes by what was asked. Its title cannot hold that, since titles go into signed evidence."""
    return (row.origin == Origin.SAMPLED and asked_in(row.frozen.spec)) or row.title


def named_by(text: str) -> Q:
    """The candidates or items with the text in their title, or with its words in the run that they sample."""
    unindexed(wanted := RunFilter(q=text))
    asking = FrozenItem.objects.filter(sources__in=narrowed(Run.objects.all(), wanted))
    return Q(title__icontains=text) | Q(origin=Origin.SAMPLED, frozen__in=asking)
