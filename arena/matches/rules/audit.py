"""Refuses a user's compiled rules, before their first use, if they would not mean what their Python means."""

from contextlib import suppress
from typing import NoReturn

from arena.errors import GameError
from arena.game.blame import blame
from arena.game.global_random import FROZEN, USE_RANDOM
from arena.game.interface import Game
from arena.game.reach import Reach
from arena.game.snapshots import Snapshot, changed, snapshot
from arena.gp.machine import read_register, write_register
from arena.lanes.probe import CodeLine, Probe, probing
from arena.lanes.tracing import TracedMemory
from arena.matches.rules.kernels import Rules
from arena.matches.rules.plain_twin import first_difference
from arena.matches.rules.states import StateRows

KEEP_IN_STATE = "Keep it in the state that start() returns, and draw only from the given `random`."
NO_OTHER_CHANCE = f"Use no clock and no other source of chance. {USE_RANDOM}"


def refuse(game: Game, what: str, line: CodeLine | None, fix: str) -> NoReturn:
    raise GameError(
        f"The game {game.path or type(game).__name__} has a fault. {what}\n{line.quote() if line else ''}{fix}"
    )


class Kept:
    """Watches all that outlives an episode: the game's attributes, and the variables that its functions use."""

    def __init__(self, game: Game) -> None:
        self._game, self._last = game, self._look(game)
        self.altered: list[str] = []

    @staticmethod
    def _look(game: Game) -> Snapshot:
        return snapshot(Reach(game).variables)

    def look_again(self) -> None:
        before, self._last = self._last, self._look(self._game)
        self.altered += changed(before, self._last)

    @property
    def line(self) -> CodeLine | None:
        """Where the first of the altered variables is changed."""
        reach = Reach(self._game)
        variable = max((name for name in reach.variables if self.altered[0].startswith(name)), key=len)
        return reach.line_that_sets(variable.rpartition(".")[2])


def audit(rules: Rules) -> None:
    if not isinstance(states := rules.states, StateRows):
        return
    # A game that still lacks a method is told so when it is played, and can be described meanwhile.
    with blame(rules.game.path), suppress(NotImplementedError):
        with states.unbounded():
            _check_repeatable(rules)
        if rules.is_rewritten and (difference := first_difference(rules, states)):
            fix = (
                "Compiled rules must not look inside a game value, as str(), id(), `in` and `except` do, and hold only "
                "numbers that fit in 32 bits, which for decimals is from 1.2e-38 to 3.4e38. Only step() may change the "
                "state. Or set `compiled = False` on the game."
            )
            refuse(rules.game, *difference, fix)


def _trace(rules: Rules, probe: Probe, kept: Kept | None = None) -> Probe:
    """Run every rule through Python once, as compiling does."""
    with probing(probe):
        for kernel in (rules.start, rules.sense, rules.step, rules.finish):
            kernel(*rules.traced_memories())
            if kept:
                kept.look_again()
        registers = TracedMemory("registers")
        for primitive in rules.seats[0].own_primitives:
            arguments = [read_register(registers, 0, type_, 1) for type_ in primitive.arguments]
            write_register(registers, 0, primitive.function(*arguments), 1)
    return probe


def _check_repeatable(rules: Rules) -> None:
    """Compiling runs the rules once, so whatever would differ at a second run is frozen."""
    game = rules.game
    first = _trace(rules, Probe(rehearsal=True, constants=[]))  # this also fills the author's caches
    for generator, line in first.global_draws.items():
        refuse(game, f"The rules use {generator}, so a seed does not fix the result.{FROZEN}", line, USE_RANDOM)
    kept = Kept(game)
    second = _trace(rules, Probe(rehearsal=True, constants=[]), kept)
    if kept.altered:
        refuse(game, f"The rules change {kept.altered[0]}, which all episodes share.{FROZEN}", kept.line, KEEP_IN_STATE)
    if (index := _first_unlike(first, second)) is not None:
        lines = _trace(rules, Probe(rehearsal=True, constants=[], constant_lines=[])).constant_lines or []
        line = next(iter(lines[index:]), None) or line_of_chance(game)
        refuse(game, f"The game is not deterministic: a number differs from run to run.{FROZEN}", line, NO_OTHER_CHANCE)


def _first_unlike(first: Probe, second: Probe) -> int | None:
    pairs = zip([*(first.constants or ()), None], [*(second.constants or ()), None])
    return next((index for index, (a, b) in enumerate(pairs) if a != b and a == a), None)


def line_of_chance(game: Game) -> CodeLine | None:
    """The likeliest line to bring in a clock or a generator of its own."""
    reach = Reach(game)
    sources = {
        "time",
        "perf_counter",
        "datetime",
        "default_rng",
        "Random",
        "SystemRandom",
        "secrets",
        "urandom",
        "uuid",
    }
    return reach.line_that_uses(sources) or reach.line_of_method("step")
