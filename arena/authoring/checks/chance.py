"""Notices a game without chance, whose many episodes are all the same one."""

from arena.authoring.checks.findings import Cast, Findings
from arena.game.blame import blame
from arena.lanes.random import Random
from arena.lanes.value import Number, Value
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import NumpyStepper


class _WatchedRandom(Random):
    used = False

    def uniform(self, low: Number = 0.0, high: Number = 1.0) -> Number:
        """Every other kind of draw comes through here."""
        self.used = True
        return super().uniform(low, high)


def check_chance(engine: Engine, cast: Cast, seed: int, findings: Findings) -> None:
    """For a compiled game only: its rules run all their lines at every step, so one step shows every draw."""
    stepper = NumpyStepper(engine, [side["random"] for side in cast], width=1)
    stepper.begin(episode_starts(seed, 1))
    random = _WatchedRandom((Value.of([0]), Value.of([0])), 0)
    with blame(engine.game.path):
        engine.game.start(random)
        engine.game.step(engine.states.load(stepper.memories[0]), engine.actions(*stepper.memories), random)
    if not random.used:
        findings.add(
            "The game has no chance, so two strategies that use no noise repeat one episode from each side.",
            findings.source.line_of("start"),
            "Vary the start with `random`, or champions will learn single lines of play and results will mislead.",
            sure=False,
        )
