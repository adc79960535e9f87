from resolveai.kernel.roles import GovernedApp


class ReplayConfig(GovernedApp):
    default = True
    name = "runs.replay"
