"""The kernel's pages, which live here because the kernel knows nothing of the console."""

from resolveai.console.admin import accounts, ledger

__all__ = ["accounts", "ledger"]
