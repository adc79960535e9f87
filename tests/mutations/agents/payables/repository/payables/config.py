import os

MODELS = {"extract": "scripted-large", "decide": "scripted-large", "reply": "scripted-large"}
TOLERANCE_PERCENT = float(os.environ.get("TOLERANCE_PERCENT", "2"))
MAX_MAIL_CHARACTERS = 4000
