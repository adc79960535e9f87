"""What it means: investigations, reviews, candidates and the evidence projection."""
