import resolveai_sdk as resolveai
from pressroom import mis, tools  # noqa: F401 (importing the tools registers them)
from pressroom.crew import Member, offered

desk, estimator, prepress = Member("desk"), Member("estimator"), Member("prepress")


@offered
@resolveai.tool(effect="pure")
def ask_estimator(brief: str) -> str:
    """Have the estimator price a job. Put all that the customer said of it in the brief."""
    return estimator.ask(brief)


@offered
@resolveai.tool(effect="pure")
def ask_prepress(brief: str) -> str:
    """Have prepress check a file."""
    return prepress.ask(brief)


@resolveai.agent("printshop")
def handle(account: str, message: str) -> str:
    mis.account.set(account)
    resolveai.annotate(customer=account)
    return desk.ask(message)
