import resolveai_sdk as resolveai
from helpdesk import config
from helpdesk.assistant import Assistant

resolveai.declare(read=["get_account"])

assistant = Assistant(config.load())


@resolveai.agent("energy")
def handle(account: str, message: str, history: list[dict]) -> str:
    return assistant.reply(account, message, history)
