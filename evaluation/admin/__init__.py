"""The console's pages for evaluators and their calibration."""
