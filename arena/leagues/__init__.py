"""`arena.league`: entrants, ratings and the league's page."""
