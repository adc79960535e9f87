"""The model behind judges and diagnosis. Both are off until the operator names one."""

from resolveai.settings.environment import number, text

MODEL_URL = text("RESOLVEAI_MODEL_URL")
MODEL_NAME = text("RESOLVEAI_MODEL")
MODEL_KEY = text("RESOLVEAI_MODEL_KEY")
MODEL_TIMEOUT_SECONDS = number("RESOLVEAI_MODEL_TIMEOUT", 60.0, least=0.1)
MODEL_PACKET_CHARACTERS = number("RESOLVEAI_MODEL_PACKET", 48_000, least=1)
