"""Batches of replays and their trials, and the button that replays a run."""

from collections.abc import Iterable

from django import forms
from django.contrib import admin
from django.db.models import Case, Count, Min, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from kernel.console.actions import Action, WithReason, button_on
from kernel.console.cells import Badge, Code, Link, Noted, Share, milliseconds
from kernel.console.lists import Filter, one_of
from kernel.console.navigation import Menu, Section
from kernel.console.pages import Pages
from kernel.console.panels import Facts, Notice, Panel, Row, Table
from kernel.console.responses import row_url, url_of, user_of
from kernel.console.vocabulary import label_of
from kernel.models import User
from replay.admin.revisions import RevisionField, TrialsField, revision_named, revision_names
from replay.batches.lifecycle import cancel_batch, resume_batch, start_batch
from replay.batches.plans import plan_of_runs
from replay.models import Batch, Trial
from replay.runner.transcript import Miss
from runs.admin.checks import checks_panel
from runs.admin.conversation import Story, conversation
from runs.admin.run_actions import ContentAction
from runs.models import Run
from runs.selectors import findings_of, visible_runs

TRIALS_SHOWN = 60


@admin.register(Batch)
class BatchPages(Pages[Batch]):
    title = gettext_lazy("Replays")
    empty = gettext_lazy("Nothing has been replayed yet. Run a dataset from its page, or replay recent runs.")
    empty_command = "resolveai replay --agent NAME --last 5"
    menu = Menu(Section.SHIP, 30, "replay", tab=-1)
    related = ["agent", "created_by"]

    def filters(self, user: User) -> Iterable[Filter]:
        yield one_of("state", _("State"), Batch.State.values)

    def name_of(self, row: Batch) -> str:
        return f"#{row.pk} {label_of(row.purpose)}"

    def cells(self, row: Batch) -> Row:
        return {_("Batch"): row, _("State"): Badge(row.state), _("Agent"): row.agent.name, **batch_facts(row)}

    def panels(self, request: HttpRequest, row: Batch) -> Iterable[Panel]:
        if row.reason:
            yield Notice(row.reason)
        verdicts = row.trials.filter(state=Trial.State.JUDGED).values_list("verdict").annotate(Count("pk"))
        counts = {label_of(verdict): count for verdict, count in verdicts.order_by("verdict")}
        yield Facts(_("Batch"), {_("Agent"): row.agent, **batch_facts(row), **counts})

    def contributed(self, row: Batch, user: User) -> list[Panel]:
        return [*super().contributed(row, user), trials_table(row.trials.all(), user)]

    def is_live(self, row: Batch) -> bool:
        return bool(row.state == Batch.State.RUNNING)


@admin.register(Trial)
class TrialPages(Pages[Trial]):
    title = gettext_lazy("Trials")
    empty = BatchPages.empty
    agent_lookup = "batch__agent"
    related = ["revision"]

    def visible(self, user: User) -> QuerySet[Trial]:
        return _readable(super().visible(user), user)

    def name_of(self, row: Trial) -> str:
        return _("Trial %s") % row.pk

    def filters(self, user: User) -> Iterable[Filter]:
        yield one_of("verdict", _("Verdict"), Trial.Verdict.values)

    def cells(self, row: Trial) -> Row:
        return _trial_cells(row, readable=True)

    def badges(self, row: Trial) -> Iterable[Badge]:
        return [_result(row)]

    def panels(self, request: HttpRequest, row: Trial) -> Iterable[Panel]:
        if row.error:
            yield Notice(_("Error"), note=row.error)
        yield from map(miss_panel, row.misses[:10])
        run = visible_runs(user_of(request)).filter(trial=row).first()
        if run and (document := run.document):
            findings, story = findings_of(run), Story(document.input, document.steps, document.outcome, document.error)
            yield conversation(request, run, story, findings.checks, findings.first_divergence)
            yield checks_panel(findings.checks)
        facts = {
            _("Batch"): row.batch,
            _("Revision"): str(row.revision),
            _("Run"): run,
            _("Runner"): row.runner,
            _("Counts in a gate"): row.counts_in_gate,
            _("Duration"): milliseconds(row.duration_ms),
        }
        yield Facts(_("Trial"), facts)


def batch_facts(batch: Batch) -> Row:
    return {
        _("Progress"): Share(batch.done, batch.size),
        _("Tokens used"): batch.tokens or None,
        _("Cost"): f"{batch.cost:,.4f}" if batch.cost else None,
        _("Started"): Noted(batch.created_at, batch.created_by and str(batch.created_by)),
    }


