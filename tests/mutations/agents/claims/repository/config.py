import os

MODEL = os.environ.get("CLAIMS_MODEL", "scripted-large")
MAX_OUTPUT_TOKENS = 300
MAX_STEPS = 6

INSURER_URL = os.environ.get("INSURER_URL", "<backend>/v1")
ASSESSOR_LIMIT = 1000
REFERRAL_TEAM = "assessors"
