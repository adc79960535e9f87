"""The console's pages for remediations and releases."""
