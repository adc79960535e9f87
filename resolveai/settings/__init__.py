"""Django settings, by subject. Operators set environment variables; see docs/settings.md."""

from resolveai.settings.base import *
from resolveai.settings.console import *
from resolveai.settings.deployment import *
from resolveai.settings.evaluation import *
from resolveai.settings.ingest import *
from resolveai.settings.releases import *
from resolveai.settings.replay import *
