"""Finding stations in the Radio Browser directory. What is played is never reported to it."""

from rlradio.sources.directory.listing import Listing
from rlradio.sources.directory.ranking import newcomers
from rlradio.sources.directory.search import Directory

__all__ = ["Directory", "Listing", "newcomers"]
