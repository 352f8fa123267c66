"""Short searches against fixed opponents: `tune` improves a strategy's numbers, and `exploit` counters it."""
