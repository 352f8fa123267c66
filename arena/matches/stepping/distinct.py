"""Counts the distinct episodes of matches. A repeat of an episode adds no evidence, so intervals go by this count.

Two episodes are the same if they are played from the same end and pass through the same states. Once the course of a
match is seen to depend on more than its starts, the strategies' answers count too: each draw of a mixed strategy is
then new evidence, even if the game has few ways to end.
"""

import io
import pickle
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.gp.programs import Programs
from arena.matches.players import IdlePlayer, PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ALIVE, RESULTS, ROTATION
from arena.matches.rules.seats import Seat
from arena.matches.rules.starts import Seed, episode_starts
from arena.matches.rules.states import StateRows
from arena.matches.stepping.steppers import Stepper, stepper_for

# Stepping from Python is far slower than playing a match, so past these limits the count is an estimate.
_TRACED_MATCHES = 64
_TRACED_EPISODES, _TRACED_UNCOMPILED_EPISODES = 512, 128

_NEGATIVE_ZERO = np.float32(-0.0).view(np.int32)
_MULTIPLIER = 0x5851F42D4C957F2D


class _Hashes(NamedTuple):
    """A number for each episode, which is equal where the episodes are."""

    start: np.ndarray
    states: np.ndarray
    answers: np.ndarray


class _StatePickler(pickle.Pickler):
    """Writes -0.0 as 0.0. A random draw times a strength of 0 gives either, and is no chance at all."""

    def persistent_id(self, value: object) -> str | None:
        return "0" if isinstance(value, float | np.floating) and value == 0 else None


def distinct_episodes(
    engine: Engine, programs: Sequence[Programs], pairs: np.ndarray, seed: Seed, episodes: int
) -> np.ndarray:
    """A count for each of the matches that a `Runner` of these programs would play."""
    starts = episode_starts(seed, min(episodes, _limit(engine)), rotations=engine.rotations)
    rosters = engine.for_each_seat(programs)
    counts = np.full(len(pairs), episodes)
    if not len(pairs) or _starts_all_differ(engine, [roster[0] for roster in rosters], starts):
        return counts

    def players(lineup: np.ndarray) -> list[PlayerLike]:
        return [roster[index] for roster, index in zip(rosters, lineup)]

    noisy = [_reads_noise(seat, roster)[column] for seat, roster, column in zip(engine.seats, rosters, pairs.T)]
    # Matches are alike if the same sides use noise. Those that are not traced take the median of their kind.
    kinds = np.packbits(noisy, axis=0)[0]
    for kind in np.unique(kinds):
        alike = np.flatnonzero(kinds == kind)
        traced = np.random.default_rng(0).permutation(alike)[:_TRACED_MATCHES]
        found = [_count(_trace(engine, players(lineup), starts), episodes) for lineup in pairs[traced]]
        counts[alike] = np.median(found)
        counts[traced] = found
    return counts


class DistinctCounter:
    """Counts the distinct episodes of one match as it is played, for players that are too slow to play it twice."""

    def __init__(self, engine: Engine, starts: np.ndarray) -> None:
        self._episodes = starts.shape[1]
        self.traced = min(self._episodes, _limit(engine))
        if _starts_all_differ(engine, [IdlePlayer()] * len(engine.seats), starts[:, : self.traced]):
            self.traced = 0
        self._hashes = np.zeros((len(_Hashes._fields), self.traced), np.int64)

    def play_block(self, stepper: Stepper, starts: np.ndarray, first: int) -> np.ndarray:
        """For `play_match`, which is to be given the first `traced` episodes."""
        count = starts.shape[1]
        stepper.begin(starts)
        self._hashes[:, first : first + count] = np.array(_trace_block(stepper, only_starts=False))[:, :count]
        return stepper.results[:, :count].copy()

    def count(self) -> int:
        return _count(_Hashes(*self._hashes), self._episodes) if self.traced else self._episodes