def trials_table(trials: QuerySet[Trial], user: User) -> Table:
    """A table of trials, with those that did not pass first. Of a held-out one, most people get only the verdict."""
    passed = Case(When(verdict=Trial.Verdict.PASS, then=1), default=0)
    shown = list(trials.select_related("revision").order_by(passed, "pk")[: TRIALS_SHOWN + 1])
    readable = set(
        _readable(Trial.objects.filter(pk__in=[each.pk for each in shown]), user).values_list("pk", flat=True)
    )
    rows = [_trial_cells(trial, readable=trial.pk in readable) for trial in shown[:TRIALS_SHOWN]]
    note = _("The first %s, with those that did not pass on top.") % TRIALS_SHOWN if len(shown) > TRIALS_SHOWN else ""
    return Table(_("Trials"), rows, note=note)


def trial_links(trials: QuerySet[Trial], user: User) -> dict[tuple[int, int], str]:
    """For each frozen item and revision, the page of one judged trial: one that did not pass, if there is any."""
    judged = _readable(trials.filter(state=Trial.State.JUDGED), user).values_list("item", "revision")
    firsts = judged.annotate(chosen=Coalesce(Min("pk", filter=~Q(verdict=Trial.Verdict.PASS)), Min("pk")))
    return {(item, revision): row_url(Trial, number) for item, revision, number in firsts}


def miss_panel(miss: Miss) -> Facts:
    facts = {
        _("Why"): miss.reason,
        _("Asked"): miss.tool and [Code(miss.tool), Code(miss.arguments, 1000)],
        _("After the writes"): [Code(write.tool) for write in miss.writes],
        _("Nearest recordings"): [
            Noted(
                [Code(near.arguments), "→", Code(near.output, 1000)],
                _("Differs in: %s") % (", ".join(near.differs) or _("the writes before it")),
            )
            for near in miss.nearest
        ],
    }
    return Facts(_("Replay miss"), facts, aside=False)


def _readable(trials: QuerySet[Trial], user: User) -> QuerySet[Trial]:
    return trials if user.has_perm("runs.see_held_out") else trials.filter(hidden=False, run__hidden=None)


def _trial_cells(trial: Trial, *, readable: bool) -> Row:
    return {
        _("Trial"): Link(f"#{trial.pk}", url_of(trial)) if readable else Badge("held_out"),
        _("Revision"): str(trial.revision),
        _("Verdict"): _result(trial),
        _("Misses"): [Code(miss.tool or miss.kind) for miss in trial.misses[:3]] if readable else None,
        _("Duration"): milliseconds(trial.duration_ms),
    }


def _result(trial: Trial) -> Badge:
    return Badge(trial.verdict if trial.state == Trial.State.JUDGED else trial.state)


@button_on(Batch)
class Cancel(WithReason[Batch]):
    slug = "cancel"
    label = gettext_lazy("Cancel the batch")
    explanation = gettext_lazy("Trials in progress are ended. Verdicts stay, and the batch can be resumed.")
    done = gettext_lazy("The batch was cancelled.")
    permission = "replay.run_batch"
    states = [Batch.State.RUNNING, Batch.State.STOPPED, Batch.State.INTERRUPTED]
    tone = "danger"
    service = cancel_batch


@button_on(Batch)
class Resume(Action[Batch]):
    slug = "resume"
    label = gettext_lazy("Resume")
    explanation = gettext_lazy("Runs the trials that have no verdict yet.")
    done = gettext_lazy("The batch is running again.")
    permission = "replay.run_batch"
    states = [Batch.State.STOPPED, Batch.State.INTERRUPTED, Batch.State.CANCELLED]
    tone = "primary"

    max_cost = forms.FloatField(label=gettext_lazy("Cost limit"), min_value=1e-6, required=False)
    max_tokens = forms.IntegerField(label=gettext_lazy("Token limit"), min_value=1, required=False)

    def prepare(self) -> None:
        self.initial.update(max_cost=self.row.limits.max_cost, max_tokens=self.row.limits.max_tokens)

    def perform(self) -> None:
        given = self.cleaned_data
        limits = replace(self.row.limits, max_cost=given["max_cost"], max_tokens=given["max_tokens"])
        resume_batch(self.row, by=self.user, limits=limits)


@button_on(Run)
class Replay(ContentAction):
    slug = "replay"
    label = gettext_lazy("Replay")
    explanation = gettext_lazy(
        "The agent runs again on this input, against the recorded tools. Nothing is written for real."
    )
    done = gettext_lazy("The replay has started.")
    permission = "replay.run_batch"

    revision = RevisionField()
    trials = TrialsField(initial=1)

    @classmethod
    def offered(cls, row: Run) -> bool:
        return row.replayable and row.origin == Run.Origin.RECORDED and super().offered(row)

    def prepare(self) -> None:
        self.choose_from("revision", revision_names([self.row.agent]))

    def perform(self) -> Batch:
        agent, given = self.row.agent, self.cleaned_data
        plan = plan_of_runs([self.row], revision_named(given["revision"], agent, self.user), given["trials"])
        return start_batch(agent, plan, by=self.user, purpose=Batch.ONE_OFF)
