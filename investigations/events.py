"""What this app tells later ones. Each is sent inside the transaction that made it true."""

from django.dispatch import Signal

investigations_opened = Signal()
"""Sent with `investigations: list[Investigation]`."""

investigation_corrected = Signal()
"""Sent with `investigation`, when a review is replaced. Proof that rested on the old one no longer stands."""

candidates_proposed = Signal()
"""Sent with `agent` and `dataset`, the name of the dataset that they are meant for."""
