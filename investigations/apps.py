from resolveai.kernel.roles import GovernedApp


class InvestigationsConfig(GovernedApp):
    default = True
    name = "investigations"
