"""The console's pages for batches and their trials."""
