"""The console's pages for datasets, items and experiments."""

from datasets.admin import authoring, care, datasets, experiments, home, items

__all__ = ["authoring", "care", "datasets", "experiments", "home", "items"]
