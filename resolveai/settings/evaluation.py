"""The model behind judges and diagnosis. Both are off until the operator names one."""

import os

MODEL_URL = os.environ.get("RESOLVEAI_MODEL_URL", "")
MODEL_NAME = os.environ.get("RESOLVEAI_MODEL", "")
MODEL_KEY = os.environ.get("RESOLVEAI_MODEL_KEY", "")
MODEL_TIMEOUT_SECONDS = float(os.environ.get("RESOLVEAI_MODEL_TIMEOUT", "60"))
MODEL_PACKET_CHARACTERS = int(os.environ.get("RESOLVEAI_MODEL_PACKET", "48000"))
