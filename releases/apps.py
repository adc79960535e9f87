from resolveai.kernel.roles import GovernedApp


class ReleasesConfig(GovernedApp):
    default = True
    name = "releases"
