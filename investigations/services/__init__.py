"""Everything that writes investigations, reviews and candidates."""
