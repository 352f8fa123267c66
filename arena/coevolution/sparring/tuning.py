"""`arena.tune`: better numbers for a strategy that someone wrote, in a file that is otherwise the same."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import floor, log10
from pathlib import Path

import numpy as np

from arena.coevolution.hybrid.behaviour import Behaviour, variants
from arena.coevolution.hybrid.tuning import Constants, tune_constants
from arena.coevolution.sparring.flags import flag_constants
from arena.coevolution.sparring.numbers import WrittenNumber, replaced, with_text, written_numbers
from arena.coevolution.sparring.practice import OnPractice, Practice, chosen_role
from arena.errors import ArenaError
from arena.game.loader import BUNDLE, GameLike, is_built_in
from arena.gp.programs import Program, Programs
from arena.lanes.threads import thread_count
from arena.matches.competitors import Competitor, CompetitorLike, find_competitor, find_competitors
from arena.matches.given_opponents import as_list
from arena.matches.judging import JudgedBy, judged_by
from arena.matches.rules.engine import Engine, Options, engine_of
from arena.matches.strategies.finding import StrategyLike, built_in_strategies
from arena.matches.strategies.strategy import Strategy
from arena.seeds import given_or_drawn
from arena.store.files import claim_file, replacing
from arena.tournament.lineups import lineup

_ROUND, _MOST_ROUNDS = 1_500, 12
"""The matches in a round. Each round sets the size of its steps anew, from the situations that it then meets."""
_FINALISTS = 3
_CHOOSING_SHARE, _MEASURING_SHARE = 0.08, 0.1
_DIGITS = 3
_FIRST_STEP = 0.1
"""As a share of a number. Steps are then fitted to its effect, but can grow only so far from this."""


@dataclass(frozen=True)
class Tuned:
    """What `tune` returns. Its figures are means over the opponents, from starts that tuning never used."""

    strategy: Strategy = field(repr=False)
    text: str = field(repr=False)
    """Of its file."""
    file: Path | None
    before: float
    after: float
    """Mean scores, without shaping."""
    share_before: float
    share_after: float
    """Shares of points, with a draw as half."""
    changes: list[tuple[str, str]]
    """Each number that changed, as it was and is written. There are none if nothing better was found."""
    opponents: list[str]
    episodes: int
    """Behind each figure."""
    matches: int
    seed: int
    judged_by: JudgedBy


def tune(
    game: GameLike,
    strategy: StrategyLike,
    *,
    against: Sequence[CompetitorLike] | CompetitorLike = (),
    role: str | None = None,
    budget: int | None = None,
    options: Options = None,
    out: Path | str | None = None,
    overwrite: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: OnPractice = None,
) -> Tuned:
    """Improve the numbers of a strategy, and keep its names, comments and layout. Without `out`, nothing is written.

    By default it meets the game's built-in strategies, and in a one-role game itself as it was. If the new numbers do
    no better than the old, the old are returned.
    """
    if out is not None:
        claim_file(Path(out), overwrite)
    engine, seed = engine_of(game, options), given_or_drawn(seed)
    if engine.sides > 1 or as_list(against):
        engine.need_one_kind_of_opponent("--against" if as_list(against) else "Tuning")
    given = _strategy_to_tune(strategy, engine, role)
    side = engine.side_of(given.role_in(engine))
    engine = engine.with_memory_for(lineup(side, mine=Programs.of([given.compile(engine)]), theirs=Programs.of([])))
    text, encoding = _source_of(strategy, given, engine)
    program, numbers = written_numbers(text, given, engine)
    if not numbers:
        raise ArenaError(f"'{given.name}' has no numbers to tune. Give its terms weights, as in 1.0 * a + 0.5 * b.")
    opponents = _opponents(against, given, engine, side) if engine.sides > 1 else []
    players = [opponent.compile(engine) for opponent in opponents] or [program]  # which one side never meets
    practice = Practice(engine, side, players, program, budget, seed, thread_count(threads), progress)

    def compiled(changes: dict[tuple[int, int], str]) -> Program:
        return with_text(given, replaced(text, changes)).compile(engine)

    finalists = [{}, *_tuned_numbers(practice, program, numbers)[-_FINALISTS:]]
    changes = finalists[practice.judge([*map(compiled, finalists)], _CHOOSING_SHARE).ranking()[0]]
    marks = practice.judge([compiled({}), compiled(changes)], _MEASURING_SHARE)
    best = marks.ranking()[0]
    changes = changes if best else {}
    tuned_text = replaced(text, changes)
    if out is not None:
        claim_file(Path(out), overwrite)  # one may have come meanwhile
        with replacing(Path(out)) as file:
            file.write(tuned_text.encode(encoding))
    return Tuned(
        strategy=with_text(given, tuned_text).model_copy(update={"name": f"{given.name}-tuned"}),
        text=tuned_text,
        file=None if out is None else Path(out),
        before=float(marks.scores[0]),
        after=float(marks.scores[best]),
        share_before=float(marks.shares[0]),
        share_after=float(marks.shares[best]),
        changes=[(text[begin:end], new) for (begin, end), new in changes.items()],
        opponents=[opponent.name for opponent in opponents],
        episodes=marks.episodes,
        matches=practice.spent,
        seed=seed,
        judged_by=judged_by(engine),
    )


def _strategy_to_tune(name: StrategyLike, engine: Engine, role: str | None) -> Strategy:
    found = find_competitors(name, engine)
    strategies = {one.role_in(engine): one for one in found if isinstance(one, Strategy)}
    if not strategies:
        raise ArenaError(f"'{found[0].name}' is Python, and only a strategy's numbers can be tuned. Name a .toml file.")
    strategy = strategies[chosen_role(found[0].name, list(strategies), role)]
    strategy.note_changes(engine)
    return strategy


def _source_of(name: StrategyLike, strategy: Strategy, engine: Engine) -> tuple[str, str]:
    """The text of its file, with its own line ends, and the file's encoding."""
    if isinstance(name, str | Path):
        shipped = [BUNDLE / "strategies" / engine.game.name / f"{name}.toml"] if is_built_in(engine.game) else []
        for path in [Path(name), *shipped]:
            if path.is_file() and path.suffix != ".json" and Strategy.read(path) == strategy:
                content = path.read_bytes()
                return content.decode(encoding := json.detect_encoding(content)), encoding
    return strategy.to_toml(), "utf-8"


