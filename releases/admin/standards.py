"""What an agent's releases are measured against, and the key that signs them."""

from collections.abc import Iterable, Sequence

from django.db.models import Model
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from kernel.console.actions import Action, button_on
from kernel.console.cells import Code, Noted
from kernel.console.fields import ReasonField
from kernel.console.pages import panels_on
from kernel.console.panels import Facts, Panel
from kernel.documents import plain
from kernel.models import User
from releases.gate.policy import GatePolicy
from releases.models import ReleaseCandidate
from releases.selectors import chosen_baseline, policy_of
from releases.services.standards import PERMISSION, pin_baseline, rotate_key
from replay.admin.revisions import RevisionField, revision_named, revision_names
from runs.models import Agent


@panels_on(Agent)
def standards(agent: Agent, user: User) -> Iterable[Panel]:
    baseline, (number, policy), default = chosen_baseline(agent), policy_of(agent), plain(GatePolicy())
    chosen = baseline and Noted(str(baseline.revision or ""), baseline.get_cause_display())
    facts = {
        _("Baseline"): chosen or _("The revision of the newest recorded run"),
        _("Gate policy"): f"v{number}" if number else _("Default"),
        _("Changed settings"): [
            Code(f"{name} = {value}") for name, value in plain(policy).items() if value != default[name]
        ],
    }
    yield Facts(_("Gate"), facts)


@button_on(Agent)
class PinBaseline(Action[Agent]):
    slug = "baseline"
    label = gettext_lazy("Pin the baseline")
    explanation = gettext_lazy("Releases are compared with it until the next pin or deployment.")
    done = gettext_lazy("The baseline was pinned.")
    permission = PERMISSION

    revision = RevisionField(required=True, help_text=gettext_lazy("The revision that runs in production."))
    reason = ReasonField()

    def prepare(self) -> None:
        self.choose_from("revision", revision_names([self.row]))

    def subjects(self) -> Sequence[Model]:
        return list(self.row.baselines.order_by("-pk")[:1])

    def perform(self) -> None:
        revision = revision_named(self.cleaned_data["revision"], self.row, self.user)
        pin_baseline(revision, by=self.user, reason=self.cleaned_data["reason"])


@button_on(ReleaseCandidate)
class RotateKey(Action[ReleaseCandidate]):
    slug = "rotate-key"
    label = gettext_lazy("Rotate the signing key")
    explanation = gettext_lazy(
        "A new key signs from now on. Earlier evidence is still checked with the key that signed it."
    )
    done = gettext_lazy("There is a new signing key. Give the public key to whoever checks evidence.")
    permission = "releases.add_signingkey"
    scope = "list"
    tone = "minor"

    reason = ReasonField(required=False)

    def perform(self) -> None:
        rotate_key(by=self.user, reason=self.cleaned_data["reason"])
