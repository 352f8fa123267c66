"""What a game's author sees: the `Game` interface and its shapes, and the loader of game files."""
