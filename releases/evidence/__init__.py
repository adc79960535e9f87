"""The evidence package: an in-toto statement in a DSSE envelope. Nothing here needs a database."""
