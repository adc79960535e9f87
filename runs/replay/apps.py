from resolveai.kernel.roles import GovernedApp, Role


class ReplayConfig(GovernedApp):
    default = True
    name = "runs.replay"
    grants = {"run_batch": [Role.ENGINEER, Role.QA_OWNER, Role.RELEASE_MANAGER], "view_sourcetree": ()}
