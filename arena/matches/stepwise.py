"""Plays line-ups that are not all strategies, a step at a time from Python."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from arena.gp.programs import Program, Programs
from arena.lanes.operations import LANES
from arena.matches.bots.faults import BotError
from arena.matches.players import Player, PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.stepping.steppers import Stepper, stepper_for
from arena.matches.stepping.wide_batch import play_wide

_MOST_BYTES = 64_000_000
"""Of the episodes that are played together, which matters where a state holds a large grid."""

Lineup = Sequence[PlayerLike]

PlayBlock = Callable[[Stepper, np.ndarray, int], np.ndarray]
"""Plays one block of starts, whose first is that number in the match, and gives what `Stepper.play` does."""


def play_matches(engine: Engine, lineups: Sequence[Lineup], starts: Sequence[np.ndarray]) -> list[np.ndarray]:
    """For each match, float32 (result rows, episodes). Strategies that meet the same wide player meet it together."""
    groups: dict[tuple[int, int], list[int]] = defaultdict(list)
    results: dict[int, np.ndarray] = {}
    for match, lineup in enumerate(lineups):
        seats = [seat for seat, player in enumerate(lineup) if isinstance(player, Player)]
        if len(seats) == 1 and engine.sides == 2 and engine.game.compiled and _widest(lineup) > LANES:
            groups[seats[0], id(lineup[seats[0]])].append(match)
    for (seat, _), matches in groups.items():
        together = _play_together(engine, seat, [lineups[m] for m in matches], [starts[m] for m in matches])
        results |= dict(zip(matches, together))
    return [results[m] if m in results else play_match(engine, lineups[m], starts[m]) for m in range(len(lineups))]


def play_match(engine: Engine, lineup: Lineup, starts: np.ndarray, play_block: PlayBlock | None = None) -> np.ndarray:
    stepper, blocks, first = stepper_for(engine, lineup), [], 0
    while first < starts.shape[1]:
        block = starts[:, first : first + min(stepper.width, _widest(lineup))]
        try:
            results = play_block(stepper, block, first) if play_block else stepper.play(block)
        except BotError as error:
            raise error.in_episode(first + error.lane) from error.__cause__
        if block.shape[1] <= _widest(lineup):  # or else a player has found that it must have them one at a time
            blocks.append(results)
            first += block.shape[1]
    return np.hstack(blocks)


def _widest(lineup: Lineup) -> int:
    return min((player.widest for player in lineup if isinstance(player, Player)), default=LANES)


def _play_together(
    engine: Engine, seat: int, lineups: Sequence[Lineup], starts: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Nothing, if the player turns out to need its episodes one at a time."""
    player = lineups[0][seat]
    assert isinstance(player, Player)
    rivals = [rival for lineup in lineups for rival in lineup if isinstance(rival, Program)]
    engine = engine.with_memory_for([Programs.of([] if index == seat else rivals) for index in range(2)])
    player = player.for_seat(engine, seat)
    blocks = [(match, first) for match, own in enumerate(starts) for first in range(0, own.shape[1], LANES)]
    block_bytes = 4 * LANES * (engine.states.end + sum(seat.rows for seat in engine.seats))
    size = max(min(player.widest // LANES, _MOST_BYTES // block_bytes), 1)
    results: list[list[np.ndarray]] = [[] for _ in lineups]
    for begin in range(0, len(blocks), size):
        some = blocks[begin : begin + size]
        own_starts = [starts[match][:, first : first + LANES] for match, first in some]
        try:
            played = play_wide(engine, player, seat, [rivals[match] for match, _ in some], own_starts)
        except BotError as error:
            episodes = [first + lane for (_, first), own in zip(some, own_starts) for lane in range(own.shape[1])]
            raise error.in_episode(episodes[error.lane]) from error.__cause__
        if player.widest < LANES:
            return []
        for (match, _), of_block in zip(some, played):
            results[match].append(of_block)
    return [np.hstack(of_match) for of_match in results]
