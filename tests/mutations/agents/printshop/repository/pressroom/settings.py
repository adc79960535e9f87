from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
SHOP = yaml.safe_load((ROOT / "shop.yaml").read_text())
