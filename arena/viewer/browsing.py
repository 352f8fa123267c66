"""A run as something to watch: its generations' champions, and their record against the scripted baselines."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.coevolution.report.baselines import baseline_curve
from arena.errors import ArenaError
from arena.matches.competitors import Competitor, CompetitorLike, find_competitor
from arena.matches.given_opponents import Yardsticks
from arena.matches.judging import judged_by
from arena.matches.rules.engine import engine_for
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import stepper_for
from arena.matches.strategies.finding import baselines
from arena.matches.strategies.game_runs import GameRun
from arena.matches.strategies.strategy import Strategy
from arena.render.chart import Curves
from arena.store.paths import shell_command
from arena.tournament.lineups import facing
from arena.viewer.shows import Entry, Show, live, unswapped

STAGES, DUEL, LATEST = VIEWS = ("stages", "duel", "latest")
MAX_STAGES = 6
_STARTING_SECONDS = 60
_STARTS_COMPARED = 16
_USUAL_WINNER = 100
"""Having the usual winner counts for far more than having the usual score."""
_CURVE_SEED = 0
"""A run's curve is the same whichever starts are being watched."""


class Rivals(NamedTuple):
    name: str
    players: list[Competitor]
    """One for each of the other sides."""


class RunShow(Show):
    """`stages` puts several generations against one opponent, `duel` one against another, and `latest` the newest."""

    def __init__(
        self,
        run: GameRun,
        seed: int,
        threads: int,
        view: str | None = None,
        generations: Sequence[int] = (),
        opponent: CompetitorLike | None = None,
        role: str | None = None,
    ) -> None:
        self.run, self.seed, self.threads = run, seed, threads
        self.engine = engine_for(run.load_game())
        self.title = f"{self.engine.game.name}, {run.name}"
        self._yardsticks = Yardsticks(run, self.engine)
        self._both_sides_evolve = len(run.evolved_roles) == len(run.roles)
        self.side = self.engine.side_of(role or min(run.evolved_roles, key=self.engine.side_of))
        """That of the role whose progress is shown."""
        self._is_alone = self.engine.sides == 1
        self.opponent: Rivals | None = None
        if opponent and self._is_alone:
            self.engine.need_one_kind_of_opponent("--opponent")
        if opponent:
            others = [find_competitor(opponent, self.engine, s.role.name) for s in self.engine.other_seats(self.side)]
            self.opponent = Rivals(others[0].name, others)
        self.last = 0
        self._by_score = judged_by(self.engine) == "score"
        self._success: dict[tuple[str, str], dict[int, float]] = {}
        self._measured: set[int] = set()
        self._wait_for_a_generation()
        self.view = view or (STAGES if generations or run.champion_file(self._role(self.side)).exists() else LATEST)
        if len(generations) > MAX_STAGES or (self.view == DUEL and len(generations) > 2):
            raise ArenaError(f"A duel takes two generations, and at most {MAX_STAGES} can be shown side by side.")
        for generation in generations or [1]:
            run.champion(self._role(self.side), generation)
        self.refresh()
        self._chosen = {
            self.view: [*generations, self.last][:2] if generations and self.view == DUEL else [*generations]
        }

    def _wait_for_a_generation(self) -> None:
        """A run that has only just begun is still compiling."""
        while not self.run.generations:
            if not 0 <= time.time() - self.run.folder.stat().st_mtime < _STARTING_SECONDS:
                command = shell_command("arena", "resume", self.run.folder)
                raise ArenaError(f"{self.run.folder} has no generations yet. To start it: {command}")
            time.sleep(0.2)

    def _role(self, side: int) -> str:
        return self.engine.seats[side].role.name

    def refresh(self) -> bool:
        """Take in new generations, and say whether there were any."""
        last = self.run.generations
        if last <= self.last:
            return False
        # Strides double as the run grows, so that points already measured stay on the curve.
        self.last, stride = last, 1 << (last // (4 if self._yardsticks.are_slow else 40)).bit_length()
        early = [1 << power for power in range(stride.bit_length())]
        self._champions = self._find_champions() if not self._measured else {}
        self._plotted = sorted({*early, *range(stride, last, stride), *self._champions.values(), last})
        new = [generation for generation in self._plotted if generation not in self._measured]
        for curve in baseline_curve(self.engine, self.run, new, _CURVE_SEED, threads=self.threads):
            marks = curve.score if self._by_score else curve.success
            self._success.setdefault((curve.role, curve.baseline), {}).update(zip(new, marks.tolist()))
        self._measured.update(new)
        return True

    def _lines(self) -> dict[str, list[float]]:
        return {
            baseline: [success[generation] for generation in self._plotted]
            for (role, baseline), success in self._success.items()
            if role == self._role(self.side)
        }

    def _opponent(self) -> Rivals:
        """Unless one was chosen: the given opponent, or else the baseline, against which the run has gained most."""
        known, lines = self._known(), self._lines()
        late = self._plotted.index(self._late(self.side))
        rivals = self._yardsticks.given_against(self.side) or [name for name in lines if name != "random"] or ["random"]
        return self.opponent or known[max(rivals, key=lambda name: lines[name][late] - lines[name][0])]

    def _known(self) -> dict[str, Rivals]:
        """Each under the name of its curve, which opponents of one role are also shown by."""

        def named(one: Competitor, name: str) -> Competitor:
            if not self.engine.has_one_kind_of_opponent:
                return one
            return one.model_copy(update={"name": name}) if isinstance(one, Strategy) else replace(one, name=name)

        against = self._yardsticks.against(self.side)
        return {name: Rivals(name, [named(one, name) for one in others]) for name, others in against.items()}

    def next_opponent(self) -> None:
        known = self._known()
        names, now = list(known), self._opponent().name
        self.opponent = known[names[(names.index(now) + 1) % len(names) if now in names else 0]]

    def other_role(self) -> None:
        if not self.engine.symmetric and self._both_sides_evolve:
            self.side, self.opponent = (self.side + 1) % self.engine.sides, None

    @property
    def generations(self) -> list[int]:
        """Those that the next episode will show."""
        if self.view == LATEST:
            return [self.last]
        if self._chosen.get(self.view):
            return self._chosen[self.view]
        if self.view == DUEL:
            return [1, self._late(-1 if self._both_sides_evolve else self.side)]
        # Most is learnt early, so the middle is where half of the gain had been made.
        late, success = self._late(self.side), self._success.get((self._role(self.side), self._opponent().name), {})
        first, final = success.get(1, 0), success.get(late, 0)
        halfway = (g for g in sorted(success) if g < late and success[g] >= (first + final) / 2 > first)
        return sorted({1, next(halfway, (late + 1) // 2), late})

    def _late(self, side: int) -> int:
        return self._champions.get(self._role(side), self.last)

    def _find_champions(self) -> dict[str, int]:
        """For each role, the last generation whose best went on to win the play-off, unless that was the first."""
        roles = [role for role in self.run.evolved_roles if self.run.champion_file(role).exists()]
        programs = {role: self.run.champion(role).program for role in roles}
        return {
            role: generation
            for generation, record in enumerate(self.run.records() if roles else (), 1)
            for role in roles
            if self.run.champion_in(record, role).program == programs[role] and 1 < generation <= self.last
        }

    def choose(self, slot: int, generation: int) -> None:
        self.view = STAGES if self.view == LATEST else self.view
        chosen = list(self.generations)
        chosen[slot % len(chosen)] = min(max(generation, 1), self.last)
        self._chosen[self.view] = chosen

    @property
    def _is_duel(self) -> bool:
        """Two generations of a lone role cannot meet, so they are shown side by side."""
        return self.view == DUEL and self._both_sides_evolve and not self._is_alone

    def _pairings(self) -> list[list[Competitor]]:
        """Each is by side, under the names to show."""

        def best(side: int, generation: int) -> Competitor:
            champion = self.run.champion(self._role(side), generation)
            return champion.model_copy(update={"name": f"generation {generation:,}"})

        if self._is_duel:
            first, second = self.generations
            return [[best(side, second if side else first) for side in range(self.engine.sides)]]
        return [facing(self.side, best(self.side, g), self._opponent().players) for g in self.generations]

    def opening(self) -> int:
        """The most typical of the first few starts, so that one fluke does not misrepresent the run."""
        if self._yardsticks.are_slow or not all(isinstance(one, Strategy) for one in self._opponent().players):
            return 1
        indices = [unswapped(self.engine, number) for number in range(1, _STARTS_COMPARED + 1)]
        starts = episode_starts(self.seed, indices[-1] + 1, rotations=self.engine.rotations)[:, indices]
        oddness = np.zeros(len(indices))
        for pair in self._pairings():
            results = stepper_for(self.engine, [strategy.compile(self.engine) for strategy in pair]).play(starts)
            rows = self.engine.result_rows
            scores, wins = np.nan_to_num(results[rows.scores][0]).astype(float), results[rows.wins]
            outcomes = wins[0] - wins[1:].sum(axis=0)
            oddness += _USUAL_WINNER * (outcomes != np.sort(outcomes)[len(outcomes) // 2])
            oddness += ((scores - scores.mean()) / (scores.std() or 1)) ** 2
        return 1 + int(oddness.argmin())

    def entries(self, number: int) -> list[Entry]:
        self._shown, self._rival = self.generations, self._opponent()
        scripts = baselines(self.engine, self.engine.rival_of(self.side).role.name).values()
        of_rivals = ["scripted" if one in scripts else "" for one in self._rival.players]
        notes = ["evolved", *of_rivals] if self.engine.symmetric and self.view != DUEL else None
        index = unswapped(self.engine, number)
        return [live(self.engine, pair, self.seed, index, [s.name for s in pair], notes) for pair in self._pairings()]

    def curves(self) -> Curves:
        """With marks at the generations that `entries` last gave."""
        rule = " (a draw is half)" if self.engine.sides == 2 else " (by placing)"
        what, note = ("Mean score", "") if self._by_score else ("Points", rule)
        who = what if self.engine.symmetric else f"{what} as {self._role(self.side)}"
        marks = [(g, slot if self._is_duel else self.side) for slot, g in enumerate(self._shown)]
        if self._is_alone:
            (line,) = self._lines().values()
            return Curves("Mean score", self._plotted, {"score": line}, "score", self.side, marks, by_score=True)
        title = f"{who} against each baseline{note}"
        return Curves(title, self._plotted, self._lines(), self._rival.name, self.side, marks, self._by_score)
