from datetime import datetime

import resolveai_sdk as resolveai
from herdbook.assistant import Assistant
from herdbook.catalogues import FeedList, Formulary
from herdbook.llm import ChatModel
from herdbook.services import Herd, Merchant, Parlour, Practice
from herdbook.settings import ROOT, Settings
from herdbook.tools import FarmTools

settings = Settings.load()
model = ChatModel(settings.model)
formulary = Formulary(ROOT / "data" / "medicines.csv")
feeds = FeedList(ROOT / "data" / "feeds.json")


def tools_for(farm):
    return FarmTools(
        herd=Herd(settings.api, farm),
        parlour=Parlour(settings.api, farm),
        practice=Practice(settings.api, farm),
        merchant=Merchant(settings.api, farm, settings.merchant.depot, settings.merchant.packing),
        formulary=formulary,
        feeds=feeds,
    )


@resolveai.agent("dairy")
def handle_message(farm: str, sent_at: str, message: str) -> str:
    today = datetime.fromisoformat(sent_at).date()
    return Assistant(model, tools_for(farm), settings).reply(message, today)
