"""Measurements, run from a clone: see docs/figures.md."""
