"""Formulas for tables and for problems made of fitness cases."""
