"""The one generation loop, its settings, and the coevolution of game strategies."""
