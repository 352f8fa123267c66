"""Seeded knapsack instances, for sweeps that need no file, and the optimum to measure runs against."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from arena.bitstrings.knapsack import MAX_ITEMS, Knapsack

_LARGEST = 1000
_MOST_STEPS, _MOST_CAPACITY = 500_000_000, 10_000_000


class DrawnInstance(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    items: int = Field(ge=1, le=MAX_ITEMS)
    seed: int = Field(1, ge=0)
    capacity: float = Field(0.02, gt=0, le=1)
    """As a share of the total weight."""
    correlation: Literal["none", "weak", "strong"] = "none"
    """Of a value with its weight."""

    def text(self) -> str:
        rng = np.random.default_rng(self.seed)
        weights = rng.integers(1, _LARGEST, self.items, endpoint=True)
        values = {
            "none": rng.integers(1, _LARGEST, self.items, endpoint=True),
            "weak": np.maximum(1, weights + rng.integers(-100, 100, self.items, endpoint=True)),
            "strong": weights + 100,
        }[self.correlation]
        lines = [f"{value} {weight}\n" for value, weight in zip(values, weights)]
        return f"{self.items} {int(self.capacity * weights.sum())}\n{''.join(lines)}"


def optimum(knapsack: Knapsack) -> float | None:
    """By dynamic programming; None if the weights are not whole, or it would take long."""
    capacity = int(knapsack.capacity)
    if (knapsack.weights % 1).any() or capacity > min(_MOST_CAPACITY, _MOST_STEPS // len(knapsack.weights)):
        return None
    best = np.zeros(capacity + 1)
    for value, weight in zip(knapsack.values, knapsack.weights.astype(int)):
        if weight <= capacity:
            best[weight:] = np.maximum(best[weight:], best[: len(best) - weight] + value)
    return float(best[-1])
