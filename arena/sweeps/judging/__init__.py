"""Judges the finished runs of a sweep from outside, in a way that suits their subject."""
