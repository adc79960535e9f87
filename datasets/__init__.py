"""What must never happen again: dataset versions, regression batches, experiments."""
