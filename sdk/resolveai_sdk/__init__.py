"""Records an agent's runs for ResolveAI, and lets a replay stand in for its tools."""

import os

from resolveai_sdk.agents import agent
from resolveai_sdk.annotations import annotate, outcome, step
from resolveai_sdk.delivery import capture, flush
from resolveai_sdk.errors import ReplayMiss, ToolError
from resolveai_sdk.faults import inject
from resolveai_sdk.interception import TRIAL_VARIABLE
from resolveai_sdk.threads import carry
from resolveai_sdk.tools import context, declare, tool

__version__ = "0.5.0"
__all__ = [
    "ReplayMiss",
    "ToolError",
    "agent",
    "annotate",
    "capture",
    "carry",
    "context",
    "declare",
    "flush",
    "inject",
    "outcome",
    "step",
    "tool",
]

if TRIAL_VARIABLE in os.environ:
    from resolveai_sdk.replay import subprocesses

    subprocesses.install()
