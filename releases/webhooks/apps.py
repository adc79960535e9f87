from resolveai.kernel.roles import GovernedApp


class WebhooksConfig(GovernedApp):
    default = True
    name = "releases.webhooks"
