"""The seed of a run or a match, which the user gives or which is drawn."""

import secrets

from arena.errors import ArenaError


def draw_seed() -> int:
    return secrets.randbelow(1_000_000)


def given_or_drawn(seed: int | None) -> int:
    if seed is not None and not 0 <= seed < 2**63:
        raise ArenaError(f"A seed is a whole number from 0 up to 2**63, not {seed}.")
    return draw_seed() if seed is None else seed
