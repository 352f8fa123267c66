"""Plays matches.

`players` says what can act for a side, and `runner` plays line-ups of them. `rules/` and `stepping/` do the work.
`strategies/`, `bots/` and `teams` are the players that users bring, and `competitors` finds any of them by name.
"""
