"""Typed genetic programming: trees, their text form, their variation and the machine that runs them."""
