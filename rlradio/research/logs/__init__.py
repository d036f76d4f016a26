"""The listening log as a file: CSV, JSON Lines, Parquet, or a participant's hand-back."""

from rlradio.research.logs.export import export_log
from rlradio.research.logs.reading import read_logs
from rlradio.research.logs.writing import write_log

__all__ = ["export_log", "read_logs", "write_log"]
