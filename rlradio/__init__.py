"""A radio with a Next button, which learns from your skips what to play."""

__version__ = "0.1.0"
