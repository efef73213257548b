"""Pictures and movies. They need no display, and leave pyplot's state alone."""

from .history import plot_history
from .movie import make_movie
from .picture import plot_snapshot

__all__ = ["make_movie", "plot_history", "plot_snapshot"]
