"""Measurements, run from a clone: see docs/performance.md."""
