"""The console's pages for remediations and releases."""

from releases.admin import gating, home, policy, releases, remediations, standards

__all__ = ["gating", "home", "policy", "releases", "remediations", "standards"]
