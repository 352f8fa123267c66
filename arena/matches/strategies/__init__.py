"""Strategies as users keep and name them: files, built-in names and the champions of runs."""
