"""One function for each governance action."""
