"""The report of a game's run. Nothing here feeds back into evolution."""
