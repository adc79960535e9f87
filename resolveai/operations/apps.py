from resolveai.kernel.roles import GovernedApp


class OperationsConfig(GovernedApp):
    default = True
    name = "resolveai.operations"
