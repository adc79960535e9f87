from resolveai.kernel.roles import GovernedApp


class ConsoleConfig(GovernedApp):
    default = True
    name = "resolveai.console"
