"""The deep agent beside its rivals, and what it costs."""
