from kernel.roles import GovernedApp, Role


class DatasetsConfig(GovernedApp):
    default = True
    name = "datasets"
    grants = {
        "publish_dataset": [Role.QA_OWNER],
        "run_dataset": [Role.QA_OWNER, Role.ENGINEER, Role.RELEASE_MANAGER],
    }

    def ready(self) -> None:
        from datasets.services.erasure import erase_items
        from datasets.services.versions import register_dataset
        from datasets.summaries import add_dataset_version
        from investigations.events import candidates_proposed
        from investigations.evidence.projection import contributes
        from replay.tasks import keep_revisions_soon
        from runs.events import runs_erased

        candidates_proposed.connect(register_dataset)
        candidates_proposed.connect(keep_revisions_soon)
        runs_erased.connect(erase_items)
        contributes(add_dataset_version)
