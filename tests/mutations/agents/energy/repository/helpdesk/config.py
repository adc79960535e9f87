import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def load():
    """config.toml, with a developer's overrides from any config.*.toml."""
    config = tomllib.loads((ROOT / "config.toml").read_text())
    for path in sorted(ROOT.glob("config.*.toml")):
        for section, values in tomllib.loads(path.read_text()).items():
            config[section] |= values
    return config
