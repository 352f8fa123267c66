"""Arithmetic on many episodes at once, run on NumPy or traced to vector code, with the same bits either way."""
