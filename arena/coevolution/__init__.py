"""`arena.evolve`: strategies for a game, and the report on their run."""
