from resolveai.kernel.roles import GovernedApp, Role


class DiagnosisConfig(GovernedApp):
    default = True
    name = "investigations.diagnosis"
    grants = {"request_diagnosis": [Role.QA_OWNER, Role.ENGINEER]}

    def ready(self) -> None:
        from investigations.diagnosis.drafting import erase_diagnoses
        from investigations.diagnosis.evidence import add_diagnosis
        from investigations.diagnosis.selectors import reviews_as_rulings
        from investigations.evidence.projection import contributes
        from runs.evaluation.events import rulings_wanted
        from runs.events import runs_erased

        contributes(add_diagnosis)
        rulings_wanted.connect(reviews_as_rulings)
        runs_erased.connect(erase_diagnoses)
