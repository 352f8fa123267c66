"""Where an episode's results are, among the float rows that hold them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ResultRows:
    """All but the steps have a row for each seat."""

    sides: int

    @property
    def scores(self) -> slice:
        return self._block(0)

    @property
    def fitness(self) -> slice:
        """Scores with shaping."""
        return self._block(1)

    @property
    def wins(self) -> slice:
        return self._block(2)

    @property
    def steps(self) -> int:
        return 3 * self.sides

    @property
    def points(self) -> slice:
        """1 for each rival with a lower score, and a half for each that is level. With two sides the wins say that."""
        return slice(self.steps + 1, self.count)

    @property
    def count(self) -> int:
        return self.steps + 1 + (self.sides if self.sides > 2 else 0)

    def _block(self, number: int) -> slice:
        return slice(number * self.sides, (number + 1) * self.sides)
