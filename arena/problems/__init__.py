"""Problems that are not games: tables, fitness cases and bit strings."""
