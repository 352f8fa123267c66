"""Whether a game's players want to win or want a high score. All that ranks strategies asks here."""

from contextlib import suppress
from itertools import islice, product
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from arena.errors import ArenaError, about
from arena.game.blame import blame
from arena.game.interface import Game
from arena.game.loader import is_built_in
from arena.gp.programs import Program
from arena.lanes.value import Value
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import stepper_for
from arena.matches.strategies.finding import baselines

JudgedBy = Literal["wins", "score"]

_EPISODES, _MOST_LINEUPS = 64, 16
_STEPS, _UNCOMPILED_STEPS = 100_000, 3_000
"""No further episode is begun after so many steps. The limits count no time, so every machine finds the same."""
_ROUNDING = 1e-4
"""Scores that differ by less than this share of their size count as equal."""


class Judgement(NamedTuple):
    by: JudgedBy
    why: str
    """The end of a sentence."""


_known: WeakKeyDictionary[Game, Judgement] = WeakKeyDictionary()


def judged_by(engine: Engine) -> JudgedBy:
    """It depends on the game and its options alone. At most the first call plays, and only a few episodes."""
    return judgement(engine).by


def judgement(engine: Engine) -> Judgement:
    if engine.game not in _known:
        _known[engine.game] = _judge(engine)
    return _known[engine.game]


def _judge(engine: Engine) -> Judgement:
    game = engine.game
    with blame(game.path):
        if (declared := game.judged_by) not in (None, "wins", "score"):
            raise about("judged_by", ValueError(f'judged_by must be "wins" or "score", not {declared!r}'))
    if engine.sides == 1:
        return Judgement("score", "it has one side")
    if declared:
        return Judgement(declared, "it says so")
    if type(game).lead is not Game.lead:
        return Judgement("wins", "it defines lead()")
    # The tests play the built-in games, so that no command has to.
    return Judgement("wins", "its scores are opposed") if is_built_in(game) else from_play(engine)


def from_play(engine: Engine) -> Judgement:
    """Scores are opposed unless some episode is better than another for every side."""
    scores = np.empty((0, len(engine.seats)))
    steps, most_steps = 0, _STEPS if engine.game.compiled else _UNCOMPILED_STEPS
    lineups, block = _lineups(engine), 0
    while (len(scores) < _EPISODES or block < len(lineups)) and (steps < most_steps or len(scores) < 2):
        stepper = stepper_for(engine, lineups[block % len(lineups)])
        results = stepper.play(episode_starts((0, block), stepper.width))
        scores = np.vstack([scores, results[engine.result_rows.scores].T])
        steps, block = steps + int(results[engine.result_rows.steps].sum()), block + 1
        if all_can_gain(scores):
            return Judgement("score", "its sides can gain together")
    if _shares_one_score(engine):
        return Judgement("score", "its sides share one score")
    varied = (scores != scores[0]).any()
    return Judgement("wins", "its scores are opposed" if varied else "its scores never varied in a trial")


def all_can_gain(scores: np.ndarray) -> bool:
    """Whether one row is higher than another in every column."""
    scores = scores[np.isfinite(scores).all(axis=1)]
    margin = _ROUNDING * np.abs(scores).max(axis=0, initial=0)
    return bool((scores[:, None] > scores + margin).all(axis=2).any())


def _lineups(engine: Engine) -> list[tuple[Program, ...]]:
    """Random play, and then scripted play, which may reach scores that random play does not."""
    casts = []
    for role in engine.roles:
        casts.append(list[Program]())
        for strategy in baselines(engine, role.name).values():
            with suppress(ArenaError):  # a broken baseline is reported when it is asked for
                casts[-1].append(strategy.compile(engine))
    if engine.symmetric:
        return [(program,) * len(engine.seats) for program in casts[0][:_MOST_LINEUPS]]
    return list(islice(product(*casts), _MOST_LINEUPS))


def _shares_one_score(engine: Engine) -> bool:
    """As in `return found, found`. Play cannot show it if scoring takes more skill than any baseline has."""
    if not engine.game.compiled:
        return False
    with blame(engine.game.path):
        first, *others = engine.game.score(engine.states.load(engine.traced_memories()[0]))
    return isinstance(first, Value) and all(other is first for other in others)
