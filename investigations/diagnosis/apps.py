from resolveai.kernel.roles import GovernedApp


class DiagnosisConfig(GovernedApp):
    default = True
    name = "investigations.diagnosis"
