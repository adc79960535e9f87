"""Settings: base.ini, then the environment's own file, then variables such as LETTINGS_ROUTER_MODEL."""

import os
from configparser import ConfigParser
from pathlib import Path

CONFIG = Path(__file__).parent.parent / "config"


def load():
    parser = ConfigParser()
    parser.read([CONFIG / "base.ini", CONFIG / f"{os.environ.get('APP_ENV', 'production')}.ini"])
    for section in parser.sections():
        for key, value in parser[section].items():
            parser[section][key] = os.environ.get(f"LETTINGS_{section}_{key}".upper(), value)
    return parser


settings = load()
