"""Who meets whom, and what the outcomes add up to. It knows indices and outcomes, not games."""
