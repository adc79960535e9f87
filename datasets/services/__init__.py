"""Everything that writes datasets."""
