"""The ways to step episodes: in one compiled loop, in batches from Python, or one at a time."""
