"""Help for those who write games: the template, the checker and the generated description."""