def _limit(engine: Engine) -> int:
    return _TRACED_EPISODES if engine.game.compiled else _TRACED_UNCOMPILED_EPISODES


def _reads_noise(seat: Seat, programs: Programs) -> np.ndarray:
    return np.any([programs.contain(seat.language.input_symbol(name)) for name in seat.noise], axis=0)


def _starts_all_differ(engine: Engine, programs: Sequence[PlayerLike], starts: np.ndarray) -> bool:
    return len(np.unique(_trace(engine, programs, starts, only_starts=True).start)) == starts.shape[1]


def _count(hashes: _Hashes, episodes: int) -> int:
    seen = Counter(hashes.states.tolist())
    if len(seen) > len(np.unique(hashes.start)):
        seen = Counter(zip(hashes.states.tolist(), hashes.answers.tolist()))
    return _extrapolated(list(seen.values()), episodes)


def _extrapolated(repeats: list[int], episodes: int) -> int:
    """The distinct episodes to expect of the whole match, given how often each traced one came up (Chao1)."""
    traced, once, twice = sum(repeats), repeats.count(1), repeats.count(2)
    if once == traced:
        return episodes
    unseen = once * (once - 1) / (2 * (twice + 1))
    if not unseen:
        return len(repeats)
    still_unseen = unseen * (1 - once / (traced * unseen + once)) ** (episodes - traced)
    return round(len(repeats) + unseen - still_unseen)


def _trace(engine: Engine, programs: Sequence[PlayerLike], starts: np.ndarray, only_starts: bool = False) -> _Hashes:
    stepper = stepper_for(engine, programs)
    blocks = []
    for first in range(0, starts.shape[1], stepper.width):
        stepper.begin(starts[:, first : first + stepper.width])
        blocks.append(_trace_block(stepper, only_starts))
    return _Hashes(*np.hstack(blocks)[:, : starts.shape[1]])


def _trace_block(stepper: Stepper, only_starts: bool) -> _Hashes:
    world = stepper.memories[0].rows
    start = _state_hash(stepper) * _MULTIPLIER + world[ROTATION]
    states, answers = start, np.zeros_like(start)
    if only_starts:
        return _Hashes(start, states, answers)
    playing = True
    while playing:
        alive = world[ALIVE] != 0  # an episode that has ended steps on until the last of its block does
        stepper.think()
        answers = np.where(alive, answers * _MULTIPLIER + _answers_hash(stepper), answers)
        playing = stepper.advance()
        states = np.where(alive, states * _MULTIPLIER + _state_hash(stepper), states)
    return _Hashes(start, states * _MULTIPLIER + _rows_hash(stepper.results.view(np.int32)), answers)


def _state_hash(stepper: Stepper) -> np.ndarray:
    if isinstance(states := stepper.engine.states, StateRows):
        # The rows from `needs_row` on are the engine's notes, which depend on what it has played before.
        return _rows_hash(stepper.memories[0].rows[RESULTS + len(stepper.results) : states.needs_row])
    content = io.BytesIO()
    try:
        _StatePickler(content).dump(stepper.state())
    except (pickle.PicklingError, TypeError, AttributeError, ValueError):
        return np.zeros(1, np.int64)  # the results and the answers are left to tell episodes apart
    return np.array([hash(content.getvalue())])


def _answers_hash(stepper: Stepper) -> np.ndarray:
    rows = [
        memory.rows[seat.input_count * seat.copies : seat.rows]
        for seat, memory in zip(stepper.engine.seats, stepper.memories[1:])
    ]
    return _rows_hash(np.vstack(rows))


def _rows_hash(rows: np.ndarray) -> np.ndarray:
    """For each lane. The arithmetic wraps at 64 bits."""
    weights = np.full(len(rows), _MULTIPLIER + 2).cumprod()
    return weights @ np.where(rows == _NEGATIVE_ZERO, 0, rows)
