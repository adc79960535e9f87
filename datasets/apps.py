from resolveai.kernel.roles import GovernedApp


class DatasetsConfig(GovernedApp):
    default = True
    name = "datasets"
