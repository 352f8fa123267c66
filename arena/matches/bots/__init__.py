"""Python bots. The files, from the bottom up:

- Running a bot's code: `code` loads it, and `calling` asks it about a `situation`, under seeded `chance`. `answers`
  checks what it returns, and `faults` says what went wrong. They import little, so that a bot's process starts soon.
- In a process of its own: `process` starts a `keeper`, which starts a `worker` and in the end clears up after it.
- In a match: `player` is the `Player`, and `bot` is what a user names.
"""
