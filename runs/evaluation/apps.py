from resolveai.kernel.roles import GovernedApp


class EvaluationConfig(GovernedApp):
    default = True
    name = "runs.evaluation"
