"""Evaluators, judges and diagnosis."""
