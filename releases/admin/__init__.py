"""The console's pages for remediations and releases."""

from releases.admin import gating, home, releases, remediations, standards

__all__ = ["gating", "home", "releases", "remediations", "standards"]
