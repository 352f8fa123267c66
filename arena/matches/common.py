"""What many calls share."""

from arena.lanes.threads import MAX_THREADS, thread_count
from arena.matches.engine import Options, engine_of
from arena.seeds import given_or_drawn

__all__ = ["MAX_THREADS", "Options", "engine_of", "given_or_drawn", "thread_count"]
