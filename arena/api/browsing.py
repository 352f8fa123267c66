"""A run as something to watch: its generations' champions, and their record against the scripted baselines."""

import time
from collections.abc import Sequence

from arena.api.shows import Entry, Show, live, unswapped
from arena.errors import ArenaError
from arena.matches.engine import engine_for
from arena.render.chart import Curves
from arena.reports.progress import baseline_curve
from arena.store.finding import StrategyLike, baselines, find_strategy
from arena.store.game_runs import GameRun
from arena.store.strategies import Strategy

STAGES, DUEL, LATEST = VIEWS = ("stages", "duel", "latest")
MAX_STAGES = 6
_STARTING_SECONDS = 60
_CURVE_SEED = 0
"""A run's curve is the same whichever starts are being watched."""


class RunShow(Show):
    """`stages` puts several generations against one opponent, `duel` one against another, and `latest` the newest."""

    def __init__(
        self,
        run: GameRun,
        seed: int,
        threads: int,
        view: str | None = None,
        generations: Sequence[int] = (),
        opponent: StrategyLike | None = None,
        role: str | None = None,
    ) -> None:
        self.run, self.seed, self.threads = run, seed, threads
        self.engine = engine_for(run.load_game())
        self.title = f"{self.engine.game.name}, {run.name}"
        self.side = self.engine.side_of(role) if role else 0
        """That of the role whose progress is shown."""
        self.opponent = find_strategy(opponent, self.engine, self._role(1 - self.side)) if opponent else None
        self.last = 0
        self._success: dict[tuple[str, str], dict[int, float]] = {}
        self._measured: set[int] = set()
        self._wait_for_a_generation()
        self.view = view or (STAGES if generations or run.champion_file(self._role(0)).exists() else LATEST)
        if len(generations) > MAX_STAGES or (self.view == DUEL and len(generations) > 2):
            raise ArenaError(f"A duel takes two generations, and at most {MAX_STAGES} can be shown side by side.")
        for generation in generations:
            run.champion(self._role(0), generation)
        self.refresh()
        self._chosen = {
            self.view: [*generations, self.last][:2] if generations and self.view == DUEL else [*generations]
        }

    def _wait_for_a_generation(self) -> None:
        """A run that has only just begun is still compiling."""
        while not self.run.generations:
            if not 0 <= time.time() - self.run.folder.stat().st_mtime < _STARTING_SECONDS:
                raise ArenaError(
                    f'{self.run.folder} has no generations yet. `arena resume "{self.run.folder}"` starts it.'
                )
            time.sleep(0.2)

    def _role(self, side: int) -> str:
        return self.engine.seats[side].role.name

    def refresh(self) -> bool:
        """Take in new generations, and say whether there were any."""
        last = self.run.generations
        if last <= self.last:
            return False
        # Strides double as the run grows, so that points already measured stay on the curve.
        self.last, stride = last, 1 << (last // (40 if self.engine.game.compiled else 4)).bit_length()
        early = [1 << power for power in range(stride.bit_length())]
        self._plotted = sorted({*early, *range(stride, last, stride), last})
        new = [generation for generation in self._plotted if generation not in self._measured]
        for curve in baseline_curve(self.engine, self.run, new, _CURVE_SEED, threads=self.threads):
            self._success.setdefault((curve.role, curve.baseline), {}).update(zip(new, curve.success.tolist()))
        self._measured.update(new)
        return True

    def _lines(self) -> dict[str, list[float]]:
        return {
            baseline: [success[generation] for generation in self._plotted]
            for (role, baseline), success in self._success.items()
            if role == self._role(self.side)
        }

    def _opponent(self) -> Strategy:
        """Unless one was chosen: the baseline against which the run has gained most."""
        known, lines = baselines(self.engine, self._role(1 - self.side)), self._lines()
        rivals = [name for name in lines if name != "random"] or ["random"]
        return self.opponent or known[max(rivals, key=lambda name: lines[name][-1] - lines[name][0])]

    def next_opponent(self) -> None:
        known = baselines(self.engine, self._role(1 - self.side))
        names, now = list(known), self._opponent().name
        self.opponent = known[names[(names.index(now) + 1) % len(names) if now in names else 0]]

    def other_role(self) -> None:
        if not self.engine.symmetric:
            self.side, self.opponent = 1 - self.side, None

    @property
    def generations(self) -> list[int]:
        """Those that the next episode will show."""
        if self.view == LATEST:
            return [self.last]
        if self._chosen.get(self.view):
            return self._chosen[self.view]
        if self.view == DUEL:
            return [1, self.last]
        # Most is learnt early, so the middle is where half of the gain had been made.
        line = self._lines().get(self._opponent().name, [0.0] * len(self._plotted))
        halfway = (g for g, y in zip(self._plotted[1:-1], line[1:]) if y >= (line[0] + line[-1]) / 2 > line[0])
        return sorted({1, next(halfway, (self.last + 1) // 2), self.last})

    def choose(self, slot: int, generation: int) -> None:
        self.view = STAGES if self.view == LATEST else self.view
        chosen = list(self.generations)
        chosen[slot % len(chosen)] = min(max(generation, 1), self.last)
        self._chosen[self.view] = chosen

    def entries(self, number: int) -> list[Entry]:
        self._shown, self._rival = self.generations, self._opponent()
        index, roles = unswapped(self.engine, number), [self._role(side) for side in (0, 1)]
        if self.view == DUEL:
            pair = [self.run.champion(role, generation) for role, generation in zip(roles, self._shown)]
            return [live(self.engine, pair, self.seed, index, [f"generation {g:,}" for g in self._shown])]
        entries, order = [], 1 - 2 * self.side
        scripted = self._rival in baselines(self.engine, roles[1 - self.side]).values()
        notes = ["evolved", "scripted" if scripted else ""][::order] if self.engine.symmetric else None
        for generation in self._shown:
            pair = [self.run.champion(roles[self.side], generation), self._rival][::order]
            names = [f"generation {generation:,}", self._rival.name][::order]
            entries.append(live(self.engine, pair, self.seed, index, names, notes))
        return entries

    def curves(self) -> Curves:
        """With marks at the generations that `entries` last gave."""
        who = "Episodes won" if self.engine.symmetric else f"Episodes won as {self._role(self.side)}"
        marks = [(g, slot if self.view == DUEL else self.side) for slot, g in enumerate(self._shown)]
        return Curves(f"{who} against each baseline", self._plotted, self._lines(), self._rival.name, self.side, marks)
