from kernel.roles import GovernedApp, Role


class DiagnosisConfig(GovernedApp):
    default = True
    name = "investigations.diagnosis"
    grants = {"request_diagnosis": [Role.QA_OWNER, Role.ENGINEER]}

    def ready(self) -> None:
        from investigations.diagnosis.selectors import add_diagnosis
        from investigations.diagnosis.services import erase_diagnoses
        from investigations.evidence.projection import contributes
        from runs.events import runs_erased

        contributes(add_diagnosis)
        runs_erased.connect(erase_diagnoses)
