from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"

config = ConfigParser()
config.read(ROOT / "donorline.ini")
