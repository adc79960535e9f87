from django.db.models.signals import post_save

from kernel.roles import GovernedApp, Role


class ReplayConfig(GovernedApp):
    default = True
    name = "replay"
    grants = {"run_batch": [Role.ENGINEER, Role.QA_OWNER, Role.RELEASE_MANAGER], "view_sourcetree": ()}

    def ready(self) -> None:
        from replay.erasure import erase_copies
        from replay.tasks import keep_sources_soon
        from runs.events import runs_erased

        runs_erased.connect(erase_copies)
        post_save.connect(keep_sources_soon, sender="runs.Revision")
