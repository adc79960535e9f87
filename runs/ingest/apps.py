from resolveai.kernel.roles import GovernedApp


class IngestConfig(GovernedApp):
    default = True
    name = "runs.ingest"
