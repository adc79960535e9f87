import tomllib
from pathlib import Path

from pydantic import BaseModel

ROOT = Path(__file__).parent.parent


class Settings(BaseModel):
    model: str
    temperature: float
    request_limit: int
    reservations_url: str
    timeout: float
    time_zone: str = "UTC"


settings = Settings(**tomllib.loads((ROOT / "settings.toml").read_text()))
