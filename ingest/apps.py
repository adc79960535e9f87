from kernel.roles import GovernedApp, Role


class IngestConfig(GovernedApp):
    default = True
    name = "ingest"
    grants = {
        "give_feedback": [Role.INTEGRATION, Role.QA_OWNER],
        "erase_content": [Role.QA_OWNER],
        "remap_traces": [Role.QA_OWNER],
        "view_arrival": (),
        "view_source": (),
    }

    def ready(self) -> None:
        from ingest.services.assembly import assemble_named
        from ingest.services.traces import erase_spans
        from runs.events import erasure_requested, runs_erased

        erasure_requested.connect(assemble_named)
        runs_erased.connect(erase_spans)
