"""What a run's model calls were sent, and the button that maps an agent's stored traces again."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from django.contrib import messages
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contracts.run import SYSTEM_PROMPT
from ingest.mapping.messages import Message
from ingest.mapping.spans import whole_spans
from ingest.mapping.trace_steps import prompts
from ingest.mapping.tree import Tree
from ingest.services.traces import kept_spans, remap
from kernel.console.actions import Action, Button, button_on, links_on
from kernel.console.cells import MAX_SHOWN, Code, excerpt
from kernel.console.pages import page_on
from kernel.console.panels import Notice, Panel, Table, Text
from kernel.console.responses import url_of
from kernel.documents import Json, plain
from kernel.models import User
from resolveai_sdk.providers.requests import news
from runs.models import Agent, Run

_CALLS_SHOWN = 100


@button_on(Agent)
class Remap(Action[Agent]):
    slug = "remap"
    label = gettext_lazy("Read the traces again")
    explanation = gettext_lazy(
        "Turns the stored OpenTelemetry traces into runs again. A run that comes out differently is superseded."
    )
    permission = "ingest.remap_traces"
    tone = "minor"

    def perform(self) -> None:
        traces, changed = remap(self.row, by=self.user)
        messages.success(
            self.request, _("Traces read: %(traces)s. Changed: %(changed)s.") % {"traces": traces, "changed": changed}
        )


@links_on(Run)
def to_sent(run: Run, user: User) -> Iterable[Button]:
    if run.document and any(step.layer == "provider" for step in run.document.steps):
        yield Button(_("What the model was sent"), url_of(run, "sent"), "", dialog=False)


@page_on(Run, "sent", gettext_lazy("What the model was sent"))
def sent(run: Run, user: User) -> Iterable[Panel]:
    """The SDK notes it on each call's step. A trace has it in its spans."""
    steps = run.document.steps if run.document else ()
    noted = [each for step in steps if isinstance(each := step.attributes.get("sent"), dict)]
    calls = list(islice(noted or _traced(run), _CALLS_SHOWN + 1))
    if not any(call.get("added") for call in calls):
        yield Notice(_("This run's source does not say what the model was sent."))
        return
    if len(calls) > _CALLS_SHOWN:
        yield Notice(_("Only the first %s calls are shown.") % _CALLS_SHOWN)
    for prompt in dict.fromkeys(excerpt(step.output) for step in steps if noted and step.name == SYSTEM_PROMPT):
        yield Text(_("System prompt"), prompt)
    for number, call in enumerate(calls[:_CALLS_SHOWN], 1):
        note = _("Messages repeated from the call before: %s") % call["kept"] if call.get("kept") else ""
        added = call["added"] if isinstance(call.get("added"), list) else []
        rows = [{_("Messages added"): Code(message, MAX_SHOWN)} for message in added]
        yield Table(_("Call %s") % number, rows, note=note, empty=_("Nothing was added."))


def _traced(run: Run) -> Iterator[dict[str, Json]]:
    spans = whole_spans(kept_spans([run.pk]).get(run.pk, []))
    given = ([_message(each) for each in prompt] for prompt in prompts(Tree(spans)))
    return (news(before, messages) for before, messages in pairwise(chain([[]], given)))


def _message(message: Message) -> Json:
    return {name: value for name, value in plain(message).items() if value}
