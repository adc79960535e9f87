from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
SETTINGS = yaml.safe_load((ROOT / "settings.yaml").read_text())
