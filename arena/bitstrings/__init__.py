"""Bit strings: knapsacks, the numbers game and users' own objectives."""
