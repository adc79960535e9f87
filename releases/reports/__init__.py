"""An evidence package, written out for people and for CI. Each report is a pure function of the package."""