def _opponents(
    against: Sequence[CompetitorLike] | CompetitorLike, given: Strategy, engine: Engine, side: int
) -> list[Competitor]:
    role = engine.rival_of(side).role.name
    if names := as_list(against):
        return [find_competitor(name, engine, role) for name in names]
    known = built_in_strategies(engine, role)
    at_random, field = known.pop("random"), [*known.values()]
    if engine.symmetric and all(other.members() != given.members() for other in field):
        field.append(given)
    # Scores against `random` are large and say little, so it joins only where there are few others.
    return [*field, at_random] if len(field) < 2 else [*field]


def _tuned_numbers(
    practice: Practice, program: Program, numbers: Sequence[WrittenNumber]
) -> list[dict[tuple[int, int], str]]:
    """After each round, the new text of the numbers that have changed, by their place in the file."""
    side, pool, rng = practice.side, practice.pool, practice.rng
    reserve = practice.cost(1 + _FINALISTS, _CHOOSING_SHARE) + practice.cost(2, _MEASURING_SHARE)
    rounds = int(np.clip((practice.left - reserve) // _ROUND, 1, _MOST_ROUNDS))
    versions: list[dict[tuple[int, int], str]] = []
    for done in range(rounds):
        effort = practice.effort((practice.left - reserve) // (rounds - done))
        if effort is None:
            break
        behaviour = side.observe(program, [pool.players[index] for index in pool.draw(effort.probes, rng)], rng)
        if not done:
            fixed = flag_constants(program, behaviour)
            numbers = [number for number in numbers if fixed.isdisjoint(number.positions.tolist())]
        if not numbers:
            break
        copies = max(len(number.positions) for number in numbers)
        positions = np.stack([np.resize(number.positions, copies) for number in numbers], axis=1)
        written = np.array([number.value for number in numbers])
        guess = _FIRST_STEP * np.maximum(np.abs(program.constants[positions[0]]), 0.2)
        constants = Constants(positions, guess, shrinks=np.zeros(len(numbers), bool))
        tuned = tune_constants(side, program, constants, pool, behaviour, effort, rng)
        values = np.array([*map(_rounded, tuned.values.tolist(), tuned.steps.tolist())])
        values = _without_idle_changes(program, positions, written, values, behaviour)
        program = variants(program, positions, values[None])[0]
        changed = [(number, value) for number, value in zip(numbers, values.tolist()) if value != number.value]
        versions.append({(n.begin, n.end): np.format_float_positional(value, trim="-") for n, value in changed})
        practice.tell_progress()
    return versions


def _rounded(value: float, step: float) -> float:
    """To a digit or two of the step that it was tuned by, and to `_DIGITS` digits if those are fine enough."""
    if not 0 < step < np.inf or not value:
        return value
    finest, coarsest = floor(log10(step / 5)), floor(log10(step))
    place = min(max(floor(log10(abs(value))) + 1 - _DIGITS, finest), coarsest)
    return round(float(np.clip(value, -1e30, 1e30)), -place) + 0.0


def _without_idle_changes(
    program: Program, positions: np.ndarray, written: np.ndarray, values: np.ndarray, behaviour: Behaviour
) -> np.ndarray:
    """A number stays as it was written if its change moves no action, as in a branch that is never taken."""
    each_undone = np.where(np.eye(len(values), dtype=bool), written, values)
    tuned = variants(program, positions, values[None])[0]
    return np.where(behaviour.distances(tuned, variants(program, positions, each_undone)) > 0, values, written)
