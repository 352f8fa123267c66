"""The default method: populations find forms of program, and tuning makes the most of them against a pool."""
