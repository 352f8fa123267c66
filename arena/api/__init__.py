"""The calls that `arena` exports: one for each command."""
