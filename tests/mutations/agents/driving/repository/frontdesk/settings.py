from pathlib import Path

import yaml
from pydantic import BaseModel

ROOT = Path(__file__).parent.parent


class Settings(BaseModel):
    school: str
    diary_url: str
    timezone: str = "UTC"
    model: str
    temperature: float
    history_messages: int
    notice_hours: int
    late_fee_percent: int


settings = Settings(**yaml.safe_load((ROOT / "config.yaml").read_text()))
