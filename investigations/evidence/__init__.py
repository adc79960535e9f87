"""`case-evidence-package-v1`: the one read-only projection of an investigation, for pages and API alike."""
