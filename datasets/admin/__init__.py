"""The console's pages for datasets, items and experiments."""
