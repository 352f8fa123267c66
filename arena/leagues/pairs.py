"""A league's matches are between two entrants. In a free-for-all they take the seats in turn: A, B, A, B and so on."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from arena.leagues.scoring import BATCHES, batch_numbers
from arena.matches.runner import Results

T = TypeVar("T")


def seated(pair: Sequence[T], sides: int) -> list[T]:
    return [pair[seat % 2] for seat in range(sides)]


def leads(scores: np.ndarray) -> np.ndarray:
    """From scores (..., seats): 1 where A's seats have the better mean placing, -1 where B's have, and otherwise 0."""
    of_a, of_b = scores[..., 0::2, None], scores[..., None, 1::2]
    return np.sign((of_a > of_b).sum(axis=(-2, -1)) - (of_a < of_b).sum(axis=(-2, -1)))


def batches_for(sides: int, episodes: int) -> int:
    """What to ask a runner for. Placings need each episode's own scores, and the count must be even."""
    return BATCHES if sides == 2 else episodes + episodes % 2


def as_pair(results: Results) -> Results:
    """With a column for A and one for B, from results that have the batches of `batches_for`."""
    sides = results.scores.shape[1]
    if sides == 2:
        return results

    def means(of_seats: np.ndarray) -> np.ndarray:
        return np.stack([of_seats[..., first::2].mean(axis=-1) for first in (0, 1)], axis=-1)

    scores = results.batch_scores[:, : results.episodes]
    lead, batch_scores = leads(scores), np.zeros((len(scores), BATCHES, 2))
    np.add.at(batch_scores.swapaxes(0, 1), batch_numbers(results.episodes, sides), means(scores).swapaxes(0, 1))
    wins = np.stack([(lead > 0).sum(axis=1), (lead < 0).sum(axis=1)], axis=1)
    return Results(
        results.episodes, means(results.scores), means(results.fitness), wins, results.steps, batch_scores=batch_scores
    )
