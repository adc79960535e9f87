import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent


@dataclass
class ModelSettings:
    name: str
    temperature: float
    max_steps: int


@dataclass
class ApiSettings:
    url: str
    timeout: int


@dataclass
class MerchantSettings:
    depot: str
    packing: str


@dataclass
class Settings:
    model: ModelSettings
    api: ApiSettings
    merchant: MerchantSettings
    advice: dict

    @classmethod
    def load(cls):
        raw = tomllib.loads((ROOT / "herdbook.toml").read_text())
        return cls(
            model=ModelSettings(**raw["model"]),
            api=ApiSettings(**raw["api"]),
            merchant=MerchantSettings(**raw["merchant"]),
            advice=raw["advice"],
        )
