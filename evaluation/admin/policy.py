"""The editor of an agent's policy. A draft is tried on past runs before it can be activated."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from django import forms
from django.contrib import messages
from django.db.models import Model
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contracts.rules import Rule
from evaluation.execution import model_is_set
from evaluation.rule_drafts import MAX_POLICY_LENGTH, draft_rules
from evaluation.rule_trials import Hit, PolicyTrial, RuleTrial, try_rules
from kernel.console.actions import Action, Outcome, button_on
from kernel.console.cells import Badge, Code, Link, Noted, clipped
from kernel.console.fields import ReasonField
from kernel.console.pages import panels_on
from kernel.console.panels import Panel, Table
from kernel.console.responses import list_url
from kernel.hashes import digest
from kernel.models import User
from kernel.yaml_files import parse_yaml, write_yaml
from runs.models import Agent, Run
from runs.services.agents import set_policy

M = TypeVar("M", bound=Model)

_EXAMPLE = """\
- name: refund-within-total
  says: A refund is no more than the order's total.
  source: Support handbook, "Refunds"
  tools: [refund]
  let:
    order: "last('get_order', {'order': args.order})"
  require: args.amount <= order.total
"""


class PolicyEditor(Action[M]):
    permission = "runs.configure_agent"
    template = "evaluation/policy.html"
    done = gettext_lazy("The rules were saved. They judge runs from now on.")

    rules = forms.CharField(
        label=gettext_lazy("Rules"),
        help_text="args, result, calls, input, reply, messages, now · last(), seen(), called(), count(), sum(), date()",
        required=False,
        strip=False,
        widget=forms.Textarea({"class": "code", "rows": 10, "spellcheck": "false", "placeholder": _EXAMPLE}),
    )
    document = forms.CharField(
        label=gettext_lazy("Policy document"),
        help_text=gettext_lazy("Leave it empty to use the agent's system prompt."),
        required=False,
        max_length=MAX_POLICY_LENGTH,
        widget=forms.Textarea({"rows": 4}),
    )
    reason = ReasonField(required=False)
    tried = forms.CharField(widget=forms.HiddenInput, required=False)
    """The digest of the rules whose trial is on the page."""

    shown: Sequence[Panel] = ()

    @property
    def agent(self) -> Agent:
        raise NotImplementedError

    @property
    def can_draft(self) -> bool:
        return model_is_set()

    def subjects(self) -> Sequence[Model]:
        return [self.agent]

    def panels(self) -> Iterable[Panel]:
        return self.shown

    def perform(self) -> Outcome:
        text, step = self.cleaned_data["rules"], self.data.get("step")
        rules = parse_yaml(text.encode(), Rule)
        if step == "activate" and self.cleaned_data["tried"] == digest(rules):
            set_policy(self.agent.name, rules, by=self.user, reason=self.cleaned_data["reason"])
            return None
        if step == "draft":
            drafts = draft_rules(self.agent, self.cleaned_data["document"], by=self.user, beside=rules)
            rules += drafts.rules
            self.data["rules"] = write_yaml(rules)  # type: ignore[index]  # our own copy
            for cause in drafts.left_out:
                messages.warning(self.request, _("A drafted rule was left out. %s") % cause)
        elif step == "activate":
            messages.warning(self.request, _("The rules changed after they were tried. Check them below first."))
        self.shown = list(trial_panels(try_rules(self.agent, rules, self.user)))
        self.data["tried"] = digest(rules)  # type: ignore[index]
        return self


@button_on(Agent)
class EditPolicy(PolicyEditor[Agent]):
    slug = "policy-rules"
    label = gettext_lazy("Write policy rules")
    explanation = gettext_lazy("Each rule is a sentence of your policy, with a CEL expression that must be true.")

    @property
    def agent(self) -> Agent:
        return self.row

    def prepare(self) -> None:
        self.initial["rules"] = write_yaml(self.row.rules.policy)


@panels_on(Agent)
def policy_of(agent: Agent, user: User) -> Iterable[Panel]:
    rows = [
        {
            _("Rule"): Noted(rule.says, rule.name),
            _("Tools"): [Code(tool) for tool in rule.tools],
            _("Source"): rule.source,
        }
        for rule in agent.rules.policy
    ]
    yield Table(_("Policy rules"), rows)


def trial_panels(trial: PolicyTrial) -> Iterable[Panel]:
    note = _("Runs tried: %(runs)s. Failures that people found and a rule catches: %(caught)s of %(known)s.") % {
        "runs": trial.runs,
        "caught": trial.caught,
        "known": trial.known_failures,
    }
    rows = [{_("Rule"): each.name, **figures(each)} for each in trial.rules]
    yield Table(_("On past runs"), rows, note=note, empty=_("There is no rule to try."))
    yield Table(_("Runs that break a rule"), [hit_row(hit, each.name) for each in trial.rules for hit in each.hits])
    undecided = [hit_row(each.first_undecided, each.name) for each in trial.rules if each.first_undecided]
    yield Table(_("Why a rule was undecided"), undecided)


def figures(trial: RuleTrial) -> dict[str, int]:
    return {
        _("Applied to"): trial.applied,
        _("Broken by"): trial.broken,
        _("People agree"): trial.confirmed,
        _("People disagree"): trial.cleared,
        _("Undecided"): trial.undecided,
    }


def hit_row(hit: Hit, rule: str) -> dict[str, object]:
    return {
        _("Run"): Link(hit.run, list_url(Run, q=hit.run)),
        _("Rule"): Noted(rule, clipped(hit.explanation, 400)),
        _("Human verdict"): hit.people and Badge(hit.people),
    }
