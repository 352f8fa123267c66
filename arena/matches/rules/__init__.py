"""A game made ready to play: its rules as kernels, the rows of its state and seats, and the check before first use."""
