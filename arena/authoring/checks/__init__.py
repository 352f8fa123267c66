"""The checks behind `arena check`. Each plays the game and adds what it finds to a `Findings`."""
